"""What stands before and after the rules: what you need, examples, odds, the glossary and the quick reference."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ruleslawyer.book.document import (
    Abreast,
    Block,
    Entry,
    Folded,
    Grid,
    Heading,
    Item,
    Items,
    Paragraph,
    Picture,
    Sheet,
    bullets,
    exactly,
    paragraphs,
)
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.book.english.declarations import describe, heading, inside, occasion, result
from ruleslawyer.book.english.settled import in_force
from ruleslawyer.book.english.values import wording
from ruleslawyer.book.marks import capitalized, link, sentence, strong, typed, unmarked
from ruleslawyer.book.parts.odds import odds_figures
from ruleslawyer.book.parts.rules import Rules
from ruleslawyer.book.parts.tables import some_worlds, table_with_chances
from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.reads import reads, walk
from ruleslawyer.english import listed
from ruleslawyer.interpreter.evaluate import field_size
from ruleslawyer.interpreter.values import number_text
from ruleslawyer.limits import GaveUp
from ruleslawyer.model import declarations as m
from ruleslawyer.values.faults import Fault

_MOST_WORLDS = 50
_LONGEST_BRIEF = 450
_CUT = " (See the full rule.)"
_COMMA = ",\u00a0"
_ROOM_ON_A_SHEET = 175
"""In lines of about 70 letters, at the smallest type."""


def _item(blocks: Sequence[Block], anchor: str = "") -> Item:
    first = blocks[0]
    return Item(first.text, blocks[1:], anchor) if isinstance(first, Paragraph) else Item("", blocks, anchor)


def what_you_need(rules: Rules) -> list[Block]:
    plan, voice = rules.plan, rules.voice
    things, agreed, after = list[Item](), list[Item](), list[Block]()
    for each in plan.needs:
        anchor, body = voice.anchor(each.name), rules.body(each)
        if isinstance(each, d.Field) and (sizes := _table_sizes(each, rules)):
            words = rules.edition.words_of(each).replace("\n", " ")
            body = [Paragraph(f"{sizes} {words}".strip()), *rules.clarifications.beside(each.name)]
        elif _is_open_option(each, rules):
            body = [Paragraph(f"{strong(w.title(each.name) + '.')} Agree w{_text(body[:1])[1:]}"), *body[2:]]
        elif isinstance(each, d.Param | d.Field) and each.notes.wording:
            body = [Paragraph(f"{_text(describe(each, voice))} {_text(body[:1])}"), *body[2:]]
        if isinstance(body[0], Paragraph):
            (agreed if isinstance(each, d.Param | d.Assumption) else things).append(_item(body, anchor))
        else:
            after += body
    things += [Item(text) for text in _equipment(rules)]
    blocks: list[Block] = [Items(things)] if things else []
    if agreed or after:
        blocks += [Heading("What is assumed", 3), *([Items(agreed)] if agreed else []), *after]
    return [Heading("What you need", 2, f"{plan.edition.prefix}-need"), *blocks] if blocks else []


def _is_open_option(declared: d.Declaration, rules: Rules) -> bool:
    """A yes or no for the players to settle, whose wording can follow "agree"."""
    is_open = (
        isinstance(declared, d.Param) and declared.type == ty.BOOL and declared.name not in rules.voice.world.settings
    )
    return is_open and rules.edition.words_of(declared).startswith("Whether ")


def _table_sizes(field: d.Field, rules: Rules) -> str:
    """Where params leave a few to choose from."""
    try:
        every = some_worlds(field, rules.voice, rules.edition.pins, _MOST_WORLDS)
        sizes = sorted({field_size(world) for world in every})
    except (GaveUp, Fault):
        return ""
    told = listed((f"{number_text(width)} by {number_text(depth)}" for width, depth in sizes), "or")
    return f"A table of {told} inches." if 1 < len(sizes) <= 4 and len(every) < _MOST_WORLDS else ""


def _text(blocks: Sequence[Block]) -> str:
    """All that is said, as one paragraph."""
    texts = [[x.text] if isinstance(x, Paragraph) else [] for x in blocks]
    for own, block in zip(texts, blocks, strict=True):
        own += [f"{item.text} {_text(item.blocks)}".strip() for item in block.items] if isinstance(block, Items) else []
    return " ".join(text for own in texts for text in own)


def _equipment(rules: Rules) -> Iterator[str]:
    scenario, voice = rules.plan.scenario, rules.voice
    used = [x for x in rules.plan.declarations if not isinstance(x, d.Claim)]
    dice: dict[ty.Number, ty.Number] = {}
    for node in in_force(used, voice):
        if isinstance(node, e.TensAndUnits):
            dice[6] = max(dice.get(6, 0), 2)
        elif isinstance(node, e.Dice | e.Handful) and (sides := voice.known(node.sides)):
            number = node.count if isinstance(node, e.Dice) else node.dice
            count = (
                voice.known(number) if ty.is_numeric(number.type) else e.Literal(1, type=ty.NUMBER, span=number.span)
            )
            dice[sides.value] = max(dice.get(sides.value, 0), count.value if count else 1000)
    if dice:
        told = (f"{w.cardinal(int(n)) if n < 1000 else 'several'} D{sides}" for sides, n in sorted(dice.items()))
        yield f"Dice: {listed(told)}."
    if any(isinstance(node, ty.PointType) for node in walk(scenario.all(d.Setup))):
        yield "A tape measure, in inches."
    if boards := scenario.all(d.BoardDef):
        where = link("pictured below", f"{rules.edition.prefix}-setup")
        yield f"A board, such as {'those' if len(boards) > 1 else 'the one'} {where}."


def examples(rules: Rules) -> list[Block]:
    items = []
    for each in rules.plan.examples:
        words, made = rules.edition.words_of(each), describe(each, rules.voice)
        lead = strong(w.title(each.name) + ".")
        words += _figure(each, rules.voice) if words else ""
        blocks = [*paragraphs(f"{lead} {words}"), exactly(made)] if words else paragraphs(f"{lead} {_text(made)}")
        items.append(_item([*blocks, *rules.clarifications.beside(each.name)], rules.voice.anchor(each.name)))
    return [Heading("Worked examples", 2, f"{rules.edition.prefix}-examples"), Items(items)] if items else []


def _figure(claim: d.Declaration, voice: WordingContext) -> str:
    """The chance or the average that an example is about, worked out."""
    found = [node for node in walk(claim) if isinstance(node, e.Expectation)]
    core = voice.world.scenario
    needed = reads(core, core.by_name.get(claim.name, claim))
    if len(found) != 1 or needed.state or needed.setups or not (known := voice.known(found[0], deeply=True)):
        return ""
    is_chance = found[0].name == "chance"
    return f" Chance: {w.chance_text(Fraction(known.value))}." if is_chance else f" Average: {w.decimal(known.value)}."


def odds(rules: Rules) -> list[Block]:
    entries = []
    for each in rules.plan.printed(d.Odds):
        assert isinstance(each, d.Odds)
        blocks = [*rules.body(each), *odds_figures(each, rules.voice, rules.edition.pins)]
        entries.append(Entry(w.title(each.name), blocks, anchor=rules.voice.anchor(each.name)))
    charts = [entry for entry in entries if any(isinstance(block, Picture) for block in entry.blocks)]
    blocks = [*([Abreast(charts)] if len(charts) > 1 else charts), *(x for x in entries if x not in charts)]
    return [Heading("The odds", 2, f"{rules.edition.prefix}-odds"), *blocks] if blocks else []


def glossary(rules: Rules) -> list[Block]:
    plan, voice = rules.plan, rules.voice
    entries = [
        (typed(term.word), f"{wording(term.meaning, voice)} {wording(term.notes.wording, voice)}", "")
        for term in plan.scenario.terms
    ]
    details = []
    for each in plan.declarations:
        if isinstance(each, d.TypeDef) and each.name != "Player" and each.notes.wording:
            entries.append(
                (capitalized(w.type_words(each.name)), rules.edition.words_of(each), voice.anchor(each.name))
            )
        elif (
            each.name != "Player"
            and not isinstance(each, m.Word)
            and (isinstance(each, d.TypeDef) or not (each.name in plan.shown or plan.is_figure(each)))
        ):
            details.append(Entry(heading(each), rules.exact(each), anchor=voice.anchor(each.name)))
    entries.sort(key=lambda entry: entry[0].casefold())
    rows = [[strong(word), meaning.replace("\n", " ").strip()] for word, meaning, _ in entries]
    blocks: list[Block] = [Grid(["Term", "Meaning"], rows, anchors=[entry[2] for entry in entries])] if rows else []
    if numbers := _numbers(rules):
        blocks.append(Paragraph(f"{strong('Numbers in these rules:')} {'; '.join(numbers)}."))
    folded: list[Block] = [Folded("Terms that only the exact rules use", details)] if details else []
    return [Heading("Glossary", 2, f"{plan.edition.prefix}-glossary"), *blocks, *folded] if blocks else folded


def _numbers(rules: Rules) -> list[str]:
    """The scenario's own constants that no wording prints."""
    voice, plan = rules.voice, rules.plan
    worded = [x.notes.wording for x in plan.declarations if x.name in plan.order or isinstance(x, d.TypeDef)]
    printed = {x.name for wording in worded if wording for x in wording.parts if isinstance(x, e.ConstRef)}
    return [
        f"{w.words(each.name)}\u00a0{voice.literal(known.value, each.value.type)}"
        + (f" with {listed(map(w.words, each.options))}" if each.options else "")
        for each in plan.scenario.all(d.Const)
        if not each.host and each.name not in printed and (known := voice.known(each.value, deeply=True))
    ]


