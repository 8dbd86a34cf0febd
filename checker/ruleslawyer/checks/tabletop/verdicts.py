"""One part of the report, from all that the looks at play have learnt."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ruleslawyer.checks.context import GAME, Doubt, Part
from ruleslawyer.checks.queries import premise
from ruleslawyer.checks.tabletop.notes import Found, Notes
from ruleslawyer.checks.tabletop.questions import ENDINGS, PREMISE, questions_of
from ruleslawyer.core.declarations import Claim, Param, Watch
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import EnumType
from ruleslawyer.evidence import kinds as k
from ruleslawyer.evidence.example import Named
from ruleslawyer.explain.findings import explain
from ruleslawyer.explain.questions import TOO_LARGE, question_of
from ruleslawyer.findings import Check, Finding, Verdict
from ruleslawyer.interpreter.questions import Goal

_LEADS_NOWHERE = ("gap", "overlap", "invalid-value", "tie", "blocked-choice", "overloaded")


def with_play_concluded(scenario: Scenario, parts: Sequence[Part]) -> list[Part]:
    looks = [part for part in parts if part.play]
    if not looks:
        return list(parts)
    whole = _Verdicts(scenario, [part.play for part in looks if part.play]).added_to(looks[0])
    return [whole if part is looks[0] else part for part in parts if part is looks[0] or not part.play]


def _largest(sizes: Sequence[Named]) -> tuple[Named, ...]:
    def is_below(one: Named, other: Named) -> bool:
        return one != other and all(a <= b for (_, a), (_, b) in zip(one, other, strict=True))

    return tuple(each for each in sizes if not any(is_below(each, other) for other in sizes))


class _Verdicts:
    def __init__(self, scenario: Scenario, looks: Sequence[Notes]) -> None:
        self._scenario, self._looks, self._questions = scenario, looks, questions_of(scenario)
        self._seen = frozenset().union(*(look.seen for look in looks))
        self._proved = frozenset().union(*(look.proved for look in looks))
        sizes = max((look.sizes for look in looks), key=len)
        self._searched = k.Searched(_largest(sizes), sum(look.games for look in looks), scenario.chooses_points)
        self._findings: list[Finding] = []
        self._checks: list[Check] = []
        self._doubts: list[Doubt] = []

    def added_to(self, part: Part) -> Part:
        found = self._smallest()
        self._findings += [each.finding for each in found]
        self._checks += [Check(each.finding.code, each.finding.subject, "failed", "explore") for each in found]
        goals = [each.goal for each in found]
        faulty = {subject.partition(" ")[0] for kind, subject in goals if kind == "probe-fault"}
        for goal in self._questions.feared:
            if goal[1] not in faulty:
                for code, subject in self._still_feared(goal, goals):
                    self._record(code, subject, goal)
        for goal in self._questions.expected:
            if goal[1].removesuffix(PREMISE) not in faulty:
                self._judge_expected(goal)
        self._checks += self._possible_setups(goals)
        return replace(
            part,
            findings=tuple(self._findings),
            checks=tuple(self._checks),
            doubts=tuple(self._doubts),
            play_meets_fault=any(map(self._cuts_play_off, goals)),
        )

    def _possible_setups(self, found: Sequence[Goal]) -> list[Check]:
        """To complete a setup once proves that it can be, if the game has only one configuration."""
        needed = self._questions.needed
        if (
            needed.all(Param)
            or needed.open_readings
            or needed.board
            or ("blocked-setup", "*") not in self._questions.feared
        ):
            return []
        names = sorted(
            name for kind, name in self._seen if kind == "completes" and ("impossible-setup", name) not in found
        )
        return [Check("impossible-setup", name, "proved", "explore") for name in names]

    def _cuts_play_off(self, goal: Goal) -> bool:
        kind, subject = goal
        return kind in _LEADS_NOWHERE or (kind == "impossible-setup" and ("completes", subject) not in self._seen)

    def _smallest(self) -> list[Found]:
        """For each finding. A graver one about the same thing takes the place of a milder."""
        best: dict[tuple[str, str], Found] = {}
        for each in sorted((each for look in self._looks for each in look.found), key=lambda each: each.size):
            best.setdefault((each.finding.code, each.finding.subject), each)
        graver = {("blocked-setup", subject) for code, subject in best if code == "impossible-setup"}
        graver |= {("no-time-limit", GAME) for code, _ in best if code in ("endless", "stall")}
        return [each for key, each in best.items() if key not in graver]

    def _still_feared(self, goal: Goal, found: Sequence[Goal]) -> Iterator[tuple[str, str]]:
        """The codes and subjects of its checks, where there is no finding."""
        (kind, name), kinds, players = goal, {kind for kind, _ in found}, self._scenario.players
        if kind == "probe":
            probed = self._scenario.by_name[name]
            if goal not in found:
                yield (probed.code, probed.subject) if isinstance(probed, Watch) else ("false-claim", name)
        elif kind == "stall" and isinstance(players, EnumType):
            yield from ((kind, player) for player in players.members if (kind, player) not in found)
        elif kind == "no-time-limit" and kinds & {"endless", "stall"}:
            return
        elif kind not in kinds and kind != "probe-fault":
            yield kind, GAME

    def _judge_expected(self, goal: Goal) -> None:
        name = goal[1].removesuffix(PREMISE)
        probed = self._scenario.by_name.get(name) if goal[0] == "probe" else None
        code: str
        evidence: k.Evidence
        if isinstance(probed, Watch):
            code, name, evidence = probed.code, probed.subject, k.CannotWin(probed.subject)
        elif isinstance(probed, Claim) and name != goal[1] and (condition := premise(probed.test)):
            code, evidence = "vacuous-claim", k.VacuousClaim(name, condition.span)
        else:
            code, evidence = (
                ("false-claim", k.ImpossibleClaim(name)) if probed else ("unreachable", k.NeverHappens(name))
            )
        verdict, engine = self._absence(goal)
        if goal in self._seen:
            self._checks.append(Check(code, name, "proved", "explore"))
        elif verdict == "proved":
            self._findings.append(explain(evidence, self._scenario))
            self._checks.append(Check(code, name, "failed", engine))
        elif self._record(code, name, goal) != "inconclusive" and code in ("unreachable", "false-claim"):
            self._findings.append(explain(k.NeverSeen(name, self._searched), self._scenario))

    def _record(self, code: str, subject: str, goal: Goal) -> Verdict:
        verdict, engine = self._absence(goal)
        self._checks.append(
            Check(code, subject, verdict, engine, searched=self._searched if verdict == "bounded" else None)
        )
        if verdict == "inconclusive":
            reason = next((look.obstacle for look in self._looks if look.obstacle), TOO_LARGE)
            self._doubts.append(
                Doubt(GAME if goal[0] in ENDINGS else subject, question_of(code, subject), reason, code)
            )
        return verdict

    def _absence(self, goal: Goal) -> tuple[Verdict, str]:
        """How sure it is that no game shows the goal, and what says so."""
        looks, flow = self._looks, self._scenario.flow
        if goal in self._questions.impossible:
            return "proved", "static"
        if goal in self._proved:
            return "proved", "z3"
        is_open = goal[0] == "undecided" and any(look.left_an_order_open for look in looks)
        if any(look.is_whole for look in looks) and not is_open:
            return "sampled" if looks[0].is_sampled else "proved", "explore"
        has_looked = self._searched.sizes or self._searched.games
        is_bounded = flow and flow.pieces and has_looked and not any(look.is_out_of_time for look in looks)
        return "bounded" if is_bounded else "inconclusive", "explore"
