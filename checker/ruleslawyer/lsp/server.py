"""The requests and notifications that the server answers."""

import asyncio
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from ruleslawyer.findings import Refusal
from ruleslawyer.lsp import shapes
from ruleslawyer.lsp.checking import Checking
from ruleslawyer.lsp.desk import Desk, Open
from ruleslawyer.lsp.positions import Text
from ruleslawyer.service import pointing, renaming
from ruleslawyer.service.misuse import Misuse
from ruleslawyer.service.navigation import Script, is_writers
from ruleslawyer.service.workspace import Workspace

T = TypeVar("T")
_STACK_BYTES = 64 * 2**20


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, since pygls would apply an edit by lines that end at a form feed, as no editor's do.
        super().__init__("ruleslawyer", version("ruleslawyer"), lsp.TextDocumentSyncKind.Full)
        self.config: Path | None = None
        self.sources: Sequence[Path] = ()
        self.settings = Workspace.of(jobs=1)
        self.desk = Desk(self.settings, {}, PositionCodec())
        self.thinker = ThreadPoolExecutor(1)
        self.checking = Checking(self, lambda: self.desk, self.thinker)

    def read_settings(self) -> None:
        try:
            self.settings, self.checking.of_settings = Workspace.configured(self.config, sources=self.sources), ()
        except Refusal as refusal:
            self.checking.of_settings = refusal.findings

    def take(self, uri: str) -> bool:
        """Makes the desk anew, with the file as the editor now has it. Says whether it is one to check."""
        files, codec = dict(self.desk.files), self.workspace.position_codec
        document, path = (
            next((d for d in self.workspace.text_documents.values() if d.uri == uri), None),
            to_fs_path(uri),
        )
        if document and path and is_writers(Path(path)):
            files[uri] = Open(Path(path), Text(document.source, codec))
        else:
            files.pop(uri, None)
        self.desk = Desk(self.settings, files, codec)
        return uri in files

    async def ask(self, uri: str, position: lsp.Position, answer: Callable[[Desk, Script, int], T]) -> T | None:
        """In the thinking thread, so that the next message is read meanwhile."""
        if uri not in (desk := self.desk).files:
            return None
        offset = desk.files[uri].text.offset(position)
        try:
            return await asyncio.wrap_future(self.thinker.submit(answer, desk, desk.scripts[uri], offset))
        except Misuse as reason:
            raise JsonRpcException(str(reason), lsp.LSPErrorCodes.RequestFailed.value) from None

    def report_server_error(self, error: Exception, source: object) -> None:
        if not isinstance(error, JsonRpcException):
            message = f"ruleslawyer itself went wrong ({type(error).__name__}: {error}). This is no fault of your file."
            self.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Error, message))


server = Server()


def serve(config: Path | None, sources: Sequence[Path]) -> None:
    """Until the editor says `exit`, or goes away. Raises `Misuse`."""
    server.config, server.sources = config, sources
    server.read_settings()
    threading.stack_size(_STACK_BYTES)
    # Workers and libraries inherit the standard streams, and must not reach the editor's.
    with open(os.dup(0), "rb") as incoming, open(os.dup(1), "wb") as outgoing, open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(sys.stderr.fileno(), 1)
        try:
            server.start_io(incoming, outgoing)
        finally:
            server.checking.stop()
            server.thinker.shutdown(cancel_futures=True)


async def _until_exit(*work: Awaitable[None]) -> None:
    """pygls prints a traceback for a notification that is still being handled when the editor quits."""
    with suppress(asyncio.CancelledError):
        await asyncio.gather(*work)


@server.feature(lsp.INITIALIZE)
def _initialize(params: lsp.InitializeParams) -> None:
    """The editor's folder is to the server what the working folder is to the command."""
    folders = [to_fs_path(folder.uri) for folder in params.workspace_folders or ()]
    if root := server.workspace.root_path or next(iter(folders), None):
        with suppress(OSError):
            os.chdir(root)


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
async def _opened(params: lsp.DidOpenTextDocumentParams) -> None:
    server.read_settings()
    if server.take(uri := params.text_document.uri):
        await _until_exit(server.checking.typed(uri), server.checking.check(uri))


