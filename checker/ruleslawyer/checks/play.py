"""Everything that is asked of play: its faults, its ends, what can happen in it, and the claims about it."""

from collections.abc import Iterator, Sequence
from dataclasses import field, replace

from ruleslawyer import clock
from ruleslawyer.checks.claims import broken_claim
from ruleslawyer.checks.context import FAULT_CODES, GAME, CheckContext, Confidence
from ruleslawyer.checks.play_findings import confirm_happens, play_finding
from ruleslawyer.checks.queries import premise, telling_case
from ruleslawyer.checks.surveying import Knowledge, learn
from ruleslawyer.checks.sweep import MOST_DOUBTS, Key, Sweep, with_place
from ruleslawyer.core.declarations import Claim, Move, Outcome, Setup
from ruleslawyer.core.reads import play_reads
from ruleslawyer.core.types import EnumType
from ruleslawyer.evidence.kinds import ImpossibleClaim, NeverHappens, VacuousClaim
from ruleslawyer.explain.claims import applies_question, holds_question
from ruleslawyer.explain.faults import fault_finding
from ruleslawyer.explain.findings import explain
from ruleslawyer.explain.questions import question_of
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.questions import Case, Goal, Query
from ruleslawyer.interpreter.replay import replay_query, shows
from ruleslawyer.nodes import mutable
from ruleslawyer.search.space import players_of
from ruleslawyer.values.faults import DoesNotReplay

_PREMISE = "?"
"""Ends the key of the probe for a claim's premise. No name holds it."""


def check_play(context: CheckContext, claims: Sequence[Claim], *, claims_only: bool = False) -> None:
    """With `claims_only`, the game itself is left to another task."""
    context.involves_play = True
    _PlayCheck(context, claims, claims_only).run()


