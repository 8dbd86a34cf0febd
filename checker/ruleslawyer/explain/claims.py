"""The findings of claims and assumptions."""

from ruleslawyer.core.declarations import Claim, Move, written_name
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.evidence import kinds as k
from ruleslawyer.explain.reasons import reasons
from ruleslawyer.explain.witness import frame_after, witness_for
from ruleslawyer.findings import Finding, Label
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.wording import wording_text


def holds_question(claim: Claim) -> str:
    return f"`{claim.name}` {'can come about' if claim.kind == 'possible' else 'holds'}"


def applies_question(claim: Claim) -> str:
    return f"`{claim.name}` ever applies"


def broken(evidence: k.BrokenClaim, scenario: Scenario) -> Finding:
    claim, example = scenario.get(Claim, evidence.claim), evidence.example
    frame = frame_after(example, scenario, claim.name, claim.parameters)
    message = {
        "always": f"`{claim.name}` does not always hold.",
        "never": f"`{claim.name}` should never happen, but it can.",
        "example": f"The worked example `{claim.name}` is wrong.",
    }[claim.kind]
    message += _quoted(claim, frame.world)
    written = next((each for each in scenario.written if each.name == claim.name), claim)
    witness = witness_for(example, scenario, claim.parameters, ending=reasons(claim.test, frame, written))
    moves = {written_name(each.name) for each in scenario.all(Move) if each.role in ("written", "rule")}
    if witness.trace and (last := witness.trace[-1].move) in moves:
        message += f" The move `{last}` breaks it."
    return Finding(
        "false-claim",
        claim.name,
        message,
        claim.span,
        witness=witness,
        mend="Change the rule that allows this case or, if the case is fine, correct the claim.",
    )


def _quoted(claim: Claim, world: Configuration) -> str:
    words = wording_text(claim.notes.wording, world)
    return f' It says: "{words}"' if words else ""


def impossible(evidence: k.ImpossibleClaim, scenario: Scenario) -> Finding:
    claim = scenario.get(Claim, evidence.claim)
    message = (
        f"`{claim.name}` should be possible, but no case brings it about.{_quoted(claim, Configuration(scenario))}"
    )
    mend = "Look for the rule that stands in its way or, if it was never meant to happen, make this a `never` claim."
    return Finding("false-claim", claim.name, message, claim.span, mend=mend)


def vacuous(evidence: k.VacuousClaim, scenario: Scenario) -> Finding:
    message = f"`{evidence.claim}` says nothing, because the condition before `implies` is never true."
    mend = "Correct the condition, or take the claim out."
    return Finding("vacuous-claim", evidence.claim, message, evidence.premise, "this is never true", mend=mend)


def vacuous_assumption(evidence: k.VacuousAssumption, scenario: Scenario) -> Finding:
    return Finding(
        "vacuous-claim",
        evidence.assumption,
        f"`{evidence.assumption}` leaves nothing to check: no value of a param and no board fits it.",
        scenario.by_name[evidence.assumption].span,
        "this is never true",
        tuple(Label(scenario.by_name[name].span, "given this") for name in evidence.earlier),
        mend="Loosen the assumption, or widen the params or add a board so that something fits it.",
    )
