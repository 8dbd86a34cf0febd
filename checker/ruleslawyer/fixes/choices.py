"""Answers to a choice that nobody is named to make, or that can have no legal value."""

import re
from collections.abc import Iterator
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
    if isinstance(choice.node, t.Choose) and len(choice.node.targets) == 1 and not choice.node.targets[0].indexes:
        target, tests = choice.node.targets[0], " and ".join(operand(_test(line)) for line in requires)
        some = f"any({tests} for {target.name.text} in {text_of(target.type)})"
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


def _conjuncts(test: t.Node) -> list[t.Node]:
    if isinstance(test, t.Binary) and test.operator == "and":
        return [*_conjuncts(test.left), *_conjuncts(test.right)]
    return [test]


def _going_without(finding: Finding, written: Written) -> Iterator[Answer]:
    declared, lines, choice, requires = _choice(finding, written)
    if choice.text.endswith("if possible"):
        return
    choice.text += " if possible"
    names = [target.name.text for target in choice.node.targets] if isinstance(choice.node, t.Choose) else []
    rest = lines.index(choice) + 1 + len(requires)
    acts = not isinstance(declared.node, t.Setup) or declared.name not in written.scenario.by_name
    if names and acts and (needing := _needing(lines[rest:], names)):
        lines[rest : rest + len(needing)] = [block(f"if {names[0]} != none", *needing)]
    what = f"there is no {listed(map(spoken, names), 'or')}" if names else "the piece is left out"
    words = "If there is no legal way to do this, skip it." if names else "Leave out any that cannot be placed."
    edit = Edit(words, written.sentences(choice, *requires))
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
    route = written.at(finding.span)
    if route and isinstance(head := route.node, t.Route):
        joined = f"connected({', '.join(text_of(part) for part in (head.start, head.goal, head.via) if part)})"
        example = finding.witness and finding.witness.example
        for setup in reversed(example.setups[-2:] if example else ()):
            words = "The players must set up so that there is a way."
            yield Answer(words, [block(f"amend {setup}", f"require {joined}")], [Edit(words)])
