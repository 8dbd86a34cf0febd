"""The sentences that give points."""

import re
from collections.abc import Sequence

from ruleslawyer.prose.document import Sentence
from ruleslawyer.prose.draft.conditions import Conditions
from ruleslawyer.prose.draft.names import telling_words
from ruleslawyer.prose.draft.stage import N, Stage
from ruleslawyer.prose.numbers import value_of

_POINTS = rf"(?P<n>{N}) ?(?:victory |additional |extra )?(?:points?|vps?)\b"
_GIVES_POINTS = re.compile(rf"(?:\b(?:scores?|gains?|earns?|worth|receives?|gets?|loses?)\b.*|^){_POINTS}")
_FOR_THE_MOST = re.compile(rf"\bwith (?:the most|more) (?P<things>.+?) (?:scores|gains|earns|gets) {_POINTS}")
_SOURCES = (
    _FOR_THE_MOST,
    re.compile(
        rf"(?:^|\b(?:scores?|gains?|earns?|receives?|gets?) ){_POINTS} (?:for (?:each|every)|per) (?P<things>.+)"
    ),
    re.compile(rf"\b(?:each|every) (?P<things>(?!round|turn).+?) (?:is worth|scores|earns) {_POINTS}"),
)
_EACH_ROUND = re.compile(r"\bend of (?:each|every) (?:game )?(?:round|turn)")
_WHOSE = re.compile(r"\b(?:they|that|which|it|you)\b.*")
_TIE = re.compile(r"\b(?:ties?|tied|equal)\b")
_HIGHEST_SCORE = 50


def read_scoring(sentences: Sequence[Sentence], stage: Stage, conditions: Conditions) -> None:
    """All the sources of points or none, since a score that lacks some would find faults that the text has not."""
    scoring = [s for s in sentences if _GIVES_POINTS.search(stage.plain(s)) and not re.search(r"\bwin", s.text.plain)]
    sources = []
    for sentence, plain in ((s, part) for s in scoring for part in _parts(stage.plain(s))):
        match = next((match for form in _SOURCES if (match := form.search(plain))), None)
        if match and match.re is _FOR_THE_MOST and not _EACH_ROUND.search(plain):
            return
        is_plain = len(
            re.findall(rf"{_POINTS}|\bworth {N}(?! ?(?:[a-z]+ )?(?:point|vp))", plain)
        ) == 1 and not re.search(r"\b(?:if|unless|maximum|up to)\b", plain)
        if not match or not is_plain or stage.side_in(plain[: match.start()]):
            return
        if not (measure := conditions.counted(match["things"], match["things"], "p")):
            return
        sources.append((sentence, match, measure))
    terms, rounds, scorers = [], [], {}
    for sentence, match, measure in sources:
        worth, noun = int(value_of(match["n"])), " ".join(telling_words(_WHOSE.sub("", match["things"]))[:2])
        gain = measure.count if worth == 1 else f"{worth} * {measure.count}"
        if match.re is _FOR_THE_MOST:
            rounds.append((sentence, noun, str(worth), worth))
            is_told = any(_TIE.search(s.text.plain) for s in sentences if s.heading == sentence.heading)
            scorers[sentence] = _leader(measure.count, is_told)
        elif _EACH_ROUND.search(sentence.text.plain) and "removed" not in gain and "secured" not in gain:
            rounds.append((sentence, noun, gain, worth * (measure.most or _HIGHEST_SCORE)))
        else:
            terms.append(f"{stage.name(f'score {noun}', sentence)}(p)")
            stage.declare([f"def {terms[-1].replace('(p)', '(p: Player)')} = {gain}"], sentence)
    most = sum(each[-1] for each in rounds) * stage.rounds if stage.rounds else _HIGHEST_SCORE
    if rounds:
        doubt = [] if stage.rounds else [f"# Assumed: no score goes above {most}."]
        stage.declare([*doubt, f"state points[Player]: 0..{most} = 0"], rounds[0][0])
    for sentence, noun, gain, _ in rounds:
        step = f"points[p] += {gain}" if stage.rounds else f"points[p] = min({most}, points[p] + {gain})"
        head = f"rule {stage.name(f'score {noun}', sentence)} after round:"
        stage.declare([head, *scorers.get(sentence, ["    for p in Player:"]), f"        {step}"], sentence)
    if terms:
        stage.declare([f"def score(p: Player) = {' + '.join(['points[p]'] * bool(rounds) + terms)}"], scoring[-1])
    conditions.score = "score({})" if terms else "points[{}]" if rounds else None


def _parts(plain: str) -> list[str]:
    """One for each source, with the word that "and each sack is worth 1" leaves out."""
    parts = re.split(rf",? and (?=(?:each|every) .* (?:is worth|scores|earns) |{N} (?:[a-z]+ )*?(?:for|per) )", plain)
    return [re.sub(rf"(?:^|(?<=worth )){N}(?=\W*$| for | per )", r"\g<0> points", part) for part in parts]


def _leader(count: str, has_a_tie_rule: bool) -> list[str]:
    """Lines under which `p` is the side with the most."""
    doubt = ["    # TODO: The text speaks of a tie. Until that is put in, nobody scores for one."] * has_a_tie_rule
    return [*doubt, f"    let p = most({count} for p in Player){' ties none' * has_a_tie_rule}", "    if p != none:"]
