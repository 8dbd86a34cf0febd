"""Claims that read no state, and the findings of all claims."""

from collections.abc import Iterator
from dataclasses import replace

from ruleslawyer.checks.context import CheckContext
from ruleslawyer.checks.faults import check_faults
from ruleslawyer.checks.queries import premise, telling_case, value_query
from ruleslawyer.checks.reasons import reasons
from ruleslawyer.checks.sweep import Sweep
from ruleslawyer.core.declarations import Claim
from ruleslawyer.core.expressions import Expr
from ruleslawyer.core.reads import Reads, reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.faults import Fault
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.interpreter.replay import completed_choices, replay_play, shows
from ruleslawyer.interpreter.witness import witness_of
from ruleslawyer.interpreter.wording import wording_text


def check_claim(context: CheckContext, claim: Claim) -> None:
    needed, query = reads(context.scenario, claim), value_query(context.scenario, claim)
    if check_faults(context, needed, query):
        return
    telling = replace(query, value=telling_case(claim))

    def counterexamples(world: Configuration) -> Iterator[Finding]:
        if case := context.engine.satisfy(world, telling):
            yield broken_claim(claim, telling, case)

    if claim.kind == "possible":
        _expect_case(context, needed, telling, impossible_claim(claim, context.scenario), holds_question(claim))
    else:
        sweep = Sweep(context, needed)
        found = sweep.findings(counterexamples)
        context.conclude("false-claim", claim.name, holds_question(claim), found, sweep.confidence)
    if condition := premise(claim.test):
        finding = vacuous_claim(claim, condition)
        _expect_case(context, needed, replace(query, value=condition), finding, applies_question(claim))


def _expect_case(context: CheckContext, needed: Reads, query: Query, otherwise: Finding, question: str) -> None:
    sweep = Sweep(context, needed)
    if sweep.first(lambda world: shows(query, context.engine.satisfy(world, query))):
        context.case_found(otherwise.code, otherwise.subject, sweep.confidence.engine)
    else:
        context.no_case_found(otherwise, question, sweep.confidence)


def holds_question(claim: Claim) -> str:
    return f"`{claim.name}` {'can come about' if claim.kind == 'possible' else 'holds'}"


def applies_question(claim: Claim) -> str:
    return f"`{claim.name}` ever applies"


def broken_claim(claim: Claim, telling: Query, case: Case) -> Finding:
    shows(telling, case)
    choices = completed_choices(case.world, telling.setups, case.choices)
    state = () if case.trace is None else replay_play(case.world, telling.setups, choices, case.trace).end
    assert not isinstance(state, Fault)
    frame = case.world.frame(claim.name, dict(zip(claim.parameters, case.arguments, strict=True)), choices, state)
    message = {
        "always": f"`{claim.name}` does not always hold.",
        "never": f"`{claim.name}` should never happen, but it can.",
        "example": f"The worked example `{claim.name}` is wrong.",
    }[claim.kind]
    message += _quoted(claim, case.world)
    if case.trace:
        message += f" The move `{case.trace[-1].move}` breaks it."
    return Finding(
        "false-claim",
        claim.name,
        message,
        claim.span,
        witness=witness_of(case, telling.setups, claim.parameters, ending=reasons(claim.test, frame)),
        mend="Change the rule that allows this case or, if the case is fine, correct the claim.",
    )


def _quoted(claim: Claim, world: Configuration) -> str:
    words = wording_text(claim.notes.wording, world)
    return f' It says: "{words}"' if words else ""


def impossible_claim(claim: Claim, scenario: Scenario) -> Finding:
    message = (
        f"`{claim.name}` should be possible, but no case brings it about.{_quoted(claim, Configuration(scenario))}"
    )
    mend = "Look for the rule that stands in its way or, if it was never meant to happen, make this a `never` claim."
    return Finding("false-claim", claim.name, message, claim.span, mend=mend)


def vacuous_claim(claim: Claim, condition: Expr) -> Finding:
    message = f"`{claim.name}` says nothing, because the condition before `implies` is never true."
    mend = "Correct the condition, or take the claim out."
    return Finding("vacuous-claim", claim.name, message, condition.span, "this is never true", mend=mend)
