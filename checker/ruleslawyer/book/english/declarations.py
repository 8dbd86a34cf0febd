"""What each kind of declaration says, made from the rule itself."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ruleslawyer.boards.board import Board
from ruleslawyer.book.document import Block, Grid, Item, Items, Paragraph
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.conditions import condition, flag, joined, part
from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.book.english.groups import any_value, extent, member
from ruleslawyer.book.english.lines import cell, clauses, instructions, key, provided
from ruleslawyer.book.english.settled import settled, verdict
from ruleslawyer.book.english.values import dice_name, fitting, length, named, rolling, value, via, wording
from ruleslawyer.book.marks import capitalized, sentence
from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.reads import walk
from ruleslawyer.core.statements import Row
from ruleslawyer.english import counted, listed
from ruleslawyer.interpreter.evaluate import option_operands
from ruleslawyer.model.declarations import PLAY, Moment, TimedOutcome
from ruleslawyer.model.statements import Spend


def describe(declaration: d.Declaration, voice: WordingContext) -> list[Block]:
    """Raises `KeyError` for a kind of declaration that has no English."""
    return voice.grammar.declarations[type(declaration)](declaration, inside(declaration, voice))


def inside(declaration: d.Declaration, voice: WordingContext) -> WordingContext:
    """The lines that a scenario adds to a rule of the host's may read the names of lines that are not printed."""
    voice = voice.introducing_all(getattr(declaration, "parameters", getattr(declaration, "indexes", ())))
    read = (node.variable for node in walk(declaration) if isinstance(node, e.Local))
    return voice.introducing_all(read) if declaration.host else voice


def prose(items: Sequence[Item]) -> list[Block]:
    """Sentences run together, as far as the lists under them allow."""
    blocks: list[Block] = []
    for item in items:
        last = blocks[-1] if blocks else None
        if isinstance(last, Paragraph):
            blocks[-1] = Paragraph(f"{last.text} {item.text}")
        else:
            blocks.append(Paragraph(item.text))
        blocks += item.blocks
    return blocks


def say(*texts: str) -> list[Block]:
    return prose([Item(sentence(text)) for text in texts if text])


def _taking(verb: str, parameters: Sequence[e.Variable], voice: WordingContext) -> list[Item]:
    return [Item(sentence(f"{verb} {listed(w.a(member(p, voice)) for p in parameters)}"))] if parameters else []


def with_steps(opening: Sequence[Item], steps: Sequence[Item]) -> list[Block]:
    if len(steps) > 1:
        return [*prose([*opening, Item("Then:")] if opening else ()), Items(steps, 1)]
    return [*prose(opening), *prose(steps or [Item("Nothing changes.")])]


def _type(declared: d.TypeDef, voice: WordingContext) -> list[Block]:
    type_, noun = declared.type, w.type_words(declared.name)
    if isinstance(type_, ty.EnumType):
        members = [voice.literal(n, type_) for n in range(len(type_.members))]
        if declared.name == "Player":
            return say(f"{counted(len(members), 'player')}: {listed(members)}")
        return say(f"{w.a(noun)} is one of these: {listed(members, 'or')}")
    if isinstance(type_, ty.RangeType) and not type_.real:
        first, last = voice.known(type_.low), voice.known(type_.high)
        if declared.name == "Player" and first and first.value == 1:
            if last:
                return say(counted(last.value, "player"))
            if isinstance(type_.high, e.SettingRef):
                return say(f"as many players as {value(type_.high, voice)}")
        return say(f"{w.plural(noun)} are numbered {extent(type_, voice)}")
    return say(f"{w.a(noun)} is {any_value(type_, voice)}")


def _field(declared: d.Field, voice: WordingContext) -> list[Block]:
    width, height = length(declared.width, voice), length(declared.height, voice)
    if voice.known(declared.width) and voice.known(declared.height):
        return say(f"a table {width} wide and {height} deep")
    return say(f"a table whose width is {width}, and whose depth is {height}")


def _const(declared: d.Const, voice: WordingContext) -> list[Block]:
    return say(f"the {named(declared.name, declared.value.type, voice)} is {value(declared.value, voice)}")


