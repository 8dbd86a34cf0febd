"""Rules that would pass for prose, and so for sound, because of a slip in a name."""

import re
from pathlib import PurePath

from ruleslawyer.findings import Finding
from ruleslawyer.sources import Source

_DECLARATION = re.compile(
    r"""^[ \t>]*(
        (scenario|source|use)\ +["“] | players\ +\w+\ *(,\ *\w+\ *)+$ | (const|type|def)\ +\w+(\(.*\))?\ *=
        | (state|param|odds|always|never|possible|example)\ +\w+([(\[].*[)\]])?:\ *\S+
        | (table|setup|action|event|rule|outcome|reading|ruling|pieces)\ +\w+.*:\ *$
    )""",
    re.MULTILINE | re.VERBOSE,
)
_NEARLY_RULES = re.compile(r"\W*(rule|rules\w*\S*|rulse|ruels)\W*", re.IGNORECASE)


def is_saved_as_text(path: PurePath) -> bool:
    """Notepad adds `.txt` to a name, and Windows hides it."""
    return path.name.lower().endswith(".rules.txt")


def declares_something(text: str) -> bool:
    return bool(_DECLARATION.search(text))


def mismarked_blocks(source: Source) -> list[Finding]:
    """Fenced blocks of rules whose mark is only nearly `rules`."""
    if not re.search(r"(```|~~~)\W*ru", source.text, re.IGNORECASE):
        return []
    from markdown_it import MarkdownIt

    return [
        Finding(
            "input",
            source.name,
            f"This block is marked `{mark}`, so its rules were not checked.",
            source.line_span(token.map[0] + 1),
            mend="Mark it `rules`, or `text` if it is only an illustration.",
        )
        for token in MarkdownIt().parse(source.text)
        if token.type == "fence" and token.map
        for mark in token.info.split()[:1]
        if mark.lower() != "rules" and _NEARLY_RULES.fullmatch(mark) and declares_something(token.content)
    ]