@mutable
class _PlayCheck:
    context: CheckContext
    claims: Sequence[Claim]
    claims_only: bool
    setups: Sequence[Setup] = ()
    probes: dict[str, Query] = field(default_factory=dict)
    feared: list[Goal] = field(default_factory=list)
    """Goals of which one case is a fault."""
    expected: dict[Goal, tuple[Finding, str]] = field(default_factory=dict)
    """Goals that should be met somewhere, with the finding and the question for where they are not."""
    met: dict[Goal, str] = field(default_factory=dict)
    engines: dict[Goal, str] = field(default_factory=dict)
    doubts: dict[Goal, str] = field(default_factory=dict)
    faulty_claims: set[str] = field(default_factory=set)

    def run(self) -> None:
        needed = play_reads(self.context.scenario, self.claims)
        self.setups = needed.setups
        if not self.claims_only:
            self._ask_about_the_game()
        for claim in self.claims:
            self._ask_about(claim)
        sweep, hard_worlds = Sweep(self.context, needed, leave_open=False), 0
        for world, knowledge in sweep.answers(self._learn):
            # What was found is worth replaying, even if the time has run out.
            with clock.running(None):
                sweep.record(world, self._findings(knowledge))
                hard_worlds += self._take_stock(world, knowledge)
            if hard_worlds == MOST_DOUBTS:
                break
        hits, confidence = sweep.hits, sweep.confidence
        if hard_worlds == MOST_DOUBTS:
            confidence = confidence._replace(doubt=next(iter(self.doubts.values())))
        if any(code in ("endless", "stall") for code, _ in hits):
            hits.pop(("no-time-limit", GAME), None)
            self.feared.remove(("no-time-limit", "*"))
        for key, each in hits.items():
            if not (key[0] == "false-claim" and key[1] in self.faulty_claims):
                finding = sweep.summed_up(each, lambda world: self._findings(self._learn(world)))
                self.context.report([finding], self.met[key])
        if sweep.tried or confidence.doubt:
            self._record_the_rest(hits, confidence, sweep.tried)

    def _ask_about_the_game(self) -> None:
        scenario = self.context.scenario
        kinds = list(FAULT_CODES)
        if scenario.rules_can_clash:
            kinds.append("undecided")
        if scenario.all(Outcome):
            kinds += "no-result", "two-results", "endless", "stall", "no-time-limit"
        self.feared += [(kind, "*") for kind in kinds]
        for each in scenario.declarations:
            if isinstance(each, Move | Outcome):
                self.expected["happens", each.name] = (
                    explain(NeverHappens(each.name), scenario),
                    f"`{each.name}` can happen",
                )

    def _ask_about(self, claim: Claim) -> None:
        query = Query(claim.name, claim.parameters, claim.given, telling_case(claim), tuple(self.setups))
        self.probes[claim.name] = query
        if claim.kind == "possible":
            self.expected["probe", claim.name] = (
                explain(ImpossibleClaim(claim.name), self.context.scenario),
                holds_question(claim),
            )
        else:
            self.feared.append(("probe", claim.name))
        if condition := premise(claim.test):
            key = claim.name + _PREMISE
            self.probes[key] = replace(query, value=condition)
            finding = explain(VacuousClaim(claim.name, condition.span), self.context.scenario)
            self.expected["probe", key] = finding, applies_question(claim)
        if ("probe-fault", "*") not in self.feared:
            self.feared.append(("probe-fault", "*"))

    @property
    def _wanted(self) -> list[Goal]:
        return [*self.feared, *(goal for goal in self.expected if goal not in self.met)]

    def _learn(self, world: Configuration) -> Knowledge:
        return learn(world, self.setups, self.probes, self._wanted, self.context.options)

    def _findings(self, knowledge: Knowledge) -> Iterator[Finding]:
        for goal, case in knowledge.found.items():
            is_feared = goal in self.feared or (goal[0], "*") in self.feared
            if is_feared and (finding := self._finding(goal, case, knowledge)):
                self.met.setdefault((finding.code, finding.subject), knowledge.engine(goal) or "")
                yield finding

    def _finding(self, goal: Goal, case: Case, knowledge: Knowledge) -> Finding | None:
        kind, subject = goal
        if kind == "probe":
            return broken_claim(self.context.scenario.get(Claim, subject), self.probes[subject], case)
        if kind != "probe-fault":
            self.context.play_meets_fault |= kind in FAULT_CODES
            return play_finding(goal, case, self.setups, knowledge.loop(goal))
        key, code, blamed = subject.split(" ")
        if key.endswith(_PREMISE):
            # The claim itself meets this fault too, unless an earlier element of `all` has already broken it.
            return None
        fault = next((f for f in replay_query(self.probes[key], case).faults if f.key == (code, blamed)), None)
        if fault is None:
            raise DoesNotReplay(f"`{key}` meets no fault in the case that was proposed.")
        self.faulty_claims.add(key)
        return fault_finding(fault, case, self.setups, self.probes[key].parameters)

    def _take_stock(self, world: Configuration, knowledge: Knowledge) -> bool:
        """Says whether this world left something open."""
        found, is_open = knowledge.found, False
        for goal in self._wanted:
            engine = knowledge.engine(goal)
            if goal in self.expected and goal in found:
                if goal[0] == "probe":
                    shows(self.probes[goal[1]], found[goal])
                else:
                    confirm_happens(goal[1], found[goal], self.setups)
                self.met[goal] = engine or ""
            elif engine is None:
                self.doubts.setdefault(goal, with_place(knowledge.shortfall, world))
                is_open = True
            elif self.engines.get(goal) != "z3":
                self.engines[goal] = engine
        return is_open

    def _record_the_rest(
        self, hits: dict[Key, list[tuple[Configuration, Finding]]], overall: Confidence, tried: Sequence[Configuration]
    ) -> None:
        context = self.context

        def confidence(*goals: Goal) -> Confidence:
            doubt = next((self.doubts[goal] for goal in goals if goal in self.doubts), overall.doubt)
            return Confidence(self.engines.get(goals[0], overall.engine), doubt, overall.is_sampled)

        for goal in self.feared:
            kind, subject = goal
            if kind == "probe":
                if subject not in self.faulty_claims and ("false-claim", subject) not in hits:
                    question = holds_question(context.scenario.get(Claim, subject))
                    context.none_found("false-claim", subject, question, confidence(goal, ("probe-fault", "*")))
            elif kind == "stall" and goal not in self.doubts and not overall.doubt:
                for player in _players(tried):
                    if (kind, player) not in hits:
                        context.none_found(kind, player, question_of(kind, GAME), confidence(goal))
            elif kind != "probe-fault" and not any(code == kind for code, _ in hits):
                context.none_found(kind, GAME, question_of(kind, GAME), confidence(goal))
        for goal, (finding, question) in self.expected.items():
            if finding.subject in self.faulty_claims:
                continue
            if goal in self.met:
                context.case_found(finding.code, finding.subject, self.met[goal])
            else:
                context.no_case_found(finding, question, confidence(goal))


def _players(worlds: Sequence[Configuration]) -> list[str]:
    players = worlds[0].scenario.players
    if players is None or isinstance(players, EnumType):
        return list(players.members) if players else []
    return [str(player) for player in sorted({player for world in worlds for player in players_of(world)})]
