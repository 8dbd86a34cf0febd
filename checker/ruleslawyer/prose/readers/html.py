"""HTML, whole or within Markdown."""

import re
from html import unescape

from ruleslawyer.prose.document import Content
from ruleslawyer.prose.readers.builder import Builder
from ruleslawyer.sources import Source

_CSS_STYLES = {
    "bold": re.compile(r"font-weight: ?(?:bold|[6-9]00)"),
    "italic": re.compile(r"font-style: ?italic"),
    "underline": re.compile(r"text-decoration: ?underline"),
}
# The standard library's parser gives no exact places for entities, and on older Pythons takes quadratic time.
_PIECE = re.compile(
    r"""<!--.*?(?:-->|\Z)|<[!?][^<>]*>
    |<(?P<raw>script|style|title|template|svg|textarea)\b[^<>]*(?<!/)>.*?(?:</(?P=raw)\s*>|\Z)
    |<(?P<end>/?)(?P<tag>[a-z][\w:-]*+)(?P<attributes>(?:=\s*"[^"<]*"|=\s*'[^'<]*'|[^<>])*+)>
    |(?P<entity>&\#?\w{1,31};)""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([\w:-]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+)))?""")


def read_html(source: Source) -> Content:
    builder = Builder(source)
    feed(builder, 0, len(source.text))
    return builder.finish()


def feed(builder: Builder, start: int, end: int) -> None:
    """Reads a part of the source as HTML."""
    for match in _PIECE.finditer(builder.content.source.text, start, end):
        builder.copy(start, match.start())
        start = match.end()
        if match["entity"]:
            builder.text_at(unescape(match[0]), match.start())
        elif match["end"]:
            builder.close(match["tag"].lower(), match.end())
        elif match["tag"]:
            pairs = _ATTRIBUTE.findall(match["attributes"])
            attributes = {name.lower(): unescape("".join(values)) for name, *values in pairs}
            builder.open(match["tag"].lower(), attributes, match.start())
        if match["raw"] or match["tag"]:
            builder.content.styles.update(name for name, css in _CSS_STYLES.items() if css.search(match[0]))
    builder.copy(start, end)
