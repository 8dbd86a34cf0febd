"""One real server for all these tests, since starting it is most of their time."""

import asyncio
import re
import sys

import pytest
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient
from pygls.protocol import default_converter

PATIENCE = 120


def units(text):
    return len(text.encode("utf-16-le")) // 2


def converter():
    """lsprotocol takes any code action that has a command for a bare command."""
    made = default_converter()
    made.register_structure_hook(lsp.Command | lsp.CodeAction, lambda data, _: made.structure(data, lsp.CodeAction))
    return made


class Editor:
    """Drives `ruleslawyer lsp` through pygls's client. It counts positions in UTF-16, by its own arithmetic."""

    def __init__(self, folder):
        self.folder, self.texts, self.shown, self.messages, self.version = folder, {}, {}, [], 0
        self.loop, self.client = asyncio.new_event_loop(), LanguageClient("tests", "1", converter_factory=converter)
        self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: self.shown.update({p.uri: p.diagnostics}))
        self.client.feature(lsp.WINDOW_SHOW_MESSAGE)(lambda p: self.messages.append(p.message))
        self.wait(lambda: self.client.start_io(sys.executable, "-m", "ruleslawyer", "lsp", "--stdio"))
        self.ask("initialize", lsp.InitializeParams(lsp.ClientCapabilities(), root_uri=folder.as_uri()))
        self.tell("initialized", lsp.InitializedParams())

    def wait(self, begin):
        async def waiting():
            return await asyncio.wait_for(begin(), PATIENCE)

        return self.loop.run_until_complete(waiting())

    def ask(self, method, params):
        return self.wait(lambda: self.client.protocol.send_request_async(method, params))

    def tell(self, method, params):
        async def telling():
            self.client.protocol.notify(method, params)

        self.wait(telling)

    def uri(self, name):
        return (self.folder / name).as_uri()

    def named(self, name):
        return lsp.TextDocumentIdentifier(self.uri(name))

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode())

    def open(self, name, text):
        """The file on disk stays empty: the server must read the buffer."""
        self.write(name, "")
        self.texts[self.uri(name)] = text
        item = lsp.TextDocumentItem(self.uri(name), "rules", 0, text)
        self.tell(lsp.TEXT_DOCUMENT_DID_OPEN, lsp.DidOpenTextDocumentParams(item))

    def type(self, name, text):
        self.texts[self.uri(name)], self.version = text, self.version + 1
        document = lsp.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri(name))
        changes = [lsp.TextDocumentContentChangeWholeDocument(text)]
        self.tell(lsp.TEXT_DOCUMENT_DID_CHANGE, lsp.DidChangeTextDocumentParams(document, changes))

    def save(self, name):
        self.tell(lsp.TEXT_DOCUMENT_DID_SAVE, lsp.DidSaveTextDocumentParams(self.named(name)))

    def close_all(self):
        for uri in self.texts:
            self.tell(lsp.TEXT_DOCUMENT_DID_CLOSE, lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(uri)))
        self.texts = {}

    def until(self, name, codes):
        """The errors and warnings of a file, once they are these."""

        def now():
            return [each for each in self.shown.get(self.uri(name), ()) if each.severity <= 2]

        async def polling():
            while sorted(each.code for each in now()) != codes and not self.messages:
                await asyncio.sleep(0.02)

        try:
            self.wait(polling)
        finally:
            assert (sorted(each.code for each in now()), self.messages) == (codes, [])
        return now()

    def text(self, uri):
        if uri in self.texts:
            return self.texts[uri]
        return (self.folder / uri.rpartition("/")[2]).read_bytes().decode()

    def at(self, name, marked):
        """The document and the position of the `|` in `marked`."""
        text = self.text(self.uri(name))
        lines = re.split("\r\n|\n", text[: text.index(marked.replace("|", "")) + marked.index("|")])
        return {"text_document": self.named(name), "position": lsp.Position(len(lines) - 1, units(lines[-1]))}

    def offsets(self, uri, place):
        lines = re.findall(".*\n?", self.text(uri))
        return [
            len(
                "".join(lines[: end.line])
                + lines[end.line].encode("utf-16-le")[: 2 * end.character].decode("utf-16-le")
            )
            for end in (place.start, place.end)
        ]

    def under(self, uri, place):
        return self.text(uri)[slice(*self.offsets(uri, place))]

    def edited(self, edit):
        """The new text of each file, by its name."""
        texts = {}
        for uri, edits in edit.changes.items():
            text = self.text(uri)
            for (start, end), new in sorted(((self.offsets(uri, e.range), e.new_text) for e in edits), reverse=True):
                text = text[:start] + new + text[end:]
            texts[uri.rpartition("/")[2]] = text
        return texts

    def quit(self):
        self.ask("shutdown", None)
        self.tell("exit", None)
        self.wait(self.client.stop)
        self.loop.close()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("mes règles"))
    yield editor
    editor.quit()


@pytest.fixture
def editor(running):
    yield running
    running.close_all()
    for file in running.folder.iterdir():
        file.unlink()
    assert running.messages == []
