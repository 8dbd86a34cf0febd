"""Claims that read no state."""

from collections.abc import Iterator
from dataclasses import replace

from ruleslawyer.checks.context import CheckContext
from ruleslawyer.checks.faults import check_faults
from ruleslawyer.checks.queries import premise, telling_case, value_query
from ruleslawyer.checks.sweep import Sweep
from ruleslawyer.core.declarations import Claim
from ruleslawyer.core.reads import Reads, reads
from ruleslawyer.evidence.kinds import BrokenClaim, ImpossibleClaim, VacuousClaim
from ruleslawyer.explain.claims import applies_question, holds_question
from ruleslawyer.explain.findings import explain
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.cases import example_of
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.interpreter.replay import shows


def check_claim(context: CheckContext, claim: Claim) -> None:
    needed, query = reads(context.scenario, claim), value_query(context.scenario, claim)
    if check_faults(context, needed, query):
        return
    telling = replace(query, value=telling_case(claim))

    def counterexamples(world: Configuration) -> Iterator[Finding]:
        if case := context.engine.satisfy(world, telling):
            yield broken_claim(claim, telling, case)

    if claim.kind == "possible":
        finding = explain(ImpossibleClaim(claim.name), context.scenario)
        _expect_case(context, needed, telling, finding, holds_question(claim))
    else:
        sweep = Sweep(context, needed)
        found = sweep.findings(counterexamples)
        context.conclude("false-claim", claim.name, holds_question(claim), found, sweep.confidence)
    if condition := premise(claim.test):
        finding = explain(VacuousClaim(claim.name, condition.span), context.scenario)
        _expect_case(context, needed, replace(query, value=condition), finding, applies_question(claim))


def _expect_case(context: CheckContext, needed: Reads, query: Query, otherwise: Finding, question: str) -> None:
    sweep = Sweep(context, needed)
    if sweep.first(lambda world: shows(query, context.engine.satisfy(world, query))):
        context.case_found(otherwise.code, otherwise.subject, sweep.confidence.engine)
    else:
        context.no_case_found(otherwise, question, sweep.confidence)


def broken_claim(claim: Claim, telling: Query, case: Case) -> Finding:
    shows(telling, case)
    return explain(BrokenClaim(example_of(case, telling.setups, claim.parameters), claim.name), case.world.scenario)
