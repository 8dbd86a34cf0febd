"""The server's rules, tried with plain requests to a studio that each test starts."""

import http.client
import json
import time
from urllib.parse import quote, urlsplit

import pytest

from ruleslawyer.findings import Refusal
from ruleslawyer.service.bundled import bundled, starter
from ruleslawyer.studio.app import REQUEST_BYTES
from ruleslawyer.studio.server import Server

RULES = starter("hunt")


def send(server, path, body=None, *, token=None, **headers):
    address = urlsplit(server.studio.address)
    connection = http.client.HTTPConnection(address.netloc, timeout=120)
    headers = {name: value for name, value in {"Origin": f"http://{address.netloc}", **headers}.items() if value}
    content = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", (token or address.path) + path, content, headers)
    return connection.getresponse()


def ask(server, path, body=None):
    """The last line of the answer."""
    return json.loads(send(server, path, body).read().splitlines()[-1])


def test_it_listens_on_loopback_only_and_says_when_the_port_is_taken(serve, folder):
    host, port = serve().socket.getsockname()
    assert host == "127.0.0.1"
    with pytest.raises(Refusal, match="is in use"):
        Server(folder, port)


def test_every_request_needs_the_token_the_host_and_the_origin(serve, folder):
    server = serve()
    for path in ("", "static/studio.js", "folder"):
        assert send(server, path).status == 200
        assert {send(server, path, token=token).status for token in ("/", "/wrong/", "/%C3%A9/")} == {403}
        assert send(server, path, Host="elsewhere.example").status == 403
        assert send(server, path, Origin="http://elsewhere.example").status == 403
    assert {send(server, "new", {"starter": "plain"}, Origin=origin).status for origin in ("", "null")} == {403}
    assert not list(folder.iterdir())


def test_it_reads_and_writes_only_inside_the_folder(serve, folder):
    (folder.parent / ".git").mkdir()  # So the commands would read the whole project.
    outside = folder.parent / "private.rules"
    outside.write_text("const private = 1\n")
    (folder / "link.rules").symlink_to(outside)
    (folder / "user.rules").write_text('use "../private.rules"\n')
    server = serve()
    for name in ("../private.rules", str(outside), "link.rules"):
        assert send(server, f"file?name={quote(name)}").status == 403
        assert send(server, "save", {"name": name, "text": "", "overwrite": True}).status == 403
    for name in ("run.sh", ".hidden/a.rules"):
        assert send(server, "save", {"name": name, "text": "", "overwrite": True}).status == 400
    assert ask(server, "folder")["files"] == ["user.rules"]
    assert ask(server, "document?name=../up.md", b"Hello.")["name"] == "up.md"
    assert "outside the folder" in ask(server, "job/outline", {"name": "user.rules"})["errors"][0]["message"]
    assert outside.read_text() == "const private = 1\n"
    assert {path.name for path in folder.parent.iterdir()} == {".git", "opened", "private.rules"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_save_keeps_the_encoding_and_the_line_ends(serve, folder, encoding):
    text = "# The “café” is déjà vu, and the rôle is naïve.\n" + RULES
    (folder / "a.rules").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    server = serve()
    opened = ask(server, "file?name=a.rules")
    assert opened["text"] == text
    ask(server, "save", {"name": "a.rules", "text": text + "# Été\n", "version": opened["version"]})
    assert (folder / "a.rules").read_bytes() == (text + "# Été\n").replace("\n", "\r\n").encode(encoding)


def test_a_save_that_fails_leaves_the_file_whole(serve, folder, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (folder / "a.rules").write_text(RULES)
    monkeypatch.setattr("os.fsync", full)
    assert "No space left" in ask(serve(), "save", {"name": "a.rules", "text": "x", "overwrite": True})["error"]
    assert [path.read_text() for path in folder.iterdir()] == [RULES]


def test_requests_are_limited_and_bad_ones_are_named(serve):
    server = serve()
    assert "limit of 8 MB" in ask(server, "save", b" " * (REQUEST_BYTES + 1))["error"]
    assert (
        "limit of 2 MB" in ask(server, "save", {"name": "a.rules", "text": "x" * 2_000_001, "overwrite": True})["error"]
    )
    for body in (b"[", b"[]", {"name": 1, "text": ""}, {"name": "a.rules"}):
        assert send(server, "save", body).status == 400


def test_a_finding_is_told_with_its_question_before_the_report_and_its_rulings(serve, folder):
    (folder / "a.rules").write_text(RULES.replace("    4    -> 1\n", ""))
    lines = [json.loads(line) for line in send(serve(), "job/check", {"name": "a.rules"})]
    found, summed, ruled = (next(x for x in lines if key in x) for key in ("finding", "summary", "fixes"))
    assert found["finding"]["question"].startswith("What does a roll of 4 give")
    assert lines.index(found) < lines.index(summed) < lines.index(ruled)
    assert ruled["fixes"]
    assert ruled["id"] == found["finding"]["id"]


@pytest.mark.slow
def test_a_long_check_is_killed_when_unwanted_or_late_and_its_death_is_told(serve, folder):
    (folder / "a.rules").write_text(RULES)
    (folder / "ruleslawyer.toml").write_text("jobs = 1\n")
    server = serve()
    children = server.studio.children
    long = {"name": ask(server, "new", {"example": bundled()["heist"].name})["name"]}

    def running():
        response = send(server, "job/check", long)
        response.readline()
        return response, children.by_job["check"].process

    response, process = running()
    response.close()
    for _ in range(600):
        time.sleep(0.05)
        if "check" not in children.by_job:
            break
    process.join(30)
    assert process.exitcode is not None

    response, process = running()
    process.kill()
    assert b"stopped unexpectedly" in response.read()

    children.seconds = 0
    assert "so it was stopped" in ask(server, "job/check", long)["error"]
    children.seconds = 120
    assert ask(server, "job/check", {"name": "a.rules"})["done"]
