"""Answers to a choice that nobody is named to make, or that can have no legal value."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Literal

from ruleslawyer.english import does, listed, spoken
from ruleslawyer.evidence.kinds import ImpossibleSetup
from ruleslawyer.findings import Finding
from ruleslawyer.fixes.answer import Answer, Edit, NoSuchForm
from ruleslawyer.fixes.written import Block, Written, block, operand, parts, text_of
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t

_MOST_WAIVED = 3


def who_chooses(finding: Finding, written: Written) -> Iterator[Answer]:
    """One finding stands for all the open choices of its declaration, so each answer closes them all."""
    for player, called in (*written.players.items(), ("", "")):
        declared = written.at(finding.span)
        lines = [line for _, line in declared.places() if _left_open(line.node)] if declared else []
        at_fault = next((line for line in lines if line.holds(finding.span)), None)
        if not declared or not at_fault:
            return
        first = player or written.fresh("first_player")
        if not player and any(_left_open(line.node) == "first" for line in lines):
            declared.below.insert(len(declared.guards), Block(f"choose {first}: Player at random"))
        for line in lines:
            _close(line, first, f"by {player}" if player else "at random")
        if _left_open(at_fault.node) == "first":
            title = f"{does(called, 'go')} first." if player else "Who goes first is picked at random."
            words = f"Start with {written.in_text(player)}." if player else "Pick at random who starts."
        else:
            title = f"{does(called, 'choose')}." if player else "It is picked at random."
            words = f"Any choice here is made {f'by {written.in_text(player)}' if player else 'at random'}."
        is_sure = isinstance(declared.node, t.Setup) and not written.scenario.flow
        yield Answer(title, [declared], [Edit(words)], is_sure)


def _left_open(node: t.Node | None) -> Literal["chooser", "first", None]:
    match node:
        case t.Choose(chooser=None) | tt.Deploy(placer=None):
            return "chooser"
        case tt.Deploy(placer=tt.TakingTurns(None)) | tt.Turns(None) | tt.Phase(pace=tt.Alternating(None)):
            return "first"
    return None


def _close(line: Block, first: str, chooser: str) -> None:
    if _left_open(line.node) == "chooser":
        due = line.text.removesuffix("if possible").rstrip()
        line.text = f"{due} {chooser}{line.text[len(due) :]}"
    else:
        line.text = re.sub(r"\b(taking\s+turns|^each\s+player|alternating$)", rf"\1 from {first}", line.text)


def blocked(finding: Finding, written: Written) -> Iterator[Answer]:
    """Going without, or easing what is required."""
    declared, lines, choice, requires = _choice(finding, written)
    if some := _has_a_value(choice, requires):
        tests = " and ".join(operand(_test(line)) for line in requires)
        if requires and any(isinstance(line.node, t.Choose) for line in lines[: lines.index(choice)]):
            lines.insert(lines.index(choice), room := Block(f"require {some}"))
            edit = Edit("The choice before this one must leave a legal way to make it.")
            yield Answer("The choice before it must leave room.", [declared.copy()], [edit])
            lines.remove(room)
        if requires:
            lines[lines.index(requires[0]) : lines.index(requires[-1]) + 1] = [
                Block(f"require ({tests}) or not {some}")
            ]
            edit = Edit("If no choice meets these conditions, ignore them.", written.sentences(*requires))
            yield Answer("If nothing meets what is required, anything may be chosen.", [declared], [edit])
    yield from _going_without(finding, written)
    demands = [(at, test) for at, line in enumerate(requires) for test in _conjuncts(_test(line))]
    blamed = [each for each in demands if any(requires[each[0]].holds(label.span) for label in finding.related)]
    for waived in [[each] for each in (blamed or demands)][:_MOST_WAIVED] + [demands] * (len(demands) > 1):
        declared, lines, _, requires = _choice(finding, written)
        for at, line in enumerate(requires):
            if kept := [operand(test) for own, test in demands if own == at and (own, test) not in waived]:
                line.edit({_test(line): " and ".join(kept)})
            else:
                lines.remove(line)
        what = f"It is not required that `{text_of(waived[0][1])}`."
        edit = Edit("Players need not keep to this.", written.sentences(*(requires[at] for at, _ in waived)))
        yield Answer("Nothing is required of this choice." if waived[1:] else what, [declared], [edit])


def _has_a_value(choice: Block, requires: list[Block]) -> str:
    """As a condition, where one can be written."""
    if not isinstance(choice.node, t.Choose) or any(target.indexes for target in choice.node.targets):
        return ""
    tests = " and ".join(operand(_test(line)) for line in requires) or "true"
    return f"any({tests}{''.join(f' for {x.name.text} in {text_of(x.type)}' for x in choice.node.targets)})"


def _conjuncts(test: t.Node) -> list[t.Node]:
    if isinstance(test, t.Binary) and test.operator == "and":
        return [*_conjuncts(test.left), *_conjuncts(test.right)]
    return [test]


def _going_without(finding: Finding, written: Written) -> Iterator[Answer]:
    declared, lines, choice, requires = _choice(finding, written)
    if choice.text.endswith("if possible"):
        return
    skipped = Edit("If there is no legal way to do this, skip it.", written.sentences(choice, *requires))
    if loop := next(
        (line for _, line in declared.places() if line.below is lines and line.text.startswith("while ")), None
    ):
        # To skip only the choice would repeat the loop for ever.
        if lines[0] is choice and (some := _has_a_value(choice, requires)):
            loop.text = f"while ({loop.text.removeprefix('while').removesuffix(':').strip()}) and {some}"
            yield Answer("If there is no legal way, this stops, and the game goes on.", [declared], [skipped])
        return
    choice.text += " if possible"
    names = [target.name.text for target in choice.node.targets] if isinstance(choice.node, t.Choose) else []
    rest = lines.index(choice) + 1 + len(requires)
    acts = not isinstance(declared.node, t.Setup) or declared.name not in written.scenario.by_name
    if names and acts and (needing := _needing(lines[rest:], names)):
        lines[rest : rest + len(needing)] = [block(f"if {names[0]} != none", *needing)]
    what = f"there is no {listed(map(spoken, names), 'or')}" if names else "the piece is left out"
    what = "this is skipped" if any(len(name) == 1 for name in names) else what
    edit = skipped if names else skipped._replace(words="Leave out any that cannot be placed.")
    yield Answer(f"If there is no legal way, {what}, and the game goes on.", [declared], [edit])


def _needing(lines: list[Block], names: list[str]) -> list[Block]:
    """The lines up to the last that reads what was chosen, with any `else` that belongs to it."""

    def reads(line: Block) -> bool:
        inner = (line, *(each for _, each in line.places()))
        return any(name.text in names for each in inner for name in parts(each.node, t.Name))

    end = max((at + 1 for at, line in enumerate(lines) if reads(line)), default=0)
    branches = takewhile(lambda line: line.text.split()[0].rstrip(":") in ("elif", "else"), lines[end:])
    return [*lines[:end], *branches]


def _choice(finding: Finding, written: Written) -> tuple[Block, list[Block], Block, list[Block]]:
    """The declaration, the lines among which the choice stands, the choice, and its `require` lines."""
    declared, spans = written.at(finding.span), [finding.span, *(label.span for label in finding.related)]
    if isinstance(finding.evidence, ImpossibleSetup) and finding.evidence.dead_end:
        spans.append(finding.evidence.dead_end)
    for lines, line in declared.places() if declared else ():
        if declared and isinstance(line.node, t.Choose | tt.Deploy):
            requires = list(takewhile(lambda each: each.text.startswith("require"), lines[lines.index(line) + 1 :]))
            if any(each.holds(span) for each in (line, *requires) for span in spans):
                return declared, lines, line, requires
    raise NoSuchForm


def _test(line: Block) -> t.Node:
    assert isinstance(line.node, t.Condition | tt.RequireFinally)
    return line.node.test


def no_route(finding: Finding, written: Written) -> Iterator[Answer]:
    """The ends may be worked out from two tiles that were chosen before, and then it is those that must be joined."""
    route, example = written.at(finding.span), finding.witness and finding.witness.example
    if not route or not isinstance(head := route.node, t.Route) or not example:
        return
    via, words = [text_of(head.via)] if head.via else [], "The players must set up so that there is a way."
    for setup in reversed(example.setups[-2:]):
        joined = ", ".join([text_of(head.start), text_of(head.goal), *via])
        yield Answer(words, [block(f"amend {setup}", f"require connected({joined})")], [Edit(words)])
    for declared in (each for each in reversed(written.all(t.Setup)) if each.name in example.setups):
        for at, line in enumerate(declared.below):
            targets = line.node.targets if isinstance(line.node, t.Choose) else ()
            if [text_of(target.type) for target in targets] == ["tile", "tile"]:
                joined = ", ".join([*(target.name.text for target in targets), *via])
                below = [*declared.below[: at + 1], Block(f"require connected({joined})"), *declared.below[at + 1 :]]
                yield Answer(words, [replace(declared, below=below)], [Edit(words, written.sentences(line))])
