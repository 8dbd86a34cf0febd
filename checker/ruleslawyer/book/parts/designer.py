"""The report for the designer: what was proved and how far, what is open, the odds, and what no rule covers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ruleslawyer.book.document import Block, Grid, Heading, Item, Items, Paragraph, bullets
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.written import core_of
from ruleslawyer.book.marks import marked, strong, typed
from ruleslawyer.book.parts import reference
from ruleslawyer.book.parts.rules import Rules
from ruleslawyer.book.report import VERDICTS, with_code
from ruleslawyer.core.declarations import Outcome
from ruleslawyer.english import counted, listed
from ruleslawyer.explain.bounds import searched_text
from ruleslawyer.findings import Check, Finding, Refusal
from ruleslawyer.limits import GaveUp, OverLimit
from ruleslawyer.play.matches import Matches
from ruleslawyer.play.tally import Tally, tally
from ruleslawyer.prose.citations.resolve import TiedText

_FIRST_GAMES, _GAMES = 3, 500
_MOVES, _MOVES_IN_INCHES = 50_000, 6_000
_MOST_MOVES = 2_000
_MOST_NAMED = 8


def designers_report(rules: Rules, texts: Sequence[TiedText]) -> list[Block]:
    parts = {
        "What is open": list(_open(rules)),
        "What was checked": list(_checked(rules.edition.report.checks)),
        "Who wins, and how soon": list(_games(rules)),
        "Sentences that no rule covers": list(_uncovered(texts)),
    }
    blocks: list[Block] = []
    for number, (title, own) in enumerate(parts.items(), 1):
        blocks += [Heading(title, 2, f"{rules.edition.prefix}-report-{number}"), *own] if own else []
    return [*blocks, *reference.odds(rules)]


def _finding(finding: Finding) -> Item:
    place = marked(f"{typed(finding.file)}:{finding.line}", "code")
    return Item(f"{strong(f'{finding.severity.capitalize()}: {finding.code}.')} {with_code(finding.message)} ({place})")


def _open(rules: Rules) -> Iterator[Block]:
    report = rules.edition.report
    found = sorted(report.findings, key=lambda finding: ("error", "warning", "note").index(finding.severity))
    yield Items([_finding(each) for each in found]) if found else Paragraph("The check found nothing that is open.")
    if report.accepted:
        yield from (Paragraph("Rulings accept these as they are:"), Items([_finding(each) for each in report.accepted]))


def _checked(checks: Sequence[Check]) -> Iterator[Block]:
    subjects: dict[tuple[str, str], list[str]] = defaultdict(list)
    for check in sorted(checks, key=lambda check: list(VERDICTS).index(check.verdict)):
        subjects[check.verdict, check.code].append(typed(check.subject))
    rows = []
    for (verdict, code), own in subjects.items():
        more = [f"{len(own) - _MOST_NAMED} more"] * (len(own) > _MOST_NAMED)
        rows.append(
            ["Proved absent" if verdict == "proved" else VERDICTS[verdict], code, listed([*own[:_MOST_NAMED], *more])]
        )
    if rows:
        yield Paragraph("Each row is a fault that was looked for. Only a proof says that it cannot happen.")
        yield Grid(["Verdict", "Fault", "In"], rows)
    reach: dict[str, dict[str, None]] = defaultdict(dict)
    for check in checks:
        if check.searched and (told := searched_text(check.searched)):
            reach[told][check.code] = None
    if reach:
        yield Paragraph("How far the searches went:")
        yield bullets([f"For {listed(codes)}: {with_code(told)}" for told, codes in reach.items()])


def _sample(matches: Matches, is_in_inches: bool) -> Tally:
    """Fewer of long games. Moves are counted, not seconds, so that every machine prints the same."""
    first = tally(matches, _FIRST_GAMES, 1, _MOST_MOVES)
    games = (_MOVES_IN_INCHES if is_in_inches else _MOVES) * first.games // max(1, first.moves)
    return tally(matches, min(_GAMES, games), 1, _MOST_MOVES) if games > first.games else first


def _games(rules: Rules) -> Iterator[Block]:
    scenario, core = rules.edition.scenario, core_of(rules.edition.scenario)
    if not scenario.all(Outcome):
        return
    try:
        played = _sample(Matches(core, rules.edition.pins), bool(core.flow and core.flow.field))
    except (GaveUp, OverLimit, Refusal) as reason:
        yield Paragraph(f"No games could be played. {with_code(str(reason))}")
        return
    names = {"draw": "A draw", "none": "No result"}
    rows = [
        [names.get(key, f"{w.title(key)} wins"), *(w.percent(Fraction(figure)) for figure in share[1:])]
        for key, share in played.shares.items()
        if share.games or key in played.players
    ]
    yield Paragraph(
        f"This is a sample of {counted(played.games, 'game')}, with every legal move as likely as another. They lasted "
        f"{played.moves / played.games:,.1f} moves on average. Players who try to win will get other figures."
    )
    yield Grid(["Result", "Share", "95% interval, from", "To"], rows, [1, 2, 3])
    if played.unfinished:
        yield Paragraph(f"{counted(played.unfinished, 'game')} had not ended after {_MOST_MOVES:,} moves.")


def _uncovered(texts: Sequence[TiedText]) -> Iterator[Block]:
    ties = [tie for text in texts for tie in text.ties]
    cited = {sentence.span for tie in ties if tie.citation.reason is None for sentence in tie.sentences}
    reasons = {sentence.span: tie.citation.reason for tie in ties for sentence in tie.sentences if tie.citation.reason}
    every = {each.span: each for text in texts for each in text.index.document.sentences if not each.is_label}
    left = [each for span, each in every.items() if span not in cited]
    if every:
        yield Paragraph(f"Rules cite {len(every) - len(left):,} of the {counted(len(every), 'sentence')}.")
    if left:
        why = (f" Skipped: {typed(reasons[x.span])}" if x.span in reasons else "" for x in left)
        yield bullets(
            [
                f"{strong(f'{x.heading} {x.number}.')} “{typed(x.text.shown)}”{reason}"
                for x, reason in zip(left, why, strict=True)
            ]
        )
