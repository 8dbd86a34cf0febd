"""Answers to a choice or a placement that can have no legal way."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from ruleslawyer.english import listed, spoken
from ruleslawyer.evidence.kinds import ImpossibleSetup
from ruleslawyer.findings import Finding
from ruleslawyer.fixes.answer import Answer, Edit, NoSuchForm
from ruleslawyer.fixes.written import Block, Written, block, operand, parts, text_of
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t

_MOST_WAIVED = 3
_CONTINUING = ("elif", "else", "require")


class _Choice(NamedTuple):
    """A `choose` or `deploy` line of a declaration, with the lines among which it stands."""

    declared: Block
    lines: list[Block]
    line: Block
    requires: list[Block]

    @property
    def at_last(self) -> list[Block]:
        return [line for line in self.requires if isinstance(line.node, tt.RequireFinally)]

    @property
    def end(self) -> int:
        """Where the lines after it begin."""
        return self.lines.index(self.line) + 1 + len(self.requires)

    @property
    def is_optional(self) -> bool:
        return self.line.text.endswith("if possible") or self.line.text.split()[:2] == ["deploy", "some"]

    @property
    def is_demanding(self) -> bool:
        return bool(self.at_last or (self.requires and not self.is_optional))

    @property
    def test(self) -> str:
        return " and ".join(operand(_test(line)) for line in self.requires) or "true"

    @property
    def has_a_value(self) -> str:
        """As a condition, where one can be written."""
        node = self.line.node
        if not isinstance(node, t.Choose) or any(target.indexes for target in node.targets):
            return ""
        return f"any({self.test}{''.join(f' for {x.name.text} in {text_of(x.type)}' for x in node.targets)})"


def blocked(finding: Finding, written: Written) -> Iterator[Answer]:
    """One finding stands for all the dead ends of its declaration. To mend one may only lay the next bare."""
    choice = _at_fault(finding, written)
    others = [x for x in _namesakes(choice, written) if x.is_demanding and x.line.node is not choice.line.node]
    is_alone = not others and not choice.at_last
    for answer in _for_this_choice(finding, written):
        yield answer._replace(is_doubtful=answer.is_doubtful or not is_alone)
    for answer in _waivers(finding, written):
        yield answer._replace(is_doubtful=answer.is_doubtful or bool(others))
    if others or 0 < len(choice.at_last) < len(choice.requires):
        yield from _throughout(finding, written, _ignore, "a condition that cannot be met is ignored")
        yield from _throughout(finding, written, _go_without, "whatever has no legal way is left out")


def _for_this_choice(finding: Finding, written: Written) -> Iterator[Answer]:
    choice = _at_fault(finding, written)
    at = choice.lines.index(choice.line)
    if choice.has_a_value and choice.requires and any(isinstance(x.node, t.Choose) for x in choice.lines[:at]):
        choice.lines.insert(at, Block(f"require {choice.has_a_value}"))
        edit = Edit("The choice before this one must leave a legal way to make it.")
        yield Answer("The choice before it must leave room.", [choice.declared], [edit], is_doubtful=True)
    choice = _at_fault(finding, written)
    if choice.requires and not choice.at_last and (title := _ignore(choice, written)):
        edit = Edit("If no choice meets these conditions, ignore them.", written.sentences(*choice.requires))
        yield Answer(title, [choice.declared], [edit])
    choice = _at_fault(finding, written)
    if title := _go_without(choice, written):
        is_piece = isinstance(choice.line.node, tt.Deploy)
        words = "Leave out any that cannot be placed." if is_piece else "If there is no legal way to do this, skip it."
        yield Answer(title, [choice.declared], [Edit(words, written.sentences(choice.line, *choice.requires))])


def _waivers(finding: Finding, written: Written) -> Iterator[Answer]:
    requires = _at_fault(finding, written).requires
    demands = [(at, test) for at, line in enumerate(requires) for test in _conjuncts(_test(line))]
    blamed = [each for each in demands if any(requires[each[0]].holds(label.span) for label in finding.related)]
    for waived in [[each] for each in (blamed or demands)][:_MOST_WAIVED] + [demands] * (len(demands) > 1):
        declared, lines, _, requires = _at_fault(finding, written)
        for at, line in enumerate(requires):
            if kept := [operand(test) for own, test in demands if own == at and (own, test) not in waived]:
                line.edit({_test(line): " and ".join(kept)})
            else:
                lines.remove(line)
        title = "Nothing is required of this choice." if waived[1:] else _not_required([text_of(waived[0][1])])
        edit = Edit("Players need not keep to this.", written.sentences(*(requires[at] for at, _ in waived)))
        yield Answer(title, [declared], [edit], is_doubtful=waived != demands)


def _throughout(
    finding: Finding, written: Written, mend: Callable[[_Choice, Written], str], how: str
) -> Iterator[Answer]:
    """The same for every choice that requires anything. What is asked only at last cannot be gone without."""
    at_fault, waived = _at_fault(finding, written), list[Block]()
    choices = [x for x in _namesakes(at_fault, written) if x.is_demanding or x.line.node is at_fault.line.node]
    # From the last, since a choice that may be skipped moves the lines after it under an `if`.
    for choice in reversed(choices):
        for line in choice.at_last:
            waived.insert(0, line)
            choice.lines.remove(line)
            choice.requires.remove(line)
        if not choice.is_optional and (choice.requires or not at_fault.requires) and not mend(choice, written):
            return
    declarations = list(dict.fromkeys(choice.declared for choice in choices))
    title = f"Throughout “{spoken(at_fault.declared.name)}”, {how}."
    if waived:
        title += f" {_not_required([text_of(_test(line)) for line in waived])}"
    stage = "While setting up" if isinstance(at_fault.declared.node, t.Setup) else "Here"
    at_last = " What is asked of all the pieces together need not be met." * bool(waived)
    yield Answer(title, declarations, [Edit(f"{stage}, {how}.{at_last}")])


def _not_required(tests: list[str]) -> str:
    return f"It is not required that {listed((f'`{test}`' for test in dict.fromkeys(tests)), 'or')}."


def _ignore(choice: _Choice, written: Written) -> str:
    """Makes its requirements give way where nothing meets them, and gives the title; or nothing, if it cannot."""
    node, lines = choice.line.node, choice.lines
    if choice.is_optional:
        return ""
    if some := choice.has_a_value:
        lines[lines.index(choice.line) + 1 : choice.end] = [Block(f"require ({choice.test}) or not {some}")]
        return "If nothing meets what is required, anything may be chosen."
    if not isinstance(node, tt.Deploy) or not _leaves_the_rest(node, written):
        return ""
    choice.line.text += " if possible"
    lines.insert(choice.end, Block(choice.line.text))
    return "If no place meets what is required, the piece may go anywhere."


def _leaves_the_rest(line: tt.Deploy, written: Written) -> bool:
    """Whether the same line again takes just those that it could not place: they must all come from off the table."""
    piles = {"aside", *(name.text for each in written.all(tt.Piles) for name in parts(each.node, t.Name))}
    return not isinstance(line.things, t.Counted) and set(re.findall(r"\bin (\w+)", text_of(line.things))) <= piles


def _go_without(choice: _Choice, written: Written) -> str:
    """Lets it be skipped, and gives the title; or nothing, if it cannot."""
    declared, lines, line, _ = choice
    if choice.is_optional:
        return ""
    if loop := next((x for _, x in declared.places() if x.below is lines and x.text.startswith("while ")), None):
        # To skip only the choice would repeat the loop for ever.
        if lines[0] is not line or not choice.has_a_value:
            return ""
        loop.text = f"while ({loop.text.removeprefix('while').removesuffix(':').strip()}) and {choice.has_a_value}"
        return "If there is no legal way, this stops, and the game goes on."
    line.text += " if possible"
    names = [target.name.text for target in line.node.targets] if isinstance(line.node, t.Choose) else []
    acts = not isinstance(declared.node, t.Setup) or declared.name not in written.scenario.by_name
    if names and acts and (needing := _needing(lines[choice.end :], names)):
        lines[choice.end : choice.end + len(needing)] = [block(f"if {names[0]} != none", *needing)]
    what = f"there is no {listed(map(spoken, names), 'or')}" if names else "the piece is left out"
    what = "this is skipped" if any(len(name) == 1 for name in names) else what
    return f"If there is no legal way, {what}, and the game goes on."


def _needing(lines: list[Block], names: list[str]) -> list[Block]:
    """The lines up to the last that reads what was chosen, with any `else` or `require` that belongs to it."""

    def reads(line: Block) -> bool:
        inner = (line, *(each for _, each in line.places()))
        return any(name.text in names for each in inner for name in parts(each.node, t.Name))

    end = max((at + 1 for at, line in enumerate(lines) if reads(line)), default=0)
    if not end:
        return []
    return [*lines[:end], *takewhile(lambda x: x.text.split()[0].rstrip(":") in _CONTINUING, lines[end:])]


def _choices(declared: Block) -> Iterator[_Choice]:
    for lines, line in declared.places():
        if isinstance(line.node, t.Choose | tt.Deploy):
            requires = takewhile(lambda each: each.text.startswith("require"), lines[lines.index(line) + 1 :])
            yield _Choice(declared, lines, line, list(requires))


def _namesakes(choice: _Choice, written: Written) -> list[_Choice]:
    """Those of its declaration, and of any that other options have under the same name."""
    return [x for each in written.all(t.Node) if each.name == choice.declared.name for x in _choices(each)]


def _at_fault(finding: Finding, written: Written) -> _Choice:
    declared, spans = written.at(finding.span), [finding.span, *(label.span for label in finding.related)]
    if isinstance(finding.evidence, ImpossibleSetup) and finding.evidence.dead_end:
        spans.append(finding.evidence.dead_end)
    for choice in _choices(declared) if declared else ():
        if any(line.holds(span) for line in (choice.line, *choice.requires) for span in spans):
            return choice
    raise NoSuchForm


def _conjuncts(test: t.Node) -> list[t.Node]:
    if isinstance(test, t.Binary) and test.operator == "and":
        return [*_conjuncts(test.left), *_conjuncts(test.right)]
    return [test]


def _test(line: Block) -> t.Node:
    assert isinstance(line.node, t.Condition | tt.RequireFinally)
    return line.node.test
