"""Answers to a rule that reads a value before anything has set it."""

from collections.abc import Iterator
from itertools import takewhile

from ruleslawyer.core.declarations import State
from ruleslawyer.core.types import OptionalType
from ruleslawyer.english import capitalized, spoken
from ruleslawyer.findings import Finding
from ruleslawyer.fixes.answer import Answer, Edit
from ruleslawyer.fixes.written import Block, Written, block, parts, text_of
from ruleslawyer.syntax import tree as t


def not_yet_set(finding: Finding, written: Written) -> Iterator[Answer]:
    named = (written.at(each.node.span) for each in written.all(t.Node) if each.node and each.name == finding.subject)
    declared = written.at(finding.span) or next(named, None)
    if not declared or not isinstance(declared.node, t.Move | t.Procedure | t.Outcome):
        return
    read = dict.fromkeys(name for _, line in declared.places() for name in _read_by(line))
    for name in (name for name in read if _may_be_none(name, written)):
        called, noun = f"“{capitalized(spoken(name))}”", written.text.noun(name)
        for setter, line in _rolls(name, written) if written.has_sequence else ():
            rule = block(f"rule {written.fresh(f'first_{name}')} before game", line.text)
            edit = Edit(
                f"Roll {f'the {noun}' if noun else 'this'} once before play too.", written.sentences(setter, line)
            )
            yield Answer(f"{called} is rolled once before play too.", [rule], [edit])
        edit = Edit(f"Skip this until {f'the {noun} is' if noun else 'all that it needs is'} known.")
        yield Answer(f"This is skipped while {called} has no value.", [_guarded(declared.copy(), name)], [edit])


def _read_by(line: Block) -> list[str]:
    node = line.node.value if isinstance(line.node, t.Assign) and line.node.operator == "=" else line.node
    return [name.text for name in parts(node, t.Name)]


def _may_be_none(name: str, written: Written) -> bool:
    state = written.scenario.by_name.get(name)
    return isinstance(state, State) and isinstance(state.type, OptionalType)


def _rolls(name: str, written: Written) -> Iterator[tuple[Block, Block]]:
    """The lines that set it by dice, each with its declaration."""
    for declared in written.all(t.Node):
        for _, line in declared.places():
            step = line.node
            if isinstance(step, t.Assign) and text_of(step.name) == name and any(parts(step.value, t.Dice)):
                yield declared, line


def _guarded(declared: Block, name: str) -> Block:
    """A statement that reads it goes under an `if`, with its `else`, or with all that may need its `let`."""
    if isinstance(declared.node, t.Outcome) or any(name in _read_by(line) for line in declared.guards):
        timed = len([*takewhile(lambda line: isinstance(line.node, t.Timing), declared.below)])
        declared.below.insert(timed, Block(f"when {name} != none"))
        return declared
    for lines, line in list(declared.places()):
        if line in lines and name in _read_by(line) and not line.text.startswith(("elif", "require")):
            start, rest = lines.index(line), lines[lines.index(line) + 1 :]
            if not isinstance(line.node, t.Let | t.Choose):
                rest = list(takewhile(lambda each: each.text.startswith(("elif ", "else")), rest))
            lines[start : start + 1 + len(rest)] = [block(f"if {name} != none", line, *rest)]
    return declared
