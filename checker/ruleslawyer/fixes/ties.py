"""Answers to a tie that nothing breaks."""

from collections.abc import Callable, Iterator

from ruleslawyer.english import does
from ruleslawyer.findings import Finding
from ruleslawyer.fixes.answer import Answer, Edit
from ruleslawyer.fixes.written import Block, Written, parts, text_of
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t


def tie(finding: Finding, written: Written) -> Iterator[Answer]:
    """One finding stands for all the ties of its declaration, so each answer breaks them all."""

    def answer(title: str, words: str, broken: Callable[[t.Generator], str], turns: str = "") -> Iterator[Answer]:
        if declared := written.at(finding.span):
            lines = [declared, *(line for _, line in declared.places())]
            if sum(_break_ties(line, broken, turns) for line in lines):
                yield Answer(title, [declared], [Edit(words)])

    def then(words: str) -> Callable[[t.Generator], str]:
        return lambda call: f"{text_of(call)} ties {words}"

    declared = written.at(finding.span)
    every = [declared, *(line for _, line in declared.places())] if declared else []
    lines = [line for line in every if line.holds(finding.span)]
    if any(any(parts(line.node, t.Dice)) for line in lines):
        yield from answer("Those who tie roll again.", "Those who tie roll again.", then("reroll"), "{} ties reroll")
    else:
        yield from answer(
            "Those who tie roll off.", "Break a tie with a roll-off on a D6.", _with_a_roll_off, "({}, d6) ties reroll"
        )
    if any(isinstance(line.node, tt.Turns) for line in lines):
        return
    yield from answer("It is a draw.", "A tie is a draw.", then("draw"))
    for player, called in written.players.items():
        yield from answer(f"{does(called, 'take')} a tie.", f"A tie goes to {written.in_text(player)}.", then(player))


def _with_a_roll_off(call: t.Generator) -> str:
    figures = call.element.items if isinstance(call.element, t.Brackets) else (call.element,)
    clauses = " ".join(map(text_of, call.clauses))
    return f"{call.name.text}(({', '.join(map(text_of, figures))}, d6) {clauses}) ties reroll"


def _break_ties(line: Block, broken: Callable[[t.Generator], str], turns: str) -> bool:
    """`turns` is the form for an order of turns, with `{}` for its roll."""
    settled = [each.call for each in parts(line.node, t.Ties)]
    calls = [
        x for x in parts(line.node, t.Generator) if x.name.text in ("most", "least", "ranking") and x not in settled
    ]
    outermost = [call for call in calls if not any(call in parts(other.element, t.Generator) for other in calls)]
    changes: dict[t.Node, str] = {call: broken(call) for call in outermost}
    order = line.node.order if isinstance(line.node, tt.Turns) else None
    if turns and order and order.word == "by" and not changes and not settled:
        roll = text_of(order.operand)
        changes[order.operand] = turns.format(f"({roll})" if " " in roll else roll)
    if changes:
        line.edit(changes)
    return bool(changes)
