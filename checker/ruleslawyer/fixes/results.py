"""Answers to a game that ends with no result or with two, or that does not end."""

from collections.abc import Iterator, Sequence

from ruleslawyer.english import capitalized, does, spoken
from ruleslawyer.evidence.kinds import Unending
from ruleslawyer.findings import Finding
from ruleslawyer.fixes.answer import Answer, Edit
from ruleslawyer.fixes.cited import Sentence
from ruleslawyer.fixes.written import Block, Written, block, text_of
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t

_FEWEST_MOVES = 20
_ROUNDS = 6


def no_result(finding: Finding, written: Written) -> Iterator[Answer]:
    for title, result, words in _results(written):
        edit = Edit(f"If the game ends and nobody has won, {words}.", _endings(written))
        yield Answer(title, [_last_resort(written, result)], [edit], is_sure=True)


def _endings(written: Written) -> list[Sentence]:
    """The last words of the text on who wins."""
    return written.sentences(*written.all(t.Outcome))


def _results(written: Written, but: str = "") -> Iterator[tuple[str, str, str]]:
    """Each as a title, as a line of an outcome, and as the end of a sentence of the text."""
    yield "It is a draw.", "draw", "it is a draw"
    for player, called in written.players.items():
        if player != but:
            yield f"{does(called, 'win')}.", f"win {player}", f"the win goes to {written.in_text(player)}"


def _last_resort(written: Written, result: str, *conditions: str) -> Block:
    """An outcome for the games to which no other gives a result."""
    others = [each for each in _giving(written) if _timing(each) == ["at end"]]
    unless = [f"when not {_holds(other, written)}" for other in others]
    return block(f"outcome {written.fresh('nothing_else')}", "at end", *conditions, *unless, result)


def _giving(written: Written) -> list[Block]:
    return [each for each in written.all(t.Outcome) if all(line.text != "end" for line in each.below)]


def _timing(outcome: Block) -> list[str]:
    return [" ".join(line.text.split()) for line in outcome.below if isinstance(line.node, t.Timing)]


def _holds(outcome: Block, written: Written) -> str:
    """By its name where that can be done, so that its loose words stay its own."""
    return outcome.name if written.scenario.flow and not outcome.parameters else outcome.applies


def two_results(finding: Finding, written: Written) -> Iterator[Answer]:
    spans = [finding.span, *(label.span for label in finding.related)]
    every = _giving(written)
    clashing = [outcome for outcome in every if any(map(outcome.holds, spans))]
    if len(clashing) == 1:
        yield from _several_winners(clashing[0], written)
        return
    # With no third outcome, and no arguments, nothing else is left to clash.
    is_sure = len(every) == 2 and not any(outcome.parameters for outcome in every)
    for first in clashing:
        alike = [other for other in every if (_timing(other) == ["at end"]) == (_timing(first) == ["at end"])]
        for others in clashing, alike:
            later = [block(f"amend {x.name}", f"when not {_holds(first, written)}") for x in others if x is not first]
            edit = Edit("If another result applies at the same moment, this one counts.", written.sentences(first))
            yield Answer(f"“{capitalized(spoken(first.name))}” comes first.", later, [edit], is_sure)
    if len(clashing) == 2:
        one, other = clashing
        both = block(f"outcome {written.fresh('both_at_once')}", *_when_judged(one, written))
        both.below += [Block(f"when {one.applies} and {other.applies}"), Block("draw")]
        alone = [block(f"amend {x.name}", f"when not {y.applies}") for x, y in ((one, other), (other, one))]
        edit = Edit(
            "If this and a different result apply at the same moment, it is a draw.", written.sentences(*clashing)
        )
        yield Answer("It is a draw.", [*alone, both], [edit], is_sure)


def _when_judged(outcome: Block, written: Written) -> list[str]:
    return _timing(outcome) or ["at once"] * written.has_sequence


def _several_winners(outcome: Block, written: Written) -> Iterator[Answer]:
    winner = next((text_of(line.node.winner) for line in outcome.below if isinstance(line.node, t.Win)), None)
    if winner is None or not outcome.parameters:
        return

    named, wins = winner if winner.isidentifier() else f"({winner})", written.fresh(f"wins_by_{outcome.name}")
    someone = written.fresh("someone")
    test = Block(f"def {wins}({someone}: Player) = any({outcome.test} and {named} == {someone}{outcome.clauses})")
    winners = f"count({wins}(p) for p in Player)"
    shared = block(
        f"outcome {written.fresh('dead_heat')}", *_when_judged(outcome, written), f"when {winners} > 1", "draw"
    )
    several = "If several players do so at once"
    alone = block(f"amend {outcome.name}", f"when {winners} == 1")
    yield Answer("It is a draw.", [test, alone, shared], [Edit(f"{several}, it is a draw.")])
    together = f"win together {winner}{outcome.clauses} if {outcome.test}"
    restated = block(f"outcome {outcome.name}", *_timing(outcome), f"when {outcome.applies}", together)
    yield Answer("They win together.", [restated], [Edit(f"{several}, they win together.")])
    for player, called in written.players.items():
        first = f"when {named} == {player} or not {wins}({player})"
        edit = Edit(f"{several}, priority goes to {written.in_text(player)}.")
        yield Answer(f"{does(called, 'win')}.", [test, block(f"amend {outcome.name}", first)], [edit])


def unending(finding: Finding, written: Written) -> Iterator[Answer]:
    """A limit on the rounds, or else on the moves."""
    evidence = finding.evidence
    shown = len(evidence.example.trace or ()) + len(evidence.loop) if isinstance(evidence, Unending) else 0
    for title, result, words in _results(written, but=finding.subject if finding.code == "stall" else ""):
        outcome = f"If nobody has won by then, {title[0].lower()}{title[1:]}"
        if plays := [play for play in written.all(tt.Play) if _with_last_round(play)]:
            edit = Edit(f"If nobody has won after {_ROUNDS} rounds, {words}.", _endings(written))
            body: Sequence[Block] = [*plays, _last_resort(written, result)]
            yield Answer(f"The game ends after round {_ROUNDS}. {outcome}", body, [edit], kind="house_rule")
        if not plays or finding.code == "stall":
            most = max(_FEWEST_MOVES, -(-shown // 5) * 10)
            body = _with_last_move(written, most, result)
            edit = Edit(f"If nobody has won after {most} moves, {words}.", _endings(written))
            is_sure = not written.scenario.flow
            yield Answer(f"The game ends after {most} moves. {outcome}", body, [edit], is_sure, "house_rule")


def _with_last_round(play: Block) -> bool:
    loops = [line for _, line in play.places() if isinstance(line.node, tt.Rounds) and not line.node.count]
    for loop in loops:
        loop.text = f"for {_ROUNDS} rounds"
    return bool(loops)


def _with_last_move(written: Written, most: int, result: str) -> Sequence[Block]:
    made = written.fresh("moves_made")
    moves = [move for move in written.all(t.Move) if isinstance(move.node, t.Move) and not move.node.moment]
    return [
        Block(f"state {made}: 0..{most} = 0"),
        *(block(f"amend {move.name}", f"{made} += 1") for move in moves),
        block(
            f"outcome {written.fresh('time_is_up')}",
            *["at once"] * written.has_sequence,
            f"when {made} == {most}",
            "end",
        ),
        _last_resort(written, result, f"when {made} == {most}"),
    ]
