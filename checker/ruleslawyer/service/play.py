"""Playing a scenario: from its start, from a finding's witness, or many times over."""

from ruleslawyer import clock
from ruleslawyer.checks.probes import probed_in_play
from ruleslawyer.core.declarations import Setup
from ruleslawyer.english import did_you_mean
from ruleslawyer.findings import SEVERITIES, Finding, Refusal
from ruleslawyer.nodes import record
from ruleslawyer.play.chance import Chance
from ruleslawyer.play.matches import Matches
from ruleslawyer.play.position import Position
from ruleslawyer.play.script import positions_of
from ruleslawyer.play.tally import Tally, tally
from ruleslawyer.service.loading import Loaded
from ruleslawyer.service.misuse import Misuse
from ruleslawyer.service.workspace import Progress, Workspace


@record
class Opening:
    script: list[Position]
    """The first position, then the steps of the witness, if there is one."""
    varying: list[str]
    """The params and readings that chance picked."""
    chance: Chance


def opening(loaded: Loaded, seed: int | None = None, finding: Finding | None = None) -> Opening:
    chance = Chance(seed)
    if finding and finding.witness and (example := finding.witness.example):
        return Opening(positions_of(loaded.scenario, example, loaded.pins, chance.random), [], chance)
    matches = Matches(*loaded, loaded.scenario.all(Setup))
    return Opening([matches.draw(chance.random).start], matches.varying, chance)


def play_many(loaded: Loaded, games: int, seed: int, max_moves: int, progress: Progress = None) -> Tally:
    with clock.running(clock.seconds_left(), progress):
        return tally(Matches(*loaded, probed_in_play(loaded.scenario)), games, seed, max_moves)


def witnessed(workspace: Workspace, loaded: Loaded, wanted: str, progress: Progress = None) -> Finding:
    """The finding `CODE:SUBJECT`, if it has a witness to step through. Raises `Refusal` or `Misuse`."""
    from ruleslawyer.checks.run import CheckOptions, find

    code, _, subject = (part.strip() for part in wanted.partition(":"))
    if code not in SEVERITIES or not subject:
        hint = "" if code in SEVERITIES else did_you_mean(code, SEVERITIES)
        message = f"`{wanted}` should be a finding's code and subject, such as two-results:across.{hint}"
        raise Misuse(message, "--witness")
    scenario, options = loaded.scenario, CheckOptions(max_states=workspace.settings.max_states)
    with clock.running(clock.seconds_left(), progress):
        finding = find(scenario, code, subject, loaded.pins, options)
    if finding is None:
        message = (
            f"These rules have no `{code}` finding about `{subject}`. "
            "Give the same --as-written, --set and --board as you gave to `check`."
        )
        raise Refusal.of_file(loaded.file, message)
    example = finding.witness and finding.witness.example
    if not example or (example.trace is None and not example.choices):
        message = f"This finding involves no setup and no play, so there is nothing to step through. {finding.message}"
        raise Refusal([Finding("input", subject, message, finding.span, witness=finding.witness)])
    return finding
