"""Answers to rules that apply at once, in an order that matters."""

from collections.abc import Iterator, Sequence

from ruleslawyer.english import capitalized, spoken
from ruleslawyer.findings import Finding
from ruleslawyer.fixes.answer import Answer, Edit
from ruleslawyer.fixes.written import Block, Written, block, text_of
from ruleslawyer.syntax import tree as t

_MOST_FIRSTS = 3


def which_rule_first(finding: Finding, written: Written) -> Iterator[Answer]:
    spans = [finding.span, *(label.span for label in finding.related)]
    rules = [move for move in written.all(t.Move) if isinstance(move.node, t.Move) and move.node.kind == "rule"]
    clashing = [rule for rule in rules if any(map(rule.holds, spans))]
    if clashing and (moment := _moment(clashing[0])):
        alike = [rule for rule in rules if _moment(rule) == moment]
        for first in alike[:_MOST_FIRSTS] if alike[1:] else ():
            yield _goes_first(first, _as_one([first, *(rule for rule in alike if rule is not first)]), written)
        return
    if len(clashing) == 1:
        yield from _which_argument_first(clashing[0], written)
        return
    rules = [rule for rule in rules if not _moment(rule)]
    for first in clashing[:_MOST_FIRSTS]:
        for among in clashing, rules:
            later = [block(f"amend {x.name}", f"when not {first.applies}") for x in among if x is not first]
            yield _goes_first(first, later, written)


def _moment(rule: Block) -> str:
    assert isinstance(rule.node, t.Move)
    return " ".join(text_of(rule.node.moment).split()) if rule.node.moment else ""


def _as_one(rules: Sequence[Block]) -> list[Block]:
    """One rule that does what each did, in turn. Any with other arguments than the first stay as they are."""
    first, *others = rules
    same = [rule for rule in others if [*map(text_of, rule.parameters)] == [*map(text_of, first.parameters)]]
    steps: list[Block] = []
    for rule in (first, *same):
        statements = rule.below[len(rule.guards) :]
        steps += [block(f"if {rule.test}", *statements)] if rule.guards else statements
    return [*(Block(f"drop {rule.name}") for rule in same), block(first.text, *steps)]


def _goes_first(rule: Block, body: Sequence[Block], written: Written) -> Answer:
    edit = Edit("Resolve this before anything else that is due at the same moment.", written.sentences(rule))
    return Answer(f"“{capitalized(spoken(rule.name))}” goes first.", body, [edit])


def _which_argument_first(rule: Block, written: Written) -> Iterator[Answer]:
    names = [parameter.name.text for parameter in rule.parameters]
    if not names:
        return
    due, others = written.fresh(f"{rule.name}_is_due"), [written.fresh(f"other_{name}") for name in names]
    test = Block(f"def {due}({', '.join(map(text_of, rule.parameters))}) = {rule.test}")
    clauses = "".join(f" for {x} in {text_of(each.type)}" for x, each in zip(others, rule.parameters, strict=True))
    for word, sign in ("first", "<"), ("last", ">"):
        ahead = f"{others[-1]} {sign} {names[-1]}"
        for other, name in reversed(list(zip(others[:-1], names[:-1], strict=True))):
            ahead = f"({other} {sign} {name} or ({other} == {name} and {ahead}))"
        waits = f"when not any({ahead} and {due}({', '.join(others)}){clauses})"
        edit = Edit(f"If this applies to several at once, take them in order, starting with the {word}.")
        yield Answer(f"They go in order, from the {word}.", [test, block(f"amend {rule.name}", waits)], [edit])
