"""Answers to a choice that nobody is named to make."""

import re
from collections.abc import Iterator
from typing import Literal

from ruleslawyer.english import does
from ruleslawyer.findings import Finding
from ruleslawyer.fixes.answer import Answer, Edit
from ruleslawyer.fixes.written import Block, Written
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t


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
