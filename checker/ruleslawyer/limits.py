"""Limits on input, well above real use. Past one, the input is refused at once."""

RULES_FILE_BYTES = 2_000_000
PROSE_FILE_BYTES = 50_000_000
DOCX_UNPACKED_BYTES = 200_000_000
PROSE_MACRO_CHARACTERS = 2_000_000
LINE_TOKENS = 20_000
NESTING = 100
RECURSION = 20_000
EXPRESSION_DEPTH = 600
INCLUDE_DEPTH = 20
NUMBER_DIGITS = 100
NAME_LETTERS = 200
DICE_IN_A_ROLL = 1_000
SIDES_OF_A_DIE = 10_000
TOTALS_OF_A_ROLL = 20_000
EXTRA_ROLLS = 100
EXPLODING_TOTAL, FEWEST_EXPLOSIONS = 120, 4
"""A die that explodes without end is followed roll by roll until it has passed both."""
LOOP_ROUNDS = 100_000
NESTED_LOOP_ROUNDS = 100_000_000
GRID_CASES = 10_000
STATE_VALUES = 10_000
PIECES = 2_000
BOARD_TILES = 2_000
LONGEST_PATH_CASES = 5_000_000
DEFAULT_MAX_STATES = 5_000_000
"""Unlike the others, this one is raised by an option, and past it a check is left open."""


class OverLimit(Exception):
    """The input is larger than a stated limit. It is refused with an `input` finding."""


class GaveUp(Exception):
    """The input is fine, but this question is too hard. The message says how far the work got."""


ONLY_SOME_POINTS = "A move here takes any point of the field, and only a sample of them can be tried."
