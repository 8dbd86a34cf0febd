"""Listening, on this machine only."""

import socket
from contextlib import suppress
from pathlib import Path

import uvicorn

from ruleslawyer.findings import Refusal
from ruleslawyer.sources import Unreadable
from ruleslawyer.studio.app import Studio
from ruleslawyer.studio.folder import Folder

USUAL_PORT = 7853


class Server:
    """It listens from the moment that it is made. Without a `port`, it takes the usual one, or else any."""

    def __init__(self, path: Path, port: int | None = None) -> None:
        if not path.exists():
            raise Refusal.of_file(str(path), "There is no such file or folder.")
        real = path.resolve()
        folder, first = (Folder(real), "") if real.is_dir() else (Folder(real.parent), real.name)
        if first:
            try:
                folder.file(first)
            except Unreadable as problem:
                raise Refusal.of_file(str(path), str(problem)) from None
        self.socket = _listening(port)
        self.studio = Studio(folder, first, self.socket.getsockname()[1])
        config = uvicorn.Config(
            self.studio.app, lifespan="off", ws="none", log_level="error", access_log=False, proxy_headers=False,
            server_header=False, limit_concurrency=64, timeout_graceful_shutdown=2,
        )  # fmt: skip
        self._uvicorn = _Uvicorn(config, self.studio)

    def run(self) -> None:
        with self.socket:
            self._uvicorn.run([self.socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


class _Uvicorn(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, studio: Studio) -> None:
        super().__init__(config)
        self._studio = studio

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """A running check would hold its connection open."""
        self._studio.children.close()
        await super().shutdown(sockets)
        self._studio.children.close()


def _listening(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", USUAL_PORT))
    try:
        return socket.create_server(("127.0.0.1", port or 0))
    except OSError:
        raise Refusal.of_file("--port", f"Port {port} is in use, or not allowed. Name another, or none.") from None