def quick_reference(rules: Rules) -> list[Block]:
    """Where a page cannot hold it all, the parts that matter least at the table are left out."""
    parts = {title: blocks for title, blocks in _panels(rules) if blocks}
    for title in ("Clarifications", "Setting up", "Play", *reversed(parts)):
        if sum(_lines(block) + 1 for blocks in parts.values() for block in blocks) > _ROOM_ON_A_SHEET:
            parts.pop(title, None)
    blocks = [block for title, own in parts.items() for block in (Heading(title, 3), *own)]
    if blocks and rules.clarifications.all:
        blocks.append(Paragraph("A number in square brackets is that of a clarification.", tone="quiet"))
    return [Sheet(Heading("Quick reference", 2, f"{rules.edition.prefix}-quick"), blocks)] if blocks else []


def _lines(block: Block) -> float:
    texts = [item.text for item in block.items] if isinstance(block, Items) else []
    texts += ["   ".join(row) for row in (block.head, *block.rows)] if isinstance(block, Grid) else []
    return sum(len(unmarked(text)) // 70 + 1.4 for text in texts)


def _panels(rules: Rules) -> Iterator[tuple[str, list[Block]]]:
    voice, clarifications = rules.voice, rules.clarifications

    def brief(each: d.Declaration, tag: str = "") -> str:
        words = w.first_sentence(rules.edition.words_of(each)) or _text(describe(each, voice))
        while not each.notes.wording and len(unmarked(words)) > _LONGEST_BRIEF:
            words = f"{words.removesuffix(_CUT).rpartition('. ')[0].removesuffix('.')}.{_CUT}".lstrip(". ")
        numbers = [str(x.number) for x in clarifications.all if each.name in x.homes]
        return f"{strong(w.title(each.name))}{tag}. {words}" + (f" [{_COMMA.join(numbers)}]" if numbers else "")

    steps = []
    for group in (group for group in rules.plan.groups if group.stage == "setup"):
        setups = [each for each in group.declarations if isinstance(each, d.Setup)]
        acting = [each for each in group.declarations if isinstance(each, m.ActingSetup)]
        is_optional = group.heading and group.is_main and rules.shared_conditions(setups)
        steps += [
            Item(brief(setup, f" ({typed(group.heading or '')} only)" * bool(is_optional)))
            for setup in (*setups, *acting)
        ]
    yield "Setting up", [Items(steps, 1)] if steps else []
    moves = [x for x in rules.in_order(d.Move) if isinstance(x, d.Move)]
    told = [brief(move, f" ({rules.tag(move).removeprefix('Action: ').lower()})") for move in moves]
    told += [brief(each, " (automatic)") for each in rules.in_order(m.MomentRule)]
    yield "The order of play", [block for each in rules.in_order(m.Play) for block in describe(each, voice)]
    yield "Play", [bullets(told)] if told else []
    for table in rules.in_order(d.Table):
        assert isinstance(table, d.Table)
        grid = table_with_chances(table, voice, rules.edition.pins)[0]
        width = len(grid.head) - len(grid.figures)
        if width <= 5:
            yield f"{w.title(table.name)} table", [Grid(grid.head[:width], [row[:width] for row in grid.rows])]
    outcomes = [(x, inside(x, voice)) for x in rules.in_order(d.Outcome) if isinstance(x, d.Outcome)]
    endings = [
        brief(x)
        if x.notes.wording
        else f"{strong(w.title(x.name))}. {sentence(f'{occasion(x, own)}: {result(x, own)}')}"
        for x, own in outcomes
    ]
    yield "How the game ends", [bullets(endings)] if endings else []
    answers = [Item(clarifications.in_brief(each)) for each in clarifications.all]
    yield "Clarifications", [Items(answers, 1)] if answers else []
