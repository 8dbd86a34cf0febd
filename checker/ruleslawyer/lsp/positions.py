"""Between offsets in a `Source` and an editor's positions.

They differ twice over. An editor counts columns in code units, most often of UTF-16. And a source has no BOM, and ends
its lines at more characters than the protocol does.
"""

import re
from bisect import bisect_right
from difflib import SequenceMatcher
from functools import cached_property

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from ruleslawyer.sources import Span


class Text:
    """A file as the editor has it."""

    def __init__(self, raw: str, codec: PositionCodec) -> None:
        self.raw, self._units = raw, codec.client_num_units
        self._editor_starts = [0, *(match.end() for match in re.finditer("\r\n?|\n", raw))]
        ends = list(re.finditer("\r+\n|[\r\n\x85\u2028\u2029]", raw))
        self._starts = [len(raw) - len(raw.lstrip("\ufeff")), *(match.end() for match in ends)]
        stops = [*(match.start() for match in ends), len(raw)]
        self.lines = [raw[start:stop] for start, stop in zip(self._starts, stops, strict=True)]
        self._matches: dict[str, dict[int, int]] = {}

    @cached_property
    def line_end(self) -> str:
        return found[0] if (found := re.search("\r\n?|\n", self.raw)) else "\n"

    @property
    def end(self) -> lsp.Position:
        return self._position(len(self.raw))

    def offset(self, position: lsp.Position) -> int:
        at = self._editor_starts[min(position.line, len(self._editor_starts) - 1)]
        units = 0
        while units < position.character and at < len(self.raw) and self.raw[at] not in "\r\n":
            units, at = units + self._units(self.raw[at]), at + 1
        line = max(0, bisect_right(self._starts, at) - 1)
        return sum(len(each) + 1 for each in self.lines[:line]) + max(0, at - self._starts[line])

    def range(self, span: Span) -> lsp.Range | None:
        """The span may be of an earlier text. `None` if its first or last line has been edited since."""
        matches, ends = self._matching(span.source.text), []
        for line, column in (span.source.locate(span.start), span.source.locate(span.end)):
            if (now := matches.get(line - 1)) is None:
                return None
            ends.append(self._position(self._starts[now] + column - 1))
        return lsp.Range(*ends)

    def _matching(self, earlier: str) -> dict[int, int]:
        if earlier not in self._matches:
            lines = earlier.split("\n")
            if not earlier or lines == self.lines:
                blocks = [(0, 0, len(lines))]
            else:
                blocks = [(a, b, size) for a, b, size in SequenceMatcher(None, lines, self.lines).get_matching_blocks()]
            self._matches[earlier] = {old + step: new + step for old, new, size in blocks for step in range(size)}
        return self._matches[earlier]

    def _position(self, at: int) -> lsp.Position:
        line = bisect_right(self._editor_starts, at) - 1
        return lsp.Position(line, self._units(self.raw[self._editor_starts[line] : at]))