def _param(declared: d.Param, voice: WordingContext) -> list[Block]:
    reference = e.SettingRef(declared.name, type=declared.type, span=declared.span)
    if declared.name in voice.world.settings:
        pinned, unpinned = voice.world.settings[declared.name], voice.unpinned()
        if declared.type == ty.BOOL:
            return say(condition(reference, unpinned, not pinned))
        return say(f"{value(reference, unpinned)} is {voice.literal(pinned, declared.type)}")
    if declared.type == ty.BOOL:
        return say(f"agree whether {condition(reference, voice)}")
    return say(f"agree on {value(reference, voice)}: {any_value(declared.type, voice)}")


def answer(reading: d.Reading, option: int, voice: WordingContext) -> str:
    return wording(reading.answers[option], voice) or sentence(w.words(reading.type.members[option]))


def _reading(declared: d.Reading, voice: WordingContext) -> list[Block]:
    if declared.settled is not None:
        return [Paragraph(answer(declared, declared.settled, voice))]
    options = [
        Item(f"“{w.title(declared.type.members[n])}”: {answer(declared, n, voice)}")
        for n in range(len(declared.type.members))
    ]
    return [Paragraph("Agree on one of these answers:"), Items(options)]


def _if(test: e.Expr, voice: WordingContext) -> str:
    said = condition(test, voice)
    return f"as long as this is so: {said}" if said.startswith("if ") else f"if {said}"


def _def(declared: d.Def, voice: WordingContext) -> list[Block]:
    result, whose = declared.result, [voice.phrases[parameter] for parameter in declared.parameters]
    numbers = [
        p for p in declared.parameters if not voice.kind_of(p.type) or voice.kind_of(p.type) not in voice.nouns[p]
    ]
    opening = _taking("take", declared.parameters if numbers else (), voice)
    opening += provided("this is only for cases in which", declared.given, voice)
    steps, after = instructions(declared.lets, voice)
    if not numbers:
        whose = [w.a(voice.nouns[parameter]) for parameter in declared.parameters]
    if result.type != ty.BOOL:
        of = f" for {listed(whose)}" if whose and not numbers else ""
        said = f"the {named(declared.name, result.type, voice)}{of} is {value(result, after)}"
    elif result.rolls or any(let.value.rolls for let in declared.lets):
        said = f"the {voice.term(declared.name)} roll succeeds {_if(result, after)}"
    else:
        said = f"{flag(declared.name, () if numbers else whose, voice, False)} {_if(result, after)}"
    return prose([*opening, *steps, Item(sentence(said))])


def live_rows(table: d.Table, voice: WordingContext) -> list[Row]:
    """Without the rows that a settled reading rules out."""
    if table.subject is None:
        return [row for row in table.rows if not row.keys or any(_may_hold(k, voice) for k in row.keys)]
    firsts = [option_operands(row.keys)[:1] for row in table.rows]
    starts = [voice.known(first[0]) if first else None for first in firsts]
    if not any(row.ruling for row in table.rows) or not ty.is_numeric(table.subject.type):
        return list(table.rows)
    # A row that a ruling added goes where a player would look for it.
    order = {row: (0, start.value) if start else (1, 0) for row, start in zip(table.rows, starts, strict=True)}
    return sorted(table.rows, key=order.__getitem__)


def _may_hold(test: e.Expr | e.Interval, voice: WordingContext) -> bool:
    return not isinstance(test, e.Expr) or verdict(test, voice) is not False


def row_keys(table: d.Table, row: Row, voice: WordingContext) -> str:
    if not row.keys:
        return "Anything else" if table.subject else "Otherwise"
    if table.subject:
        return ", ".join(key(each, voice) for each in row.keys)
    tests = [each for each in row.keys if isinstance(each, e.Expr) and _may_hold(each, voice)]
    return capitalized(joined([(part if len(tests) > 1 else condition)(test, voice) for test in tests], "or"))


def table_grid(table: d.Table, voice: WordingContext) -> Grid:
    subject = table.subject and settled(table.subject, voice)
    if subject is None:
        first = "If"
    elif isinstance(subject, e.Local) and not voice.is_letter(subject.variable):
        first = capitalized(voice.nouns[subject.variable])
    else:
        first = dice_name(subject, voice) or ("Roll" if subject.rolls else "Value")
    rows = live_rows(table, voice)
    notes = [wording(row.notes.wording, voice) for row in rows]
    return Grid(
        [first, *(map(w.title, table.columns) if table.columns else ["Result"]), *(["Meaning"] if any(notes) else [])],
        [
            [row_keys(table, row, voice), *(cell(x, voice) for x in row.results), *([note] if any(notes) else [])]
            for row, note in zip(rows, notes, strict=True)
        ],
    )


