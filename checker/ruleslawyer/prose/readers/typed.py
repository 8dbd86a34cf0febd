"""Plain text, whose headings, lists and tables show only in how it is typed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ruleslawyer import clock
from ruleslawyer.prose.document import Block, Content, Heading, Paragraph
from ruleslawyer.prose.readers.columns import MARKER, RULE, grid_at
from ruleslawyer.prose.silence import REMARK
from ruleslawyer.prose.text import INVISIBLE, Text, straightened
from ruleslawyer.sources import Source

_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3})(?=[^\s*.,)])[^*\n]{0,400}[^\s*](\1)(?![\w*])")
_HYPHENATION = re.compile(r"(?<=[a-z]{2})(?<!-[a-z]{2})[-‐]\n(?=[a-z]{2})")
_WRAPPED_KEY = re.compile(r"(?:(?<=\n\d[-–])|(?<=\n\d\d[-–]))\n(?=\d{1,3}\s)")
_HASHES = re.compile(r"(#{1,6}) +(?=\S.{0,70}$)(?!.*\.$)")
_STATEMENT = re.compile(r"\b(?:may|must|can|cannot|is|are|wins|has|gets|counts)\b|: *\d|\.{3}|[\t|=]|\s{3}")
_FINISHED = re.compile(r"""[.!?:…]["')\]]*(?: ?[*#†‡]+)?$""")
_FOOTNOTE = re.compile(r"[*#†‡]{1,3} ")
_LEADS_TO_A_PAGE = re.compile(r"(?:\. ?){5}\s*\d{1,3}$")
_LONGEST_HEADING = 70


def read_typed(source: Source, headings: Mapping[int, int] | None = None) -> Content:
    """`headings` gives the level of each line, counted from 0, that is known to be one."""
    content = Content(source, is_guessed=True)
    text = Text.of(source, 0, len(source.text))
    starts = {source.line_starts[line]: level for line, level in (headings or {}).items()}
    text = _without_emphasis(text.without(REMARK).without(INVISIBLE).without(_WRAPPED_KEY), content.styles)
    lines = text.lines()
    known = {index: starts[line.offsets[0]] for index, line in enumerate(lines) if line and line.offsets[0] in starts}
    content.blocks = rejoined(list(typed_blocks(lines, known, guess_headings=not known)))
    return content


def _without_emphasis(text: Text, styles: set[str]) -> Text:
    parts, start = [], 0
    for match in _EMPHASIS.finditer(text.written):
        styles.update({1: ["italic"], 2: ["bold"], 3: ["bold", "italic"]}[len(match[1])])
        parts += [text[start : match.start()], text[match.end(1) : match.start(2)]]
        start = match.end()
    return Text.joined(text.source, [*parts, text[start:]]) if parts else text


def typed_blocks(lines: Sequence[Text], known: Mapping[int, int], *, guess_headings: bool) -> Iterator[Block]:
    words = [straightened(line.written).strip() for line in lines]
    index = 0
    while index < len(lines):
        clock.tick()
        line = lines[index]
        if not words[index] or RULE.fullmatch(words[index]):
            index += 1
        elif index not in known and (table := grid_at(lines, index)):
            block, index = table
            yield block
        elif level := known.get(index) or (guess_headings and _heading_level(words, index)):
            hashes = _HASHES.match(words[index])
            yield Heading(line.stripped()[hashes.end() if hashes else 0 :], level)
            index += 1
        else:
            end = index + 1
            while end < len(lines) and not (
                _starts_a_paragraph(words, end)
                or end in known
                or (guess_headings and _heading_level(words, end))
                or grid_at(lines, end)
            ):
                end += 1
            yield _paragraph(lines[index:end])
            index = end


