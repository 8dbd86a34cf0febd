"""Markdown as GitHub reads it, with its pictures as files beside it."""

import os
import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from textwrap import indent
from urllib.parse import quote

from ruleslawyer.book.document import Document
from ruleslawyer.book.writers.data import Node, document_data

PICTURE_NAME = re.compile(r"[0-9a-f]{12}\.svg")
_STYLES = {"term": "*", "strong": "**", "strong_term": "***", "code": "*", "plain": "", "added": ""}


def markdown(document: Document, folder: str) -> tuple[str, dict[str, str]]:
    """The text, and the pictures that it expects in `folder`. A picture's name changes whenever it does."""
    data = document_data(document)
    writer = _Writer(folder, len(data["chapters"]) > 1)
    return "\n\n".join(filter(None, writer.book(data))) + "\n", writer.pictures


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#$~]|&(?=#?\w+;)|!$|:(?=[\w+-]+:)", r"\\\g<0>", " ".join(re.split(r"[\t\n]", text)))


def _text(runs: Sequence[Node]) -> str:
    pieces = []
    for run in runs:
        mark, text = _STYLES[run["style"]], escaped(run["text"])
        text = f"{mark}{text.strip()}{mark}" if mark and text.strip() else text
        text = f"<ins>{text}</ins>" if run["style"] == "added" else text
        pieces.append(f"[{text}](#{quote(run['target'])})" if run["target"] else text)
    # What would start a list or underline a heading.
    return re.sub(r"^(\d+(?=[.)]( |$))|(?=[-+=]))", r"\1\\", "".join(pieces).strip())


def _anchor(name: str) -> str:
    return f'<a id="{name}"></a>' if name else ""


class _Writer:
    def __init__(self, folder: str, is_collection: bool) -> None:
        self.folder, self.is_collection = folder, is_collection
        self.pictures: dict[str, str] = {}

    def book(self, data: Node) -> Iterator[str]:
        if not data["has_cover"]:
            yield from (self.blocks(chapter["blocks"]) for chapter in data["chapters"])
            return
        yield f"# {escaped(data['title'])}"
        yield f"*{escaped(data['subtitle'])}*"
        yield self.blocks(data["preface"])
        contents = []
        for chapter in data["chapters"]:
            contents += [f"- [{escaped(chapter['title'])}](#{chapter['anchor']})"] * self.is_collection
            contents += [
                f"{'  ' * self.is_collection}- [{escaped(x['text'])}](#{x['anchor']})" for x in chapter["contents"]
            ]
        yield "\n".join(contents)
        for chapter in data["chapters"]:
            if self.is_collection or chapter["title"] != data["title"]:
                yield f"## {_anchor(chapter['anchor'])}{escaped(chapter['title'])}"
            yield self.blocks(chapter["blocks"])

    def blocks(self, blocks: Sequence[Node]) -> str:
        return "\n\n".join(piece for block in blocks for piece in self._block(block) if piece)

    def _block(self, block: Node) -> Iterator[str]:
        anchor = _anchor(block["anchor"])
        match block["kind"]:
            case "heading":
                yield f"{'#' * (block['level'] + self.is_collection)} {anchor}{escaped(block['text'])}"
            case "paragraph":
                yield anchor + _text(block["text"])
            case "items":
                yield self._items(block)
            case "grid":
                yield "\n".join(_grid(block))
            case "picture":
                yield from (piece for picture in block["parts"] for piece in self._picture(picture))
            case "entry":
                tag = f" ({_text(block['tag'])})" if block["tag"] else ""
                yield f"{'#' * (4 + self.is_collection)} {anchor}{_text(block['title'])}{tag}"
                yield self.blocks(block["blocks"])
                yield from (piece for picture in block["margin"] for piece in self._picture(picture))
            case "aside":
                lines = f"{anchor}**{_text(block['label'])}**\n\n{self.blocks(block['blocks'])}".split("\n")
                yield "\n".join(f"> {line}".rstrip() for line in lines)
            case "folded":
                summary = f"<summary>{anchor}{block['label']}</summary>"
                yield from (f"<details>{summary}", self.blocks(block["blocks"]), "</details>")
            case "listing":
                yield indent(block["text"], "    ")
            case "abreast":
                yield self.blocks(block["blocks"])
            case "noted":
                yield self.blocks([*block["blocks"], *block["notes"]])
            case "sheet":
                yield self.blocks([block["heading"], *block["blocks"]])

    def _items(self, block: Node) -> str:
        items = []
        for number, item in enumerate(block["parts"], block["start"] or 0):
            marker = "- " if block["start"] is None else f"{number}. "
            marker = f"- {chr(ord('a') + number - 1)}. " if block["is_lettered"] else marker
            inner = indent(self.blocks(item["blocks"]), " " * (marker.index(" ") + 1))
            items.append(marker + _anchor(item["anchor"]) + _text(item["text"]) + (f"\n\n{inner}\n" if inner else ""))
        return "\n".join(items).rstrip("\n")

    def _picture(self, picture: Node) -> Iterator[str]:
        name = f"{sha256(picture['svg'].encode()).hexdigest()[:12]}.svg"
        self.pictures[name] = picture["svg"] + "\n"
        yield f"![{escaped(picture['description'])}]({quote(os.fsencode(self.folder))}/{name})"
        yield _text(picture["caption"])


def _grid(block: Node) -> Iterator[str]:
    yield f"| {' | '.join(map(_text, block['head']))} |"
    yield f"|{'|'.join(' ---: ' if n in block['figures'] else ' --- ' for n in range(len(block['head'])))}|"
    for anchor, row in zip(block["anchors"], block["rows"], strict=True):
        yield f"| {_anchor(anchor)}{' | '.join(map(_text, row))} |"