def table_use(table: d.Table, voice: WordingContext) -> list[Block]:
    """How to find the row."""
    subject = table.subject and settled(table.subject, voice)
    if isinstance(subject, e.Local) and len(table.parameters) == 1 and not table.given:
        return say(f"look up {w.a(member(subject.variable, voice).replace(' N ', ' '))}")
    items = _taking("take", table.parameters, voice)
    items += provided("this is only for cases in which", table.given, voice)
    if subject is not None:
        items.append(Item(sentence(rolling(subject, voice) or f"look up {value(subject, voice)}")))
    return prose(items)


def _setup(declared: d.Setup, voice: WordingContext) -> list[Block]:
    return with_steps(provided("only if", declared.when, voice), instructions(declared.steps, voice)[0])


def _board(declared: d.BoardDef, voice: WordingContext) -> list[Block]:
    board = declared.board
    if isinstance(board, Board):
        return say(f"the {w.words(declared.name)} board has {counted(len(board.tiles), 'tile')}")
    tiles, loops = (f"{low} to {high}" if low < high else str(low) for low, high in (board.tiles, board.loops))
    return say(f"any board of {tiles} tiles, with {'no' if loops == '0' else loops} loop{'s' * (loops != '1')}")


def _route(declared: d.Route, voice: WordingContext) -> list[Block]:
    ends = f"from {value(declared.start, voice)} to {value(declared.goal, voice)}"
    return say(f"the {voice.term(declared.name)} route is the shortest way {ends}{via(declared.via, voice)}")


def first_value(declared: d.State, voice: WordingContext) -> str:
    known = voice.known(declared.initial)
    if known and known.value is None:
        return "not set"
    if declared.type == ty.BOOL and not known:
        return f"yes if {condition(declared.initial, voice)}"
    return voice.cell(known.value, declared.type) if known else fitting(declared.initial, declared.type, voice)


def _state(declared: d.State, voice: WordingContext) -> list[Block]:
    each = f" for each {listed(member(index, voice) for index in declared.indexes)}" if declared.indexes else ""
    if declared.type == ty.BOOL:
        what = f"whether {voice.term(declared.name)} is marked{each}"
    else:
        what = f"the {named(declared.name, declared.type, voice)}{each}: {any_value(declared.type, voice)}"
    return say(f"keep track of {what}", f"at the start: {first_value(declared, voice)}")


def doer(move: d.Move, voice: WordingContext) -> str:
    """Who makes an action."""
    return fitting(move.by, voice.scenario.players or ty.NUMBER, voice) if move.by else "any player"


def move_blocks(
    declared: d.Move, voice: WordingContext, first: Sequence[Item] = (), *, is_active: bool = False
) -> list[Block]:
    lead = {"action": "only if", "rule": "this happens as soon as", "event": "this can happen only if"}[declared.kind]
    is_own = isinstance(declared.by, e.Local)
    chosen = [p for p in declared.parameters if not (isinstance(declared.by, e.Local) and declared.by.variable is p)]
    opening = _taking("choose" if declared.kind == "action" else "take", chosen, voice)
    if declared.by and not is_active and (is_own or not voice.known(declared.by)):
        opening.append(Item(sentence(f"{'any player' if is_own else doer(declared, voice)} may do this")))
    if declared.host:
        opening, first = [], [Item("This is as in the main rules, and also:")]
    costs = [line for line in declared.when if isinstance(line, Spend)]
    steps = instructions([*costs, *declared.body], voice)[0]
    opening = [*first, *opening, *provided(lead, declared.when, voice)]
    return prose(opening) if declared.host and not steps else with_steps(opening, steps)


def _procedure(declared: d.Procedure, voice: WordingContext) -> list[Block]:
    return with_steps(_taking("take", declared.parameters, voice), instructions(declared.body, voice)[0])


def result(outcome: d.Outcome, voice: WordingContext) -> str:
    if outcome.winner is None:
        return "the game is a draw" if outcome.result == "draw" else "the game ends"
    if isinstance(outcome, TimedOutcome) and outcome.sharing:
        inner = voice.introducing_all(clause.variable for clause in outcome.sharing)
        tests = [part(clause.condition, inner) for clause in outcome.sharing if clause.condition]
        return f"the players win together{', each if ' + joined(tests, 'and') if tests else ''}"
    if isinstance(outcome.winner, e.Local):
        return f"that {voice.nouns[outcome.winner.variable]} wins"
    winner = fitting(outcome.winner, voice.scenario.players or ty.NUMBER, voice)
    drawn = "; if they tie, it is a draw" if isinstance(outcome, TimedOutcome) and outcome.ties_draw else ""
    return (f"the winner is {winner}" if "," in winner else f"{winner} wins") + drawn


