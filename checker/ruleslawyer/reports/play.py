"""What happens in a game, and the tally of many, as text and as JSON."""

from fractions import Fraction

from rich.console import Console

from ruleslawyer.core.declarations import Move, Outcome
from ruleslawyer.core.types import EnumType
from ruleslawyer.english import capitalized, counted, listed, set_option
from ruleslawyer.explain.story import play_story, trace_of
from ruleslawyer.explain.witness import settings_story, step_story
from ruleslawyer.findings import Json
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.names import outcome_text, result_clause, result_key
from ruleslawyer.interpreter.replay import Taken
from ruleslawyer.interpreter.wording import wording_text
from ruleslawyer.play.facts import state_json, values_json
from ruleslawyer.play.position import Position
from ruleslawyer.play.tally import Tally
from ruleslawyer.play.viewing import Viewer, as_seen
from ruleslawyer.reports.figures import percent, print_table, rounded, say
from ruleslawyer.reports.json import finding_json, step_json
from ruleslawyer.reports.text import print_finding


def _title(world: Configuration) -> str:
    return world.scenario.title or world.scenario.span.source.name


def print_opening(world: Configuration, varying: list[str], console: Console) -> None:
    say(console, _title(world), "bold")
    for line in [*settings_story(world), *([f"The board is {world.board.name}."] if world.board else [])]:
        say(console, line)
    if varying:
        say(
            console,
            f"Chance picked {listed(varying)}. To pick for yourself, add {set_option(varying[0], '...')}",
            "dim",
        )


def print_steps(
    since: Position | None,
    position: Position,
    console: Console,
    *,
    with_ends: bool = False,
    viewer: Viewer | None = None,
) -> None:
    """What has happened between two positions of one game, or what the viewer has seen of it."""
    told = len(since.history) if since else 0
    for done in position.history[told:]:
        if isinstance(done, Taken):
            say(console, step_story(done), hang=4)
    made = as_seen(position.made, position.world, viewer) if viewer else position.made
    for line in play_story(made, position.world, len(since.made) if since else 0, with_ends=with_ends):
        say(console, line, "bold" if line.endswith(":") else "", hang=4)


def print_ending(position: Position, console: Console) -> None:
    world, after = position.world, f"after {counted(position.moves, 'move')}"
    if problem := position.problem:
        print_finding(problem, console)
    elif not position.is_over:
        say(console, f"Play was stopped {after}, with no end yet. --max-moves raises that limit.", "bold yellow")
    elif position.result is not None:
        say(console, f"{capitalized(result_clause(position.result, world))}, {after}.", "bold green")
        for name, held in {outcome_text(held, world): held for held in position.turn.outcomes}.items():
            wording = wording_text(held.outcome.notes.wording, world)
            say(console, f"{name}: {wording}" if wording else f"The outcome is {name}.", indent=2)
    elif world.scenario.all(Move):
        say(console, f"Nothing more can happen, {after}. These rules have no outcome.", "bold")
    else:
        say(console, "The setup is complete. These rules have no moves.", "bold")


def game_json(end: Position, seed: int | None) -> dict[str, Json]:
    return {
        "seed": seed,
        "values": values_json(end),
        "trace": [step_json(step) for step in trace_of(end.made, end.world)],
        "state": state_json(end),
        "result": result_key(end.result, end.world),
        "finished": end.is_over,
        "findings": [finding_json(end.problem)] if end.problem else [],
    }


def print_tally(tally: Tally, console: Console) -> None:
    world = tally.world
    say(console, f"{_title(world)}: {counted(tally.games, 'game')} of random play, from seed {tally.seed}", "bold")
    for line in settings_story(world, tally.varying):
        say(console, line)
    if tally.varying:
        say(console, f"Chance picked {listed(tally.varying)} anew for each game. --set pins a value.")
    console.print()
    winner = "{} wins" if isinstance(world.scenario.players, EnumType) else "player {} wins"
    rows = [["result", "games", "share", "95% interval"]]
    for key, (games, share, low, high) in tally.shares.items():
        if games or key in tally.players:
            label = {"draw": "draw", "none": "no result"}.get(key, winner.format(key))
            rows.append([label, f"{games:,}", percent(share), f"{percent(low)} to {percent(high)}"])
    print_table(console, rows, "<>>>")
    console.print()
    mean = rounded(Fraction(tally.moves, tally.games))
    caveat = "This is a sample: `ruleslawyer odds` gives exact figures."
    if world.scenario.chooses_points:
        caveat = "Points were picked from a few likely ones, not evenly from the whole table."
    say(console, f"Games lasted {mean} moves on average. {caveat}")
    if tally.games < tally.asked:
        say(
            console,
            f"The time ran out after {tally.games:,} of {counted(tally.asked, 'game')}. --timeout allows more.",
        )
    if tally.unfinished:
        stopped = f"{counted(tally.unfinished, 'game')} had not ended after {counted(tally.most_moves, 'move')}"
        say(console, f"{stopped}. Such a game counts as no result; --max-moves raises the limit.")
    if not tally.is_even:
        say(console, "Some setups were hard to complete, so their legal choices were not all equally likely.")
    if not world.scenario.all(Outcome):
        say(console, "These rules have no `outcome`, so nobody can win.")
    if tally.problems:
        console.print()
    for finding, games in tally.problems.values():
        say(console, f"{counted(games, 'game')} showed this:")
        print_finding(finding, console)


def tally_json(tally: Tally) -> dict[str, Json]:
    return {
        "games": tally.games,
        "timed_out": tally.games < tally.asked,
        "seed": tally.seed,
        "results": {
            key: {"games": games, "share": f"{share:.6f}", "low": f"{low:.6f}", "high": f"{high:.6f}"}
            for key, (games, share, low, high) in tally.shares.items()
        },
        "moves": f"{tally.moves / tally.games:.3f}",
        "unfinished": tally.unfinished,
        "findings": [{**finding_json(finding), "games": games} for finding, games in tally.problems.values()],
    }
