"""Answers about pieces: what a removed one leaves behind, and which of several is meant."""

from collections.abc import Iterator

from ruleslawyer.english import does
from ruleslawyer.findings import Finding
from ruleslawyer.fixes.answer import Answer, Edit
from ruleslawyer.fixes.written import Block, Written, block, parts, text_of
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t


def left_behind(finding: Finding, written: Written) -> Iterator[Answer]:
    kind, families = finding.subject, written.all(tt.Pieces)
    names = {kind, *(each.name for each in families if any(name.text == kind for name in parts(each.node, t.Name)))}
    names |= {name.text for each in families if each.name == kind for name in parts(each.node, t.Name)}
    holds = {each.name: line for each in families for line in each.below if _holds(line, names)}
    holders, noun = list(holds), written.text.noun(kind)
    carried = f"Any {noun} whose carrier" if noun else "Anything whose carrier"
    holder = written.fresh("holder")
    for title, fate, statement in (
        ("It drops where its carrier stood.", "is dropped where the carrier stood", "move {} in {} to {}.place"),
        ("It is lost.", "is lost", "remove {} in {}"),
    ):
        heads = [f"rule {written.fresh(f'{each}_lets_go_of_{kind}'.lower())}({holder}: {each})" for each in holders]
        rules = [block(f"{head} before remove", statement.format(kind, holder, holder)) for head in heads]
        yield Answer(title, rules, [Edit(f"{carried} is removed {fate}.", written.sentences(*holds.values()))])


def _holds(line: Block, kinds: set[str]) -> bool:
    return isinstance(line.node, tt.Holds) and any(name.text in kinds for name in parts(line.node, t.Name))


def which_piece(finding: Finding, written: Written) -> Iterator[Answer]:
    """Where `the` or a number stands before a group that has more members, somebody picks them."""
    for player, called in (*written.players.items(), ("", "chance")):
        chooser, how = (f"by {player}", f"by {written.in_text(player)}") if player else ("at random", "at random")
        declared = written.at(finding.span)
        for lines, line in declared.places() if declared else ():
            if declared and line.holds(finding.span) and (picking := _picking(line, chooser, written.fresh("picked"))):
                lines[lines.index(line) : lines.index(line) + 1] = picking
                edit = Edit(f"If there are several, the pick is made {how}.")
                yield Answer(f"{does(called, 'pick')} which.", [declared], [edit])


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