def moment_text(moment: Moment, voice: WordingContext) -> str:
    """To follow "before" or "after"."""
    return {
        "step": f"the {w.words(moment.name)} step",
        "phase": f"the {w.words(moment.name)} phase",
        "game": "the game",
        "doing": voice.term(moment.name) if moment.name else "",
        "remove": "a piece is removed",
        "move": "a piece is moved",
    }.get(moment.kind, f"each {moment.kind}")


def _timing(outcome: TimedOutcome, voice: WordingContext) -> str:
    """When it is judged, unless that is at once or has been left open."""
    reading = voice.scenario.by_name.get(outcome.timing or "")
    if isinstance(reading, d.Reading) and reading.settled:
        return "at the victory check, or else at the end of a round"
    if outcome.moment is None or outcome.moment.kind == "once":
        return ""
    return (
        f"at {moment_text(outcome.moment, voice)}" if outcome.moment.name else f"at the end of a {outcome.moment.kind}"
    )


def occasion(outcome: d.Outcome, voice: WordingContext) -> str:
    said = clauses(outcome.when, voice)
    text = joined([*(["play has stopped with no other result"] if outcome.at_end else []), *said] or ["at once"], "and")
    if isinstance(outcome, TimedOutcome) and (when := _timing(outcome, voice)):
        text = f"{when}, {text}" if said else when
    return f"for {listed(w.a(member(p, voice)) for p in outcome.parameters)}, {text}" if outcome.parameters else text


def _claim(declared: d.Claim, voice: WordingContext) -> list[Block]:
    voice = replace(voice, names_constants=True)
    said, members = condition(declared.test, voice), [member(p, voice) for p in declared.parameters]
    if declared.kind == "possible":
        return say(f"it can happen that{f', for {listed(map(w.a, members))},' if members else ''} {said}")
    every = f"for every {' and every '.join(members)}, " if members else ""
    lead = {"always": "it is always so that ", "never": "it never happens that ", "example": ""}[declared.kind]
    return say(every + lead + said)


def _odds(declared: d.Odds, voice: WordingContext) -> list[Block]:
    by = f", for each {listed(member(p, voice) for p in declared.parameters)}" if declared.parameters else ""
    if declared.value.type == ty.BOOL:
        return say(f"the chance that {condition(declared.value, voice)}{by}")
    return say(f"what to expect from {value(declared.value, voice)}{by}")


def _ruling(declared: d.Ruling, voice: WordingContext) -> list[Block]:
    changed = [each for each in voice.scenario.declarations if declared.name in each.rulings]
    answers = [answer(x, x.settled, voice) for x in changed if isinstance(x, d.Reading) and x.settled is not None]
    rules = [voice.term(x.name, heading(x)) for x in changed if not isinstance(x, d.Reading)]
    dropped = [f"“{w.words(name)}”" for name in declared.dropped]
    return say(
        *answers,
        f"{listed(rules)} {'is' if len(rules) == 1 else 'are'} as printed in this book" if rules else "",
        f"leave out {listed(dropped)}" if dropped else "",
        "this is as intended: play it as it stands" if declared.accepts or not (changed or dropped) else "",
    )


def heading(declaration: d.Declaration) -> str:
    return {d.FIELD: "The table", "Player": "The players", PLAY: "The order of play"}.get(
        d.written_name(declaration.name)
    ) or w.title(declaration.name)


DECLARATIONS: dict[type[d.Declaration], Callable[[Any, WordingContext], list[Block]]] = {
    d.TypeDef: _type,
    d.Field: _field,
    d.Const: _const,
    d.Param: _param,
    d.Reading: _reading,
    d.Assumption: lambda x, voice: say(f"these rules assume that {condition(x.test, voice)}"),
    d.Def: _def,
    d.Table: lambda x, voice: [*table_use(x, voice), table_grid(x, voice)],
    d.Setup: _setup,
    d.BoardDef: _board,
    d.Route: _route,
    d.State: _state,
    d.Move: move_blocks,
    d.Procedure: _procedure,
    d.Outcome: lambda x, voice: say(f"{occasion(x, voice)}: {result(x, voice)}"),
    d.Claim: _claim,
    d.Odds: _odds,
    d.Ruling: _ruling,
}
