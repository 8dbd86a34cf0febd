"""Answers about pieces: what a removed one leaves behind, and which of several is meant."""

from collections.abc import Iterator

from ruleslawyer.english import capitalized
from ruleslawyer.findings import Finding
from ruleslawyer.fixes.answer import Answer
from ruleslawyer.fixes.written import Block, Written, block, parts, text_of
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t


def left_behind(finding: Finding, written: Written) -> Iterator[Answer]:
    kind, families = finding.subject, written.all(tt.Pieces)
    names = {kind, *(each.name for each in families if any(name.text == kind for name in parts(each.node, t.Name)))}
    names |= {name.text for each in families if each.name == kind for name in parts(each.node, t.Name)}
    holders = [each.name for each in families if any(_holds(line, names) for line in each.below)]
    holder = written.fresh("holder")
    for title, statement in (
        ("It drops where its carrier stood.", f"move {kind} in {holder} to {holder}.place"),
        ("It is lost.", f"remove {kind} in {holder}"),
    ):
        heads = [f"rule {written.fresh(f'{each}_lets_go_of_{kind}'.lower())}({holder}: {each})" for each in holders]
        yield Answer(title, [block(f"{head} before remove", statement) for head in heads])


def _holds(line: Block, kinds: set[str]) -> bool:
    return isinstance(line.node, tt.Holds) and any(name.text in kinds for name in parts(line.node, t.Name))


def which_piece(finding: Finding, written: Written) -> Iterator[Answer]:
    """Where `the` or a number stands before a group that has more members, somebody picks them."""
    choosers = {f"{capitalized(called)} picks": f"by {player}" for player, called in written.players.items()}
    for words, chooser in (*choosers.items(), ("Chance picks", "at random")):
        declared = written.at(finding.span)
        for lines, line in declared.places() if declared else ():
            if declared and line.holds(finding.span) and (picking := _picking(line, chooser, written.fresh("picked"))):
                lines[lines.index(line) : lines.index(line) + 1] = picking
                yield Answer(f"{words} which.", [declared])


def _picking(line: Block, chooser: str, name: str) -> list[Block]:
    node = line.node
    for call in parts(node, t.Call):
        if call.name.text == "the" and not isinstance(node, t.Condition):
            line.edit({call: name})
            return [Block(f"choose {name}: {text_of(call.arguments[0])} {chooser}"), line]
    if isinstance(node, tt.MovePieces | tt.Remove) and isinstance(things := node.things, t.Counted):
        line.edit({things: name})
        one = [
            Block(f"choose {name}: {text_of(things.things)} {chooser} if possible"),
            block(f"if {name} != none", line),
        ]
        return (
            one if text_of(things.count) == "1" else [block(f"for {name}_so_far in 1..{text_of(things.count)}", *one)]
        )
    return []
