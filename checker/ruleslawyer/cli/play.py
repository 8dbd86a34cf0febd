"""The `play` command."""

from pathlib import Path
from typing import Annotated

import typer

from ruleslawyer import clock, limits
from ruleslawyer.cli import options
from ruleslawyer.cli.console import console, print_json, progress_line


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
    from ruleslawyer.reports.play import (
        game_json,
        print_ending,
        print_opening,
        print_steps,
        print_tally,
        tally_json,
    )
    from ruleslawyer.reports.position import print_position
    from ruleslawyer.service import play as service
    from ruleslawyer.service.loading import load, worded
    from ruleslawyer.service.workspace import Workspace

    as_json, by_itself = output_format is options.TextOrJson.json, seed is not None or games is not None
    if games and witness:
        raise typer.BadParameter("It cannot be used with --games.", param_hint="--witness")
    if own_dice and by_itself:
        raise typer.BadParameter("It is for the prompt, not for --seed or --games.", param_hint="--own-dice")
    if as_json and not by_itself:
        raise typer.BadParameter("JSON is for a game that plays itself. Add --seed or --games.", param_hint="--format")
    if timeout is not None and not by_itself:
        raise typer.BadParameter("It is for a game that plays itself. Add --seed or --games.", param_hint="--timeout")
    workspace = Workspace.of(
        as_written=as_written, values=options.parse_settings(settings), board=board_file, sources=sources,
        max_states=max_states, timeout=timeout,
    )  # fmt: skip
    context.with_resource(clock.running(timeout))
    loaded, screen = load(workspace, file), console()
    if games:
        with progress_line() as progress:
            counted = service.play_many(loaded, games, 1 if seed is None else seed, max_moves, progress)
        if as_json:
            print_json(tally_json(counted))
        else:
            print_tally(counted, screen)
        raise typer.Exit(counted.status)
    with progress_line() as progress:
        finding = None if witness is None else service.witnessed(workspace, loaded, witness, progress)
    opening = service.opening(worded(workspace, loaded), seed, finding)
    script, chance = opening.script, opening.chance
    if as_json:
        end = chance.play_out(script[-1], max_moves)
        print_json(game_json(end, seed))
        raise typer.Exit(int(end.problem is not None))
    print_opening(script[0].world, opening.varying, screen)
    if seed is None:
        from ruleslawyer.cli.prompt import Prompt

        Prompt(script, finding, chance, screen, most_moves=max_moves, own_dice=own_dice).run()
        return
    screen.print()
    end = script[-1]
    try:
        for end in chance.play_on(script[-1], max_moves):  # noqa: B007  (The last is told even if time runs out.)
            pass
    finally:
        print_steps(None, end, screen)
    screen.print()
    print_position(end, screen, whole=True)
    print_ending(end, screen)
    raise typer.Exit(int(end.problem is not None))
