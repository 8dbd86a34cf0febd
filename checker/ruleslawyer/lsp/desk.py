"""The editor's open files at one moment."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from ruleslawyer.lsp.positions import Text
from ruleslawyer.service.navigation import Script, path_of
from ruleslawyer.service.workspace import Workspace
from ruleslawyer.sources import Span

_NOT_TEXT = (".docx", ".odt", ".pdf")


class Open(NamedTuple):
    path: Path
    text: Text


class Desk:
    """Each edit makes a new one, so work in another thread keeps the texts that it began with."""

    def __init__(self, workspace: Workspace, files: Mapping[str, Open], codec: PositionCodec) -> None:
        for file in files.values():
            workspace = workspace.with_text(file.path, file.text.raw)
        self.workspace, self.files, self._codec = workspace, files, codec
        self.scripts = {uri: Script(workspace, file.path) for uri, file in files.items()}
        self._uris = {os.path.realpath(file.path): uri for uri, file in files.items()}
        self._closed: dict[str, Text] = {}

    def location(self, span: Span) -> lsp.Location | None:
        """`None` where an editor cannot show it, or its line has been edited."""
        path = path_of(span.source)
        if uri := self._uris.get(os.path.realpath(path)):
            text = self.files[uri].text
        elif can_show(span):
            uri = Path(os.path.abspath(path)).as_uri()
            if span.source.text not in self._closed:
                self._closed[span.source.text] = Text(span.source.text, self._codec)
            text = self._closed[span.source.text]
        else:
            return None
        place = text.range(span)
        return lsp.Location(uri, place) if place else None

    def text_of(self, name: str) -> tuple[str, Text]:
        """The address and the text of a file, open or not."""
        if uri := self._uris.get(os.path.realpath(name)):
            return uri, self.files[uri].text
        path = Path(os.path.abspath(name))
        return path.as_uri(), Text(Script(self.workspace, path).source.text, self._codec)

    def is_open(self, span: Span) -> bool:
        return os.path.realpath(span.source.name) in self._uris


def can_show(span: Span) -> bool:
    path = path_of(span.source)
    return path.suffix.lower() not in _NOT_TEXT and os.path.isfile(path)
