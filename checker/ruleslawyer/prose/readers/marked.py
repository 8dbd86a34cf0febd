"""What formats with markup share: their writers also type lists, tables and headings by hand."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ruleslawyer.prose.document import Block, Content, Grid, Heading, Paragraph, Row
from ruleslawyer.prose.readers.columns import MARKER
from ruleslawyer.prose.readers.typed import is_capitals, rejoined, typed_blocks
from ruleslawyer.prose.silence import REMARK
from ruleslawyer.prose.text import INVISIBLE, Text, straightened

STRUCK_ITEM = "—"
"""What is left of an item that is struck out whole. It keeps its number, and is no sentence."""
_NOT_TEXT = re.compile(r"\{[:#][^{}\n]{0,200}\}|\{%[^{}\n]{0,200}%\}")


def cleaned(text: Text) -> Text:
    return text.without(REMARK).without(INVISIBLE).without(_NOT_TEXT).stripped()


def whole_number(written: str | None, default: int) -> int:
    return int(written) if written and re.fullmatch("[0-9]{1,9}", written) else default


def letter_marker(number: int) -> str:
    return f"{chr(ord('a') + (number - 1) % 26)}."


def merged_cells(above: Sequence[Row], columns: Iterable[int]) -> dict[int, Text]:
    cells = above[-1].as_read if above else []
    return {column: cells[column] for column in columns if column < len(cells)}


def finished(content: Content) -> Content:
    has_headings = any(isinstance(block, Heading) for block in content.blocks)
    blocks = [part for block in _with_typed_rows_together(content.blocks) for part in _typed_parts(block)]
    content.blocks = rejoined(blocks if has_headings else [_as_heading(block) for block in blocks])
    return content


def _with_typed_rows_together(blocks: list[Block]) -> Iterator[Block]:
    rows: list[Text] = []
    for block in (*blocks, None):
        if isinstance(block, Paragraph) and not block.marker and re.search(r"\t|\|", block.text.written):
            rows.append(block.text)
            continue
        if rows:
            yield Paragraph(Text.joined(rows[0].source, rows, "\n"))
            rows = []
        if block:
            yield block


def _typed_parts(block: Block) -> Iterator[Block]:
    if not isinstance(block, Paragraph) or (
        "\n" not in block.text.written and (block.marker or not MARKER.match(straightened(block.text.written[:40])))
    ):
        yield block
    else:
        for index, part in enumerate(typed_blocks(block.text.lines(), {}, guess_headings=False)):
            if isinstance(part, Grid):
                yield part
            elif isinstance(part, Paragraph):
                if index == 0 and not part.marker:
                    yield replace(block, text=part.text)
                else:
                    yield replace(part, depth=part.depth + block.depth)


def _as_heading(block: Block) -> Block:
    if isinstance(block, Paragraph) and not block.marker and "\n" not in block.text.written:
        words = block.text.written
        if is_capitals(words):
            return Heading(block.text, 1)
        if block.bold and len(words) < 70 and words[-1] not in ".,;:":
            return Heading(block.text, 2)
    return block
