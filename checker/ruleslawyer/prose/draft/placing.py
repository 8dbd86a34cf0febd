"""The things that a text puts on the table: which of them are carried, and where they may be put."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ruleslawyer.prose.document import Sentence
from ruleslawyer.prose.draft.stage import INCHES, SIDES, N, Stage, amount_in, singular
from ruleslawyer.prose.numbers import NUMBER, figure, value_of

_WORDS = (
    r"(?P<words>(?:(?!(?:in|on|at|of|to|and|within|along|across|around|face|anywhere|near|inside|onto|are|is|so|evenly"
    r"|randomly|more|each|between|lies?)\b)[a-z]+\b ?){1,3})"
)
_PLACES = (
    re.compile(
        r"\b(?:places?|placing|puts?|scatter|sets?(?: up| out)?|hides?|position|there (?:are|is)|holds?|contains?) "
        rf"(?:the |a total of )?(?P<n>{N}|an?(?: single)?) {_WORDS}"
    ),
    re.compile(rf"^(?P<n>{N}|an?(?: single)?) {_WORDS}(?:(?:are|is) (?:placed|put|set|scattered|hidden)|lies?)\b"),
)
_GENERAL = re.compile(r" (?:counter|token|marker)$")
_CARRIED = (
    r"\b(?:carr(?:y|ies|ied|ying)|picks? up)(?: [a-z]+){{0,3}} {0}|\b{0}\w*(?: [a-z]+){{0,5}} (?:picked up|carried"
    r"|(?:pick|carry) (?:it|one|them))"
)
_FALLS = re.compile(r"\b(?:out of action|removed|killed|slain|falls|dies|defeated|casualty|knocked)\b")
_IN_THE_MIDDLE = re.compile(r"\b(?:in|on|at) the (?:exact |very )?(?:middle|cent(?:re|er)|central)\b(?! ?line)")
_MEASURE = re.compile(
    rf"(?P<how>at least|more than|over|no closer than|(?:not|no \w+|cannot)(?: be)?(?: placed)? within|within|up to)? ?"
    rf"(?P<n>{INCHES}|{NUMBER} (?:tiles|squares|hexes|spaces)) (?:away )?"
    r"(?P<what>apart|(?:from|of|to) (?:(?!and\b|or\b)[a-z']+\b ?){1,4})"
)
_THE_SAME = r"^(?:they|these|(?:each|every|no|the) (?:must|one|marker|token|counter)s?|markers|tokens|counters)\b"
_MOST_PIECES = 20


def read_pieces(sentences: Sequence[Sentence], stage: Stage) -> None:
    for sentence in sentences:
        plain = sentence.text.plain
        for match in (match for pattern in _PLACES for match in pattern.finditer(plain)):
            noun = _GENERAL.sub("", singular(match["words"].strip())).rpartition(" ")[2]
            count = 1 if match["n"].startswith("a") else int(value_of(match["n"]))
            if is_each := re.search(rf"\beach {SIDES}", plain[: match.start()]):
                count *= len(stage.sides)
            if len(noun) > 2 and not re.match(stage.models, noun) and stage.counts.get(noun, 0) < count <= _MOST_PIECES:
                stage.counts[noun], stage.placed_by[noun] = count, sentence
                stage.shares[noun] = len(stage.sides) if is_each else 1
    text = " ".join(sentence.text.plain for sentence in sentences)
    if load := next((noun for noun in stage.counts if re.search(_CARRIED.format(noun), text)), None):
        stage.loads[load] = stage.kinds[load] = stage.name(load, "kind", kind=True)
    for sentence in sentences if stage.loads else ():
        if re.search(r"\b(?:drop|leave|left where)", sentence.text.plain) and _FALLS.search(sentence.text.plain):
            stage.declare(["rule drop_loads(m: Model) before remove:", "    move Token in m to m.place"], sentence)
            break


def declare_pieces(sentences: Sequence[Sentence], stage: Stage) -> None:
    """Those that a rule reads, and those whose placing has rules of its own."""
    for noun in dict.fromkeys([*stage.kinds, *stage.counts]):
        sentence = stage.placed_by.get(noun)
        at = sentences.index(sentence) if sentence else 0
        near = [s for s in sentences[at : at + 3] if sentence and s.heading == sentence.heading]
        about = [s for s in near if s is sentence or re.search(rf"\b{noun}|{_THE_SAME}", s.text.plain)]
        kind = stage.kinds.get(noun) or stage.name(noun, "kind", kind=True)
        demands = {
            test: s for s in about if not _of_models(s, sentence, stage) for test in _demands(s.text.plain, kind, stage)
        }
        if noun not in stage.kinds and not demands:
            continue
        count, shares = stage.counts[noun], stage.shares.get(noun, 1)
        number = f"{shares} * {count // shares}" if shares > 1 else count
        head = f"pieces {'Token = ' * (noun in stage.loads)}{number} {kind}"
        is_central = not demands and sentence and _IN_THE_MIDDLE.search(sentence.text.plain)
        if is_central or stage.ground == "areas":
            named = re.search(r"\b(?:in|on|at) the ([a-z]+)", sentence.text.plain) if sentence else None
            known = named and stage.known_place(named[1])
            lines = _all_in_one_place(head, kind, known or "", stage)
            lines[:0] = [] if is_central or known else ["# Assumed: all start in the middle."]
        else:
            doubt, placer = _placer(" ".join(s.text.plain for s in near), stage)
            doubt += [] if demands else ["# Assumed: they may be put anywhere."]
            lines = [head, *doubt, f"setup {stage.name(f'place {noun}', 'setup')} before forces:"]
            lines += [f"    deploy {kind} to {stage.place_type} {placer}", *(f"    require {test}" for test in demands)]
        if sentence:
            stage.declare(lines, *dict.fromkeys([sentence, *demands.values()]))
        else:
            stage.stand_ins[kind] = [f"# Assumed: there are {stage.counts[noun]} of them.", *lines]


def _of_models(sentence: Sentence, placing: Sentence | None, stage: Stage) -> bool:
    """Such as "A model within 1 inch of a crate may search it", which is no rule for placing."""
    return sentence is not placing and bool(re.search(stage.models, sentence.text.plain))


def _all_in_one_place(head: str, kind: str, place: str, stage: Stage) -> list[str]:
    if stage.ground == "tiles":
        name = stage.name(f"place {kind.lower()}", "setup")
        return [head, f"setup {name} before forces:", f"    deploy {kind} to {stage.place('middle')} by anyone"]
    return [f"{head} in {'centre' if stage.ground == 'inches' else place or stage.place('middle')}"]


def _placer(words: str, stage: Stage) -> tuple[list[str], str]:
    if re.search(r"\b(?:takes? (?:it in )?turns|taking turns|in turn|alternat|each player places)", words):
        first = re.search(r"\b(?:starting|beginning) with(.{1,30})|(.{1,40})\bfirst\b|\broll", words)
        side = first and stage.side_in(first[1] or first[2] or "")
        return [], f"taking turns from {side or 'first_player'}" if first else "taking turns"
    if side := stage.side_in(words[:25]):
        return [], f"by {side}"
    return ["# Assumed: anyone may place them."], "by anyone"


def _demands(plain: str, kind: str, stage: Stage) -> Iterator[str]:
    if stage.ground == "inches" and re.search(r"\b(?:along|on) the (?:cent(?:re|er)|mid(?:dle)?)[ -]?line", plain):
        yield f"it.y == {figure(Fraction(stage.table[1], 2))}"
    if stage.ground == "tiles" and re.search(r"\b(?:different|separate) [a-z]+s\b|\bone [a-z ]*per [a-z]+", plain):
        yield f"no({kind} in it.place)"
    for match in _MEASURE.finditer(plain) if stage.ground != "areas" else ():
        is_inches, how = bool(re.search('"|inch', match["n"])), match["how"] or ""
        if is_inches != (stage.ground == "inches"):
            continue
        reach = figure(amount_in(match["n"]))
        sign = "<=" if how in ("within", "up to") else ">=" if how in ("at least", "no closer than") else ">"
        if re.search(r"apart|other|another", match["what"]):
            measure = "distance" if is_inches else "tiles_from"
            test = f"{measure}(it, other) {sign} {reach}" if how else f"apart(it, other, {reach})"
            yield f"all({test} for other in {kind})"
        elif is_inches and how and "edge" in match["what"]:
            yield f"edge_distance(it) {sign} {reach}"
        elif is_inches and how and re.search(r"(?:cent(?:re|er)|middle)(?! ?line)", match["what"]):
            yield f"distance(it, centre) {sign} {reach}"
