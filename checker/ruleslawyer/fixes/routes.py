"""Answers to a route that a setup can leave with no way through."""

from collections.abc import Iterator
from dataclasses import replace

from ruleslawyer.findings import Finding
from ruleslawyer.fixes.answer import Answer, Edit, NoSuchForm
from ruleslawyer.fixes.written import Block, Written, block, text_of
from ruleslawyer.syntax import tree as t


def any_tile_will_do(finding: Finding, written: Written) -> Iterator[Answer]:
    """The def that says which tiles may be used gives way, for every rule that reads it."""
    route = _route(finding, written)
    for usable in written.all(t.Def):
        if route.via and usable.name == text_of(route.via) and isinstance(head := usable.node, t.Def) and head.result:
            strict, (tile,) = written.fresh(f"{usable.name}_as_a_rule"), head.parameters
            kept = Block(f"def {strict}({text_of(tile)}) = {text_of(head.result)}")
            is_joined = f"connected({text_of(route.start)}, {text_of(route.goal)}, {strict})"
            usable.edit({head.result: f"{strict}({tile.name.text}) or not {is_joined}"})
            words = "If there is no such way, any tile may be used."
            yield Answer(words, [kept, usable], [Edit(words, written.sentences(usable))])


def must_leave_a_way(finding: Finding, written: Written) -> Iterator[Answer]:
    """The ends may be worked out from two tiles that were chosen before, and then it is those that must be joined."""
    head, example = _route(finding, written), finding.witness and finding.witness.example
    if not example:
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


def _route(finding: Finding, written: Written) -> t.Route:
    declared = written.at(finding.span)
    if not declared or not isinstance(declared.node, t.Route):
        raise NoSuchForm
    return declared.node
