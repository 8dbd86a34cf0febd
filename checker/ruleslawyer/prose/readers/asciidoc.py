"""AsciiDoc, a line at a time. No other file is included.

Python's parsers for it either run the commands that a file names, or take seconds for each page.
"""

import csv
import re
from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise

from ruleslawyer import clock, limits
from ruleslawyer.prose.document import Content, Link
from ruleslawyer.prose.readers.builder import Builder
from ruleslawyer.prose.readers.marked import whole_number
from ruleslawyer.sources import Source, Span

_HEADING = re.compile(r"(={1,6}) +(?=\S)")
_ITEM = re.compile(r"[ \t]*+(\*{1,5}|-|\.{1,5}|\d{1,3}\.|[a-z]\.) +(?=\S)")
_LITERAL = re.compile(r"-{4,}|\.{4,}|/{4,}|\+{4,}|```")
_NO_TEXT = re.compile(r"={4,}|\*{4,}|_{4,}|--|\+|'{3}|<{3}|[a-z]+::\S*\[.*\]|")
_SETTING = re.compile(r":([\w!-]+):(?: +(.*))?")
_ANCHOR = re.compile(r"\[(?:\[|#|id=\"?)([\w:-]+)|anchor:([\w:-]+)")
_CELL = re.compile(
    r"(?:(?<!\S)(?:(?P<times>\d+)\*|(?P<across>\d+)?(?:\.(?P<down>\d+))?\+)?[<^>.]{0,3}[adehlms]?)?(?<!\\)\|"
)
_INLINE = re.compile(
    r"""<<(?P<target>[^,<>]{1,200})(?:,\s*(?P<words>[^<>]{0,200}))?>>
    |(?P<struck>\[\.?line-through\]\#{1,2}[^#]{0,500}\#{1,2})
    |\[\[[^\[\]]{0,200}\]\]|\[[.#]?[\w.-]{1,80}\](?=[#*_])
    |(?P<macro>footnote|image|icon|anchor|xref|link|https?|kbd|pass):[^\s\[]{0,300}\[(?P<label>[^\]]{0,500})\]
    |\{(?P<name>[\w-]{1,80})\}|\^(?P<raised>[^\s^]{1,20})\^
    |(?<![\w*_#`])(?P<mark>[*_#`]{1,2})(?P<marked>[^\s*].{0,500}?)(?<!\s)(?P=mark)(?!\w)
    |(?P<hard>\ \+$)|\\(?=[|*_{])""",
    re.VERBOSE | re.DOTALL,
)
_TAGS = {"*": "b", "_": "i"}


