"""Finding one's way in rules: definitions, references, what may be typed, and the outline."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import field, replace
from functools import cached_property
from pathlib import Path

from ruleslawyer import limits
from ruleslawyer.findings import Finding
from ruleslawyer.library import WORDS, library_source, path_of
from ruleslawyer.nodes import node, record
from ruleslawyer.project.loading import holds_rules
from ruleslawyer.project.walk import find_files, is_checkable
from ruleslawyer.prose.citations.cited import name_of
from ruleslawyer.prose.citations.resolve import Tie
from ruleslawyer.prose.document import Sentence
from ruleslawyer.service import editing
from ruleslawyer.service.names import Key, Mention, mentions_in
from ruleslawyer.service.workspace import Workspace
from ruleslawyer.sources import Source, Span, Unreadable, decode, project_root
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.markdown import is_markdown, rules_blocks
from ruleslawyer.syntax.parse import parse_leniently
from ruleslawyer.syntax.tokens import tokens_between
from ruleslawyer.typecheck.builtins import BUILT_INS
from ruleslawyer.typecheck.includes import Contents, gather_leniently
from ruleslawyer.typecheck.tabletop_calls import CALLS, NAMES
from ruleslawyer.typecheck.words import built_in_words
from ruleslawyer.typecheck.written_types import BUILT_IN_TYPES

__all__ = ["Completion", "Entry", "Script", "is_writers", "path_of"]

_BUILT_IN_FIELDS = ("owner", "place", "x", "y")
_IMPLIED = ("Player", "Area", "anyone", "it")
_RULES_SUFFIXES = (".rules", ".md", ".markdown")


@record
class Completion:
    text: str
    kind: str
    """`keyword`, `local`, `field`, or the first word of its declaration."""
    detail: str = ""


@record
class Entry:
    """A line of the outline."""

    name: str
    kind: str
    span: Span
    extent: Span
    inner: list["Entry"] = field(default_factory=list)


def is_writers(path: Path) -> bool:
    """Whether it is a file to check. Those of the library do not stand alone."""
    return is_checkable(path) and path.parent != path_of(library_source(WORDS)).parent


def is_same_file(span: Span, path: Path) -> bool:
    return os.path.realpath(span.source.name) == os.path.realpath(path)


@node
class Script:
    """A file, as far as it can be read. It never changes, so each answer is worked out once."""

    workspace: Workspace
    path: Path

    def read(self, path: Path) -> Source:
        return Source(str(path), decode(self.workspace.settings.read(path, limits.PROSE_FILE_BYTES)))

    @cached_property
    def source(self) -> Source:
        with suppress(Unreadable):
            return self.read(self.path)
        return Source(str(self.path), "")

    @cached_property
    def has_rules(self) -> bool:
        return len(self.source.text) <= limits.RULES_FILE_BYTES and holds_rules(self.path, self.workspace.settings)

    @cached_property
    def contents(self) -> Contents:
        folders = (project_root(self.path), *self.workspace.settings.sources)
        return gather_leniently(self.source, self.read, folders) if self.has_rules else Contents()

    @cached_property
    def outline(self) -> editing.Outline:
        return editing.outline(self.workspace, self.path)

    @cached_property
    def mentions(self) -> list[Mention]:
        words = [replace(line, layer=limits.INCLUDE_DEPTH) for line in built_in_words().values()]
        return mentions_in([*(line for line, _ in self.contents.lines), *words])

    def users(self, folder: Path | None = None) -> Iterator["Script"]:
        """The rules that include or cite this file: those under `folder`, or else those beside it and one up."""
        if folder:
            paths = [path.absolute() for path in find_files([folder], self.workspace.settings).files]
        else:
            near = dict.fromkeys((self.path.parent, self.path.parent.parent))
            paths = [path for each in near if each.is_relative_to(project_root(self.path)) for path in each.glob("*")]
        others = [Script(self.workspace, path) for path in sorted(paths) if path.suffix.lower() in _RULES_SUFFIXES]
        others = [other for other in others if not is_same_file(Span(other.source, 0, 0), self.path)]
        names = [self.path.name]
        for name in names:
            for other in [other for other in others if name in other.source.text and other.has_rules]:
                others.remove(other)
                names.append(other.path.name)
                yield other

    def includes(self, path: Path) -> bool:
        return any(is_same_file(Span(file, 0, 0), path) for file in self.contents.files)

    @cached_property
    def whole(self) -> "Script":
        """Itself, or for a part that does not load alone, a scenario that includes it."""
        if not self.has_rules or not any(error.code == "type" for error in self.outline.errors):
            return self
        return next((user for user in reversed([*self.users()]) if user.includes(self.path)), self)

    @property
    def errors(self) -> Sequence[Finding]:
        return self.whole.outline.errors if self.source.text.strip() else ()

    def mention_at(self, offset: int) -> Mention | None:
        here = (each for each in self.whole.mentions if each.span.start <= offset <= each.span.end)
        return next((each for each in here if is_same_file(each.span, self.path)), None)

    def declarations(self, key: Key) -> list[Mention]:
        """Without those of a host that the scenario replaces."""
        found = [each for each in self.whole.mentions if each.key == key and each.declares]
        layer = min((each.top.layer for each in found), default=0)
        return [each for each in found if each.top.layer == layer]

    def sharing(self, key: Key) -> list["Script"]:
        """Every scenario of the project that has a file in which this is declared."""
        found = {os.path.realpath(self.whole.path): self.whole}
        homes = {each.span.source.name for each in self.whole.mentions if each.key == key and not each.is_built_in}
        for home in map(Path, sorted(homes)):
            script = Script(self.workspace, home)
            for each in (script, *script.users(project_root(self.path))):
                if each.includes(home) and any(m.key == key and m.declares for m in each.mentions):
                    found.setdefault(os.path.realpath(each.path), each)
        return list(found.values())

    def references(self, key: Key) -> list[Mention]:
        every = (each for script in self.sharing(key) for each in script.mentions if each.key == key)
        return list({(os.path.realpath(each.span.source.name), each.span.start): each for each in every}.values())

    def ties(self) -> Iterator[tuple[Sentence, Tie]]:
        for text in self.whole.outline.texts:
            for tie in {id(tie): tie for ties in (text.ties or {}).values() for tie in ties}.values():
                yield from ((sentence, tie) for sentence in tie.sentences)

    def cited_at(self, offset: int) -> list[Sentence]:
        """The sentences of the citation that stands there."""
        return [sentence for sentence, tie in self.ties() if self._holds(tie.citation.place.span, offset)]

    def citing(self, offset: int) -> list[Tie]:
        """The citations of the sentence that stands there."""
        scripts = [self] if self.has_rules else self.users()
        return [tie for script in scripts for sentence, tie in script.ties() if self._holds(sentence.span, offset)]

    def definitions(self, offset: int) -> list[Span]:
        """Of a name; or the sentences of a citation; or the rules of a sentence."""
        if mention := self.mention_at(offset):
            return [each.span for each in self.declarations(mention.key)]
        cited = [sentence.span for sentence in self.cited_at(offset)]
        return cited or [tie.citation.line.span for tie in self.citing(offset)]

    def _holds(self, span: Span, offset: int) -> bool:
        return span.start <= offset <= span.end and is_same_file(span, self.path)

    def completions(self, offset: int) -> list[Completion]:
        start = self.source.text.rfind("\n", 0, offset) + 1
        if not self._is_code(start, offset):
            return []
        before = self.source.text[start:offset]
        is_field = bool(re.search(r"[\w)\]]\.\w*$", before))
        mentions = sorted(self.whole.mentions, key=lambda each: -each.top.layer)
        tops = [each.top for each in mentions if each.top.span.start <= offset and is_same_file(each.span, self.path)]
        top = max(tops, key=lambda line: line.span.start, default=None)
        is_under = top is not None and (before[:1].isspace() or offset <= top.extent.end)
        if is_field:
            found = [Completion(name, "field") for name in _BUILT_IN_FIELDS]
        else:
            words = (*editing.keywords(), *BUILT_INS, *BUILT_IN_TYPES, *CALLS, *NAMES, *_IMPLIED)
            found = [Completion(word, "keyword") for word in words]
            found += [Completion(each.name, "def", each.signature) for each in editing.built_ins()]
        for each in mentions:
            if each.declares and each.key.is_field == is_field:
                kind = "field" if is_field else "local" if each.key.bound_at else _kind(each.declares)
                if kind != "local" or (is_under and each.top is top):
                    found.append(Completion(each.key.text, kind, " ".join(each.declares.span.text.split())))
        return list({each.text: each for each in found}.values())

    def _is_code(self, line_start: int, offset: int) -> bool:
        if not self.has_rules:
            return False
        if is_markdown(self.source.name) and not any(b.start <= offset <= b.end for b in rules_blocks(self.source)):
            return False
        tokens = tokens_between(self.source.text, line_start, offset)
        rest = self.source.text[tokens[-1].end if tokens else line_start : offset]
        return "#" not in rest and not (tokens and tokens[-1].kind == "unclosed")

    def entries(self) -> list[Entry]:
        """The declarations, under their sections."""
        return _entries(parse_leniently(self.source)) if self.has_rules else []


def _kind(line: t.Line) -> str:
    return line.span.text.split()[0].rstrip(":")


def _entries(lines: Sequence[t.Line]) -> list[Entry]:
    found: list[Entry] = []
    for line in lines:
        match head := line.head:
            case tt.Phase(name) | tt.Step(name) | t.Amend(name) | t.Named(name):
                entry = Entry(name.text, _kind(line), name.span, line.extent, _entries(line.block))
            case tt.PieceField(name) | t.Option(name):
                entry = Entry(name.text, "field", name.span, line.extent)
            case tt.Areas(names) | tt.Piles(names):
                entry = Entry(", ".join(name.text for name in names), _kind(line), head.span, line.extent)
            case t.Section() | t.Players() | t.Field() | t.Term() | tt.Host() | tt.Play():
                entry = Entry(name_of(line).strip() or "…", _kind(line), head.span, line.extent, _entries(line.block))
            case _:
                found += _entries(line.block)
                continue
        if found and found[-1].kind == "section" and entry.kind != "section":
            section = found.pop()
            entry = replace(section, extent=replace(section.extent, end=line.extent.end), inner=[*section.inner, entry])
        found.append(entry)
    return found
