"""The `play` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleslawyer import clock, limits
from ruleslawyer.cli import options
from ruleslawyer.cli import settings as shared
from ruleslawyer.cli.console import console, print_json, progress_line
from ruleslawyer.findings import SEVERITIES, Finding, Refusal

if TYPE_CHECKING:
    from ruleslawyer.core.scenario import Scenario
    from ruleslawyer.interpreter.configurations import Pins
    from ruleslawyer.play.chance import Tally


def play(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A .rules file.")],
    seed: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Play by itself. The same number gives the same game.")
    ] = None,
    games: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Play so many games by itself, and tally the results.")
    ] = None,
    witness: Annotated[
        str | None, typer.Option(metavar="CODE:SUBJECT", help="Step through this finding's example, then play on.")
    ] = None,
    own_dice: Annotated[bool, typer.Option("--own-dice", help="Type in your own rolls.")] = False,
    as_written: options.AsWritten = False,
    settings: options.Settings = None,
    board_file: options.BoardFile = None,
    sources: options.Sources = None,
    output_format: options.Format = options.TextOrJson.text,
    max_moves: Annotated[int, typer.Option(min=1, help="Stop a game that plays itself after so many moves.")] = 10_000,
    max_states: options.MaxStates = limits.DEFAULT_MAX_STATES,
    timeout: options.Deadline = None,
) -> None:
    """Play a scenario: at a prompt, by itself, or along a finding's witness."""
    from ruleslawyer.core.declarations import Setup
    from ruleslawyer.interpreter.pinning import pin
    from ruleslawyer.play.chance import Chance, tally
    from ruleslawyer.play.matches import Matches
    from ruleslawyer.play.script import positions_of
    from ruleslawyer.reports.play import game_json, print_ending, print_last_step, print_opening
    from ruleslawyer.reports.position import print_position
    from ruleslawyer.typecheck.load import load

    as_json, by_itself = output_format is options.TextOrJson.json, seed is not None or games is not None
    if games and witness:
        raise typer.BadParameter("It cannot be used with --games.", param_hint="--witness")
    if own_dice and by_itself:
        raise typer.BadParameter("It is for the prompt, not for --seed or --games.", param_hint="--own-dice")
    if as_json and not by_itself:
        raise typer.BadParameter("JSON is for a game that plays itself. Add --seed or --games.", param_hint="--format")
    if timeout is not None and not by_itself:
        raise typer.BadParameter("It is for a game that plays itself. Add --seed or --games.", param_hint="--timeout")
    shared.require_seconds(timeout)
    context.with_resource(clock.running(timeout))
    scenario = load(file, as_written=as_written, sources=tuple(sources or ()))
    pins = pin(scenario, options.parse_settings(settings), board_file)
    if games:
        with progress_line() as progress, clock.running(clock.seconds_left(), progress):
            counted = tally(Matches(scenario, pins), games, 1 if seed is None else seed, max_moves)
        _print_tally(counted, as_json)
        return
    chance, screen = Chance(seed), console()
    finding = _finding(scenario, witness, pins, max_states) if witness is not None else None
    if finding and finding.witness and finding.witness.example:
        script, varying = positions_of(scenario, finding.witness.example, pins, chance.random), []
    else:
        matches = Matches(scenario, pins, scenario.all(Setup))
        script, varying = [matches.draw(chance.random).start], matches.varying
    if as_json:
        end = chance.play_out(script[-1], max_moves)
        print_json(game_json(end, seed))
        raise typer.Exit(int(end.problem is not None))
    print_opening(script[0].world, varying, screen)
    if seed is None:
        from ruleslawyer.cli.prompt import Prompt

        Prompt(script, finding, chance, screen, most_moves=max_moves, own_dice=own_dice).run()
        return
    screen.print()
    for end in (position for part in (script, chance.play_on(script[-1], max_moves)) for position in part):
        print_last_step(end, screen)
    screen.print()
    print_position(end, screen, whole=True)
    print_ending(end, screen)
    raise typer.Exit(int(end.problem is not None))


def _print_tally(counted: "Tally", as_json: bool) -> None:
    from ruleslawyer.reports.play import print_tally, tally_json

    if as_json:
        print_json(tally_json(counted))
    else:
        print_tally(counted, console())


def _finding(scenario: "Scenario", wanted: str, pins: "Pins", max_states: int) -> Finding:
    """One that has a witness to step through."""
    from ruleslawyer.checks.run import CheckOptions, find
    from ruleslawyer.english import did_you_mean

    code, _, subject = (part.strip() for part in wanted.partition(":"))
    if code not in SEVERITIES or not subject:
        hint = "" if code in SEVERITIES else did_you_mean(code, SEVERITIES)
        message = f"`{wanted}` should be a finding's code and subject, such as two-results:across.{hint}"
        raise typer.BadParameter(message, param_hint="--witness")
    with progress_line() as progress, clock.running(clock.seconds_left(), progress):
        finding = find(scenario, code, subject, pins, CheckOptions(max_states=max_states))
    if finding is None:
        message = (
            f"These rules have no `{code}` finding about `{subject}`. "
            "Give the same --as-written, --set and --board as you gave to `check`."
        )
        raise Refusal.of_file(scenario.span.source.name, message)
    example = finding.witness and finding.witness.example
    if not example or (example.trace is None and not example.choices):
        message = f"This finding involves no setup and no play, so there is nothing to step through. {finding.message}"
        raise Refusal([Finding("input", subject, message, finding.span, witness=finding.witness)])
    return finding