@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
async def _changed(params: lsp.DidChangeTextDocumentParams) -> None:
    if server.take(uri := params.text_document.uri):
        await _until_exit(server.checking.typed(uri))


@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
async def _saved(params: lsp.DidSaveTextDocumentParams) -> None:
    await _check(params.text_document.uri)


@server.command(shapes.CHECK)
async def _check(uri: str) -> None:
    server.read_settings()
    if server.take(uri):
        await _until_exit(server.checking.typed(uri), *map(server.checking.check, server.checking.readers_of(uri)))


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
async def _closed(params: lsp.DidCloseTextDocumentParams) -> None:
    server.take(params.text_document.uri)
    server.checking.forget(params.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
async def _actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    return await server.checking.actions(params.text_document.uri, params.range)


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
async def _hover(params: lsp.HoverParams) -> lsp.Hover | None:
    def answer(desk: Desk, script: Script, offset: int) -> lsp.Hover | None:
        hint = pointing.hint_at(script, offset)
        return shapes.hover(hint, desk.files[params.text_document.uri].text) if hint else None

    return await server.ask(params.text_document.uri, params.position, answer)


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
async def _definition(params: lsp.DefinitionParams) -> list[lsp.Location] | None:
    def answer(desk: Desk, script: Script, offset: int) -> list[lsp.Location]:
        return shapes.locations(desk, script.definitions(offset))

    return await server.ask(params.text_document.uri, params.position, answer)


@server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
async def _references(params: lsp.ReferenceParams) -> list[lsp.Location] | None:
    def answer(desk: Desk, script: Script, offset: int) -> list[lsp.Location]:
        if not (mention := script.mention_at(offset)):
            return shapes.locations(desk, (tie.citation.place.span for tie in script.citing(offset)))
        wanted = [m for m in script.references(mention.key) if params.context.include_declaration or not m.declares]
        return shapes.locations(desk, (each.span for each in wanted))

    return await server.ask(params.text_document.uri, params.position, answer)


@server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
async def _prepare_rename(params: lsp.PrepareRenameParams) -> lsp.Range | None:
    def answer(desk: Desk, script: Script, offset: int) -> lsp.Range | None:
        return desk.files[params.text_document.uri].text.range(renaming.renamable(script, offset).span)

    return await server.ask(params.text_document.uri, params.position, answer)


@server.feature(lsp.TEXT_DOCUMENT_RENAME, lsp.RenameOptions(prepare_provider=True))
async def _rename(params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
    def answer(desk: Desk, script: Script, offset: int) -> lsp.WorkspaceEdit:
        changes: defaultdict[str, list[lsp.TextEdit]] = defaultdict(list)
        for place in shapes.locations(desk, renaming.rename(script, offset, params.new_name)):
            changes[place.uri].append(lsp.TextEdit(place.range, params.new_name))
        return lsp.WorkspaceEdit(dict(changes))

    return await server.ask(params.text_document.uri, params.position, answer)


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
async def _completion(params: lsp.CompletionParams) -> list[lsp.CompletionItem] | None:
    def answer(desk: Desk, script: Script, offset: int) -> list[lsp.CompletionItem]:
        return [shapes.completion(each) for each in script.completions(offset)]

    return await server.ask(params.text_document.uri, params.position, answer)


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
async def _outline(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol] | None:
    def answer(desk: Desk, script: Script, offset: int) -> list[lsp.DocumentSymbol]:
        return shapes.symbols(script.entries(), desk.files[params.text_document.uri].text)

    return await server.ask(params.text_document.uri, lsp.Position(0, 0), answer)
