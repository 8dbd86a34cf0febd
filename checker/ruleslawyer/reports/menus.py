"""What a player at the prompt is asked in a setup, and the help."""

from collections.abc import Sequence

from rich.console import Console

from ruleslawyer.checks.choosing import Pick
from ruleslawyer.core import types as ty
from ruleslawyer.core.statements import Choose
from ruleslawyer.english import capitalized, listed
from ruleslawyer.explain.beats import thrown
from ruleslawyer.interpreter.evaluate import bounds
from ruleslawyer.interpreter.names import choice_text, player_name
from ruleslawyer.interpreter.replay import Made
from ruleslawyer.interpreter.setups import ChoiceSlot, Step
from ruleslawyer.interpreter.values import number_text, show
from ruleslawyer.interpreter.wording import wording_text
from ruleslawyer.play.position import Position
from ruleslawyer.reports.figures import say
from ruleslawyer.reports.move_menus import option_text, print_entries
from ruleslawyer.values.faults import Fault

_MOST_LISTED = 40
HELP = """\
  2, or a name   make that move or choice
  Enter          go on, where there is only one way or a witness to follow
  random         let chance take this step
  auto           let chance play to the end
  undo           take back the last step that you took
  state          show the map and all that is settled
  dice           switch between typing your own rolls and having them rolled
  quit           stop"""


def step_text(position: Position) -> str:
    """The step that led there."""
    if isinstance(position.last, Made):
        rolling = f", rolling {listed(map(str, rolls))}" if (rolls := thrown(position.last)) else ""
        return option_text(position.last.option, position) + rolling
    return choice_text(*position.last) if position.last else "the next step"


def values_text(step: Step, values: Sequence[ty.Value]) -> str:
    pairs = zip(step.blanks, values, strict=True)
    return ", ".join(show(value, blank.type, step.frame.world) for blank, value in pairs)


def choice_menu(step: Step, legal: Sequence[Pick] | None) -> list[tuple[ty.Value, ...]]:
    """The legal values to number, if they are few. A lone number is typed as it is, so as not to be mistaken."""
    is_number = len(step.blanks) == 1 and ty.is_numeric(ty.without_none(step.blanks[0].type))
    if legal is None or len(legal) > _MOST_LISTED or is_number:
        return []
    return [values for values in legal if not isinstance(values, Fault)]


def print_choice(position: Position, legal: Sequence[Pick] | None, console: Console) -> None:
    step, world = position.step, position.world
    assert step is not None and isinstance(step.line, Choose)
    player = step.chooser()
    who = "Choose" if player is None else f"{capitalized(player_name(player, world))} chooses"
    say(console, f"{who} {listed(blank.name for blank in step.blanks)}:", "bold")
    if wording := wording_text(step.line.notes.wording or step.setup.notes.wording, world):
        say(console, wording, "dim", indent=2)
    if menu := choice_menu(step, legal):
        print_entries(console, [f"{n:>2}) {values_text(step, values)}" for n, values in enumerate(menu, start=1)])
    elif legal and len(legal) <= _MOST_LISTED:
        allowed = [values_text(step, values) for values in legal if not isinstance(values, Fault)]
        say(console, f"It may be {listed(allowed, 'or')}.", indent=2)
    else:
        for line in step.line.requires:
            say(console, wording_text(line.notes.wording, world) or " ".join(line.span.text.split()), indent=2, hang=4)


def question_for(blank: ChoiceSlot, step: Step) -> str:
    """Such as "first (x y)"."""
    type_ = ty.without_none(blank.type)
    if isinstance(type_, ty.RangeType):
        form = " to ".join(map(number_text, bounds(type_, step.frame)))
    elif isinstance(type_, ty.EnumType):
        form = ", ".join(type_.members)
    else:
        form = "x y" if type_ == ty.POINT else "a tile" if type_ == ty.TILE else "yes, no"
    return f"{blank.name} ({form}{'' if type_ == blank.type else ', or none'})"