def _paragraph(lines: Sequence[Text]) -> Paragraph:
    text = Text.joined(lines[0].source, lines, "\n").without(_HYPHENATION)
    marker = MARKER.match(straightened(text.written[:40]))
    if not marker:
        return Paragraph(text.stripped())
    indent = len(text.written[: marker.start(1)].expandtabs(4))
    is_letter = marker[1].strip("().").isalpha()
    return Paragraph(text[marker.end() :].stripped(), marker[1], 1 + max(is_letter, indent // 2))


def _starts_a_paragraph(words: Sequence[str], index: int) -> bool:
    line, above = words[index], words[index - 1]
    if not line or RULE.fullmatch(line) or _LEADS_TO_A_PAGE.search(above[-20:]):
        return True
    if marker := MARKER.match(line):
        # A wrapped sentence can put "6." or a dash at the start of a line.
        wrapped = re.search(r"\b(?:of|a|or|to|than|on|and|is|least|most|turn|step|page)$", above[-8:])
        return not wrapped or marker[1] in "•*" or bool(re.search(r"[,;] (?:and|or)$", above[-8:]))
    return bool(_FOOTNOTE.match(line)) or (len(above) > 150 and bool(_FINISHED.search(above[-12:])))


def is_capitals(line: str) -> bool:
    return (
        line.isupper()
        and len(line) <= _LONGEST_HEADING
        and line[-1] not in ".,;"
        and not (line[-1] == ":" and len(line.split()) > 4)
        and not re.search(r"\t|\.{3}|^[-*•(]", line)
        and bool(re.search(r"[^\W\d_]{2}", line))
    )


def _heading_level(words: Sequence[str], index: int) -> int:
    """0 for a line that is no heading."""

    def line_at(offset: int) -> str:
        return words[index + offset] if 0 <= index + offset < len(words) else ""

    line, above, below = line_at(0), line_at(-1), line_at(1)
    if not line or len(line) > _LONGEST_HEADING:
        return 0
    if hashes := _HASHES.match(line):
        return len(hashes[1])
    if re.fullmatch(r"={3,}|-{3,}", below) and not re.search(r"\s{2}|\t|\.$", line):
        return 1 if below[0] == "=" else 2
    stands_clear = not above or bool(_FINISHED.search(above[-12:]) or RULE.fullmatch(above)) or "\t" in above
    if is_capitals(line):
        if line[0].isdigit():
            return int(not above and not below[:1].isdigit())
        if not (stands_clear or is_capitals(above) or MARKER.match(above)) or below[:1].islower():
            return 0
        # Lines of capitals with no prose under them are a legend or a list.
        first = next((n for n in range(3) if not line_at(-n - 1).isupper()), 3)
        last = next((n for n in range(3) if not line_at(n + 1).isupper()), 3)
        following = line_at(last + 1) or line_at(last + 2)
        return int(first + last == 0 or (first + last == 1 and bool(following) and not following.isupper()))
    is_title = line[0].isupper() and len(line.split()) <= 8 and line[-1] not in ".,;:!" and not _STATEMENT.search(line)
    if not is_title or not (stands_clear or is_capitals(above)) or above.endswith(":") or MARKER.match(line):
        return 0
    following = below or line_at(2) or line_at(3)
    if not following or following[0].islower() or re.search(r"\b(?:a|an|the|of|to|and|or|with)$", line):
        return 0
    if not below:
        return 2 if not above or len(line.split()) <= 4 else 0
    opens_text = len(below) > len(line) + 20 or "\t" in below or bool(_FINISHED.search(below[-12:]))
    return 2 if opens_text and len(line) < 35 and not below[0].isdigit() else 0


def rejoined(blocks: list[Block]) -> list[Block]:
    """Mends sentences that a page break has split over two paragraphs."""
    runs: list[list[Block]] = []
    for block in blocks:
        if runs and _runs_on(runs[-1][-1], block):
            runs[-1].append(block)
        else:
            runs.append([block])
    mended = []
    for first, *rest in runs:
        if rest and isinstance(first, Paragraph):
            texts = [part.text for part in (first, *rest) if isinstance(part, Paragraph)]
            first = replace(first, text=Text.joined(first.text.source, texts, " "))
        mended.append(first)
    return mended


def _runs_on(first: Block, second: Block) -> bool:
    if not isinstance(first, Paragraph) or not isinstance(second, Paragraph) or second.marker:
        return False
    before, after = straightened(first.text.written), second.text.written
    if len(before) < 40 or _FINISHED.search(before[-12:]):
        return False
    closes_bracket = before.count("(") > before.count(")") and ")" in after.split("(")[0]
    return closes_bracket or bool(re.match(r"[a-z]{2}|a ", after))
