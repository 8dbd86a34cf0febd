"""Giving something a new name in every file that mentions it, or saying why that would not be safe."""

import unicodedata
from collections import defaultdict
from pathlib import Path

from ruleslawyer.builtins.table import BUILT_INS
from ruleslawyer.service.misuse import Misuse
from ruleslawyer.service.names import Mention
from ruleslawyer.service.navigation import Script
from ruleslawyer.sources import Source, Span
from ruleslawyer.syntax.tokens import RESERVED, tokens_between
from ruleslawyer.typecheck.tabletop_calls import CALLS, NAMES

_KNOWN_BY_NAME = ("Kind", "Player")


def renamable(script: Script, offset: int) -> Mention:
    """Raises `Misuse`."""
    mention = script.mention_at(offset)
    if not mention:
        raise Misuse("There is no name here.")
    key = mention.key
    if key.text in _KNOWN_BY_NAME or not script.declarations(key):
        raise Misuse(f"`{key.text}` is not a name of your own.")
    # Under a new name, a `game_length` would load, and no longer replace the host's.
    if any(each.key == key and each.is_built_in for each in script.whole.mentions):
        raise Misuse(f"The library knows `{key.text}` by that name, so it must keep it.")
    return mention


def rename(script: Script, offset: int, name: str) -> list[Span]:
    """Where to put the new name. Every scenario that loaded has been loaded with it. Raises `Misuse`."""
    key, tokens = renamable(script, offset).key, tokens_between(name, 0, len(name))
    is_word = [(token.kind, token.end - token.start) for token in tokens] == [("word", len(name))]
    if not is_word or name in RESERVED or name[0].isdigit():
        raise Misuse(f"`{name}` cannot be a name. Use letters, digits and `_`, and no reserved word or die.")
    if (plain := unicodedata.normalize("NFC", name)) == key.text:
        return []
    scripts, mentions = script.sharing(key), script.references(key)
    for each in scripts:
        if each.whole.outline.errors:
            raise Misuse(f"{each.path.name} has errors, which could hide a use of `{key.text}`. Mend them first.")
        tops = {mention.top for mention in each.mentions if mention.key == key}
        for other in each.mentions:
            is_apart = (key.bound_at or other.key.bound_at) and other.top not in tops
            if other.key.text == plain and other.key.is_field == key.is_field and not is_apart:
                raise Misuse(f"`{name}` is already used, on line {other.span.line} of {_file(other.span)}.")
    if not key.is_field and plain in (*BUILT_INS, *CALLS, *NAMES):
        raise Misuse(f"`{name}` is a built-in name.")
    spans, workspace = [mention.span for mention in mentions], script.workspace
    by_file: defaultdict[Source, list[Span]] = defaultdict(list)
    for span in spans:
        by_file[span.source].append(span)
    for source, own in by_file.items():
        text = source.text
        for span in sorted(own, key=lambda span: -span.start):
            text = text[: span.start] + name + text[span.end :]
        workspace = workspace.with_text(Path(source.name), text)
    for each in scripts:
        for error in Script(workspace, each.whole.path).outline.errors:
            raise Misuse(f"That would break line {error.line} of {_file(error.span)}. {error.message}")
    return spans


def _file(span: Span) -> str:
    return Path(span.source.name).name
