"""From a reader's blocks to sections and numbered sentences."""

import re
from collections import Counter
from collections.abc import Iterator

from ruleslawyer import clock
from ruleslawyer.prose.document import (
    Block,
    Content,
    Document,
    Grid,
    Heading,
    Paragraph,
    Section,
    Sentence,
    heading_key,
)
from ruleslawyer.prose.sentences import split_sentences
from ruleslawyer.prose.text import Text

_CONTENTS = re.compile(r"(?:table of )?contents:?")
_LONGEST_COLUMN_NAME = 40
_LONGEST_CONTENTS_ENTRY = 120


def outline(content: Content) -> Document:
    groups: list[tuple[Heading | None, list[Block]]] = []
    for block in content.blocks:
        if isinstance(block, Heading):
            groups.append((block, []))
        elif groups:
            groups[-1][1].append(block)
        else:
            groups.append((None, [block]))
    sections: list[Section] = []
    counts: Counter[str] = Counter()
    for title, blocks in groups:
        clock.tick()
        heading = title.text.shown if title else ""
        key = heading_key(heading)
        is_contents = bool(title and _CONTENTS.fullmatch(title.text.plain))
        sentences = []
        for block in blocks:
            if isinstance(block, Paragraph | Grid):
                for text, is_label in _sentences_of(block, is_contents):
                    counts[key] += 1
                    sentences.append(Sentence(text, heading, counts[key], block, is_label))
        parent = sections[-1] if sections else None
        while parent and not (parent.title and title and parent.title.level < title.level):
            parent = parent.parent
        sections.append(Section(title, parent, tuple(blocks), tuple(sentences), is_contents))
    return Document(content, tuple(sections))


def _sentences_of(block: Paragraph | Grid, is_contents: bool) -> Iterator[tuple[Text, bool]]:
    if isinstance(block, Paragraph):
        lines = block.text.lines()
        if is_contents and all(len(line) < _LONGEST_CONTENTS_ENTRY and line.written[-1:] not in ".:" for line in lines):
            yield from ((line.stripped(), True) for line in lines)
        else:
            yield from ((sentence, False) for sentence in split_sentences(block.text))
        return
    for row in block.rows:
        text = Text.joined(block.span.source, row.cells, "\t")
        names_columns = (
            row is block.rows[0]
            and len(block.rows) > 1
            and all(len(cell) < _LONGEST_COLUMN_NAME for cell in row.cells)
            and not re.search(r"(?<![\dd])\d+(?![\dd])", text.plain)
        )
        if text and (is_contents or names_columns):
            yield text, True
        else:
            yield from ((sentence, False) for sentence in split_sentences(text))
