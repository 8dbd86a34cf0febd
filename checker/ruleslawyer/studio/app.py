"""The studio's addresses."""

import json
import mimetypes
import secrets
from collections import OrderedDict
from collections.abc import AsyncIterator
from importlib.resources import files
from typing import Any, TypeVar
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response, StreamingResponse
from starlette.routing import Mount, Route

from ruleslawyer import limits
from ruleslawyer.service.bundled import STARTERS, bundled, contents, starter, without_rulings
from ruleslawyer.sources import NoSuchFile, Unreadable
from ruleslawyer.studio.asking import JOB_NAMES, Asked, Made
from ruleslawyer.studio.children import Children
from ruleslawyer.studio.folder import ChangedOnDisk, Folder, Outside
from ruleslawyer.studio.guard import MADE_POLICY, Guard, page_policy

T = TypeVar("T")
REQUEST_BYTES = 8_000_000
_KEPT_BYTES = 200_000_000
_STATIC = {"studio.js": "text/javascript", "studio.css": "text/css"}


class Studio:
    """`first` is the file to open, if one was named."""

    def __init__(self, folder: Folder, first: str, port: int) -> None:
        self.folder, self.first, self.children = folder, first, Children()
        token = secrets.token_urlsafe(24)
        self.address = f"http://127.0.0.1:{port}/{token}/"
        self._kept: OrderedDict[str, Made] = OrderedDict()
        routes = [
            Route("/", self.page),
            Route("/static/{name}", self.static),
            Route("/folder", self.listing),
            Route("/file", self.opened),
            Route("/made/{key}", self.made),
            Route("/save", self.save, methods=["POST"]),
            Route("/unsaved", self.unsaved, methods=["POST"]),
            Route("/new", self.new, methods=["POST"]),
            Route("/document", self.document, methods=["POST"]),
            Route("/job/{job}", self.job, methods=["POST"]),
        ]
        handlers = dict.fromkeys((HTTPException, Unreadable, ChangedOnDisk, OSError), _refused)
        self.app = Guard(
            Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers=handlers), token, port
        )

    async def page(self, _: Request) -> Response:
        nonce = secrets.token_urlsafe(16)
        html = _static("index.html").decode().replace("NONCE", nonce)
        return HTMLResponse(html, headers={"Content-Security-Policy": page_policy(nonce)})

    async def static(self, request: Request) -> Response:
        if (name := request.path_params["name"]) not in _STATIC:
            raise HTTPException(404)
        return Response(_static(name), media_type=_STATIC[name])

    def listing(self, _: Request) -> Response:
        examples = [{"name": each.name, "title": each.title} for each in bundled().values()]
        folder = {"root": str(self.folder.root), "first": self.first, "files": self.folder.names()}
        return _json({**folder, "examples": examples, "starters": STARTERS})

    async def opened(self, request: Request) -> Response:
        return _json(self.folder.opened(request.query_params.get("name", "")))

    # Those that write are not run in threads, so that no two of them overlap.
    async def save(self, request: Request) -> Response:
        body = await _object(request)
        version = None if _field(body, "overwrite", False) else _field(body, "version", "")
        if not isinstance(text := body.get("text"), str):
            raise HTTPException(400, "There is no text to save.")
        return _json({"version": self.folder.save(_field(body, "name", ""), text, version)})

    async def unsaved(self, request: Request) -> Response:
        body = await _object(request)
        self.folder.keep(_field(body, "name", ""), _text(body), _field(body, "version", ""))
        return _json({})

    async def new(self, request: Request) -> Response:
        body = await _object(request)
        if example := bundled().get(_field(body, "example", "")):
            copied, place = contents(example), example.name
            if _field(body, "withoutRulings", False):
                first, place = next(iter(copied)), f"{place}-unsettled"
                copied[first] = without_rulings(first, copied[first])
            return _json({"name": self.folder.add_all(place, copied)})
        if (kind := _field(body, "starter", "")) not in STARTERS:
            raise HTTPException(404, "There is no such example or starter.")
        return _json({"name": self.folder.add(f"{kind}.rules", starter(kind, kind).encode())})

    async def document(self, request: Request) -> Response:
        content = await _body(request, limits.PROSE_FILE_BYTES)
        return _json({"name": self.folder.add(request.query_params.get("name", ""), content)})

    async def job(self, request: Request) -> Response:
        if (job := request.path_params["job"]) not in JOB_NAMES:
            raise HTTPException(404)
        body = await _object(request)
        name = self.folder.file(_field(body, "name", "")).relative_to(self.folder.root).as_posix()
        finding = self._fetched(key) if (key := _field(body, "finding", "")) else None
        if finding and finding.name:  # Only what a check has pickled may be unpickled.
            raise HTTPException(400, "That is not a finding.")
        values = {key: str(value) for key, value in _field(body, "values", dict[str, object]()).items()}
        details = _field(body, "details", dict[str, Any]())
        asked = Asked(self.folder, name, _text(body), _field(body, "asWritten", False), values, details,
                      finding.content if finding else None)  # fmt: skip

        async def lines() -> AsyncIterator[str]:
            async for told in self.children.run(job, asked, request.is_disconnected):
                if "keep" in told:
                    told["key"] = self._keep(told.pop("keep"))
                yield json.dumps(told) + "\n"

        return StreamingResponse(lines(), media_type="application/x-ndjson")

    async def made(self, request: Request) -> Response:
        made = self._fetched(request.path_params["key"])
        how = "attachment" if "download" in request.query_params else "inline"
        headers = {
            "Content-Security-Policy": MADE_POLICY,
            "Content-Disposition": f"{how}; filename*=UTF-8''{quote(made.name, errors='replace')}",
        }
        return Response(made.content, 200, headers, mimetypes.guess_type(made.name)[0] or "application/octet-stream")

    def _keep(self, made: Made) -> str:
        self._kept[key := secrets.token_hex(8)] = made
        while len(self._kept) > 1 and sum(len(each.content) for each in self._kept.values()) > _KEPT_BYTES:
            self._kept.popitem(last=False)
        return key

    def _fetched(self, key: str) -> Made:
        if key not in self._kept:
            raise HTTPException(404, "The studio no longer has this. Make it, or check the rules, again.")
        return self._kept[key]


def _static(name: str) -> bytes:
    return files("ruleslawyer.studio").joinpath("static", name).read_bytes()


def _json(data: object, status: int = 200) -> Response:
    """In ASCII, since a file's name need not be valid Unicode."""
    return Response(json.dumps(data), status, media_type="application/json")


async def _body(request: Request, limit: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise HTTPException(413, f"This is larger than the limit of {limit // 1_000_000} MB.")
    return bytes(body)


async def _object(request: Request) -> dict[str, Any]:
    try:
        body = json.loads(await _body(request, REQUEST_BYTES))
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise HTTPException(400, "The request is not a JSON object.")
    return body


def _field(body: dict[str, Any], name: str, default: T) -> T:
    if not isinstance(value := body.get(name, default), type(default)):
        raise HTTPException(400, f"The request's `{name}` is of the wrong kind.")
    return value


def _text(body: dict[str, Any]) -> str | None:
    return None if body.get("text") is None else _field(body, "text", "")


def _refused(_: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return _json({"error": error.detail}, error.status_code)
        case ChangedOnDisk():
            return _json({"error": "The file has changed on disk since it was opened here."}, 409)
        case OSError():
            return _json({"error": f"{error.filename or 'The file'}: {error.strerror or error}."}, 500)
    return _json(
        {"error": str(error)}, 403 if isinstance(error, Outside) else 404 if isinstance(error, NoSuchFile) else 400
    )