def read_asciidoc(source: Source) -> Content:
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source, self._text = source, source.text.replace("\xa0", " ")
        self._builder = Builder(source)
        self._settings = {"nbsp": " ", "empty": "", "plus": "+", "vbar": "|", "quot": '"', "apos": "'", "deg": "°"}
        self._lists: list[str] = []
        self._stands_alone = bool(re.search(r"(?m)^= ", self._text)) and "include::" not in self._text
        self._footnotes: list[tuple[int, int]] = []
        self._paragraph: tuple[int, int] | None = None

    def read(self) -> Content:
        lines = [(match.start(), match[0].rstrip()) for match in re.finditer(r"(?m)^.*$", self._text)]
        fences: defaultdict[str, list[int]] = defaultdict(list)
        for index, (_, line) in enumerate(lines):
            fences[line].append(index)
        self._builder.content.anchors.update(map("".join, _ANCHOR.findall(self._text)))
        index, options = 0, ""
        while index < len(lines):
            clock.tick()
            start, line = lines[index]
            index += 1
            if _LITERAL.fullmatch(line) or re.fullmatch("[|,]={3,}", line) or line.startswith("```"):
                self._end_paragraph()
                closers = fences["```" if line[0] == "`" else line]
                closer = next(iter(closers[bisect_left(closers, index) :][:1]), len(lines) - 1)
                end, index = max(start, lines[closer][0]), closer + 1
                if line[0] in "|,":
                    self._table(start + len(line), end, options + "format=csv" * (line[0] == ","))
                elif line[0] != "/":
                    self._builder.content.code.append(Span(self._source, start, end))
                options = ""
            elif re.fullmatch(r"\[.*\]", line) and "ruleslawyer" not in line:
                self._end_paragraph()
                options += line
            elif line.startswith("//") and "ruleslawyer" not in line:
                self._end_paragraph(runs_on=True)
            elif not line.startswith("//"):
                self._line(start, line, options, follows_blank=index > 1 and not lines[index - 2][1])
                options = options if not line or line[0] == "." else ""
        self._end_paragraph()
        for note in list(self._footnotes):
            self._paragraph = note
            self._end_paragraph()
        return self._builder.finish()

    def _line(self, start: int, line: str, options: str, *, follows_blank: bool) -> None:
        builder, end = self._builder, start + len(line)
        if setting := _SETTING.fullmatch(line):
            self._settings[setting[1]] = (setting[2] or "")[: limits.NAME_LETTERS]
        elif _NO_TEXT.fullmatch(line):
            self._end_paragraph()
        elif heading := _HEADING.match(line):
            self._end_lists(0)
            builder.open(f"h{len(heading[1])}", {}, start)
            self._inline(start + heading.end(), start + len(line.rstrip("= ")))
            builder.close("h1", end)
        elif (item := _ITEM.match(line)) and (self._lists or not self._paragraph):
            kind = re.sub("[a-z]", "a", re.sub(r"\d+", "1", item[1]))
            self._end_lists(self._lists.index(kind) + 1 if kind in self._lists else len(self._lists))
            if kind not in self._lists:
                self._lists.append(kind)
                first = re.search(r"start=(\d+)", options)
                style = "a" if kind in ("a.", "..") or "alpha" in options else "1"
                builder.open("ol" if "." in kind else "ul", {"type": style, "start": first[1] if first else ""}, start)
            builder.open("li", {"value": item[1][:-1]}, start)
            self._paragraph = start + item.end(), end
        else:
            if follows_blank:
                self._end_lists(0)
            is_title = not self._paragraph and bool(re.match(r"\.[^\s.]", line))
            self._paragraph = self._paragraph[0] if self._paragraph else start + is_title, end
            if is_title or line.endswith(" +"):
                self._end_paragraph()

    def _end_paragraph(self, *, runs_on: bool = False) -> None:
        if self._paragraph:
            self._inline(*self._paragraph)
            self._builder.text_at(" ", self._paragraph[1] - 1)
        self._paragraph = None
        if not runs_on:
            self._builder.flush()

    def _end_lists(self, kept: int) -> None:
        self._end_paragraph()
        while len(self._lists) > kept:
            self._lists.pop()
            self._builder.close("ul", 0)

    def _inline(self, start: int, end: int) -> None:
        builder = self._builder
        for match in _INLINE.finditer(self._text, start, end):
            builder.copy(start, match.start())
            start = match.end()
            if match["target"]:
                self._inline(*match.span("words" if match["words"] else "target"))
                if self._stands_alone and not re.search(r"#|\.adoc", match["target"]):
                    builder.content.links.append(Link(match["target"], Span(self._source, *match.span())))
            elif match["macro"] == "footnote":
                self._footnotes.append(match.span("label"))
            elif match["macro"] in ("image", "icon") or (match["name"] and match["name"] not in self._settings):
                builder.unread(match.start())
            elif match["macro"]:
                self._inline(*match.span("label"))
            elif match["name"]:
                builder.text_at(self._settings[match["name"]], match.start())
            elif match["mark"] or match["raised"]:
                tag = _TAGS.get(match["mark"][0], "span") if match["mark"] else "sup"
                builder.open(tag, {}, match.start())
                self._inline(*match.span("marked" if match["mark"] else "raised"))
                builder.close(tag, start)
        builder.copy(start, end)

    def _table(self, start: int, end: int, options: str) -> None:
        self._end_lists(0)
        if "format=csv" in options.replace('"', ""):
            self._separated(start, end)
            return
        body = re.sub(r"(?m)^//.*$", lambda comment: " " * len(comment[0]), self._text[start:end])
        marks = list(_CELL.finditer(body))
        if not marks:
            return
        counts = [[min(limits.NESTING, whole_number(m[key], 1)) for key in ("times", "across", "down")] for m in marks]
        first_line = body.find("\n", marks[0].start())
        width = _stated_width(options) or sum(
            times * across for mark, (times, across, _) in zip(marks, counts, strict=True) if mark.start() < first_line
        )
        builder = self._builder
        builder.open("table", {}, start + marks[0].start())
        for (mark, following), (times, across, down) in zip(pairwise([*marks, None]), counts, strict=True):
            assert mark is not None
            words = body[mark.end() : following.start() if following else len(body)].rstrip()
            for _ in range(times):
                builder.next_cell(width or 1, {"colspan": str(across), "rowspan": str(down)}, start + mark.start())
                self._inline(start + mark.end(), start + mark.end() + len(words))
        builder.close("table", end)

    def _separated(self, start: int, end: int) -> None:
        builder = self._builder
        builder.open("table", {}, start + 1)
        for line in re.compile(r".+").finditer(self._text, start, end):
            builder.open("tr", {}, line.start())
            for cell in next(csv.reader([line[0][: csv.field_size_limit()]], skipinitialspace=True)):
                builder.open("td", {}, line.start())
                builder.text_at(cell, line.start() + max(0, line[0].find(cell)))
        builder.close("table", end)


def _stated_width(options: str) -> int:
    columns = re.search(r'cols=(?:"([^"]*)"|([^,\]]*))', options)
    parts = re.split("[,;]", columns[1] or columns[2] or "") if columns else []
    if len(parts) == 1 and parts[0].isdecimal():
        return whole_number(parts[0], 1)
    return sum(whole_number(part.partition("*")[0].strip(), 1) if "*" in part else 1 for part in parts)
