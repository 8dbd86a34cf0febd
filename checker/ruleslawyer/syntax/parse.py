"""A file becomes lines, nested by their indentation, each with the wording and citations above it."""

from dataclasses import field, replace
from functools import partial

from ruleslawyer import limits
from ruleslawyer.english import counted, listed
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.nodes import mutable
from ruleslawyer.sources import Source, Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import over_limit, rewritten, syntax_error
from ruleslawyer.syntax.grammar import BadBraces, Stuck, parse_citations, parse_line, parse_tokens
from ruleslawyer.syntax.keywords import split_citations
from ruleslawyer.syntax.markdown import is_markdown, only_rules
from ruleslawyer.syntax.mistakes import explain
from ruleslawyer.syntax.tokens import Token, TokenLine, token_lines, tokens_between

MOST_ERRORS = 20
_QUOTE_EACH_ROW = 'Write every row like `"##.#"`. Without quotes, `#` starts a comment.'


def parse_file(source: Source) -> tuple[t.Line, ...]:
    """Raises a `Refusal` with a finding for each line that is wrong."""
    outline = _Outline(source)
    for line in token_lines(only_rules(source) if is_markdown(source.name) else source.text):
        outline.add(line)
        if outline.is_hopeless:
            raise Refusal(outline.errors)
    return outline.finish()


def parse_leniently(source: Source) -> tuple[t.Line, ...]:
    """For an editor: the lines that are right, up to where `parse_file` would give up."""
    outline = _Outline(source)
    for line in token_lines(only_rules(source) if is_markdown(source.name) else source.text):
        outline.add(line)
        if outline.is_hopeless:
            break
    return outline.close_all()


def parse_expression(source: Source) -> t.Node:
    tokens = tokens_between(source.text, 0, len(source.text))
    if not tokens:
        raise syntax_error(Span(source, 0, 0), "There is no expression here.", "Write one such as `2d6 + 1 > 7`.")
    try:
        return _expression(source, tokens)
    except Stuck as stuck:
        raise explain(source, stuck, _expression, "") from None


def _expression(source: Source, tokens: list[Token]) -> t.Node:
    return parse_tokens(source, tokens, "expression")


@mutable
class _Open:
    """A line whose block may still grow. `head` is `None` where the line did not parse."""

    head: t.Node | None
    indent: str
    takes_block: bool
    first_word: str = ""
    citations: tuple[t.Citation, ...] = ()
    block_indent: str | None = None
    block: list[t.Line] = field(default_factory=list)
    damaged: bool = False


def _blanks(indent: str) -> str:
    counts = {"tab": indent.count("\t"), "space": indent.count(" ")}
    return listed(counted(count, noun) for noun, count in counts.items() if count)


def _indented_like(above: _Open, span: Span) -> str:
    indent = above.indent
    if above.takes_block and above.head:
        indent += "\t" if "\t" in indent else "    "
    return f"To keep it in that block, put {_blanks(indent)} before `{span.text.splitlines()[0][:80]}`."


class _Outline:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.errors: list[Finding] = []
        self.lines_lost = 0
        self.open = [_Open(None, "", takes_block=True, block_indent="")]

    def add(self, line: TokenLine) -> None:
        tokens, cited = split_citations(line.tokens)
        span = Span(self.source, tokens[0].start, tokens[-1].end)
        head, citations = None, tuple[t.Citation, ...]()
        try:
            self._find_parent(line.indent, span)
            citations = self._citations(cited) if cited else ()
            head = self._parse(tokens, span)
        except Refusal as refusal:
            self.errors += refusal.findings
            self.lines_lost += 1
            self.open[-1].damaged = True
            if line.indent != self.open[-1].block_indent:
                return
        takes_block = head is None or tokens[-1].text == ":"
        self.open.append(_Open(head, line.indent, takes_block, tokens[0].text, citations))

    @property
    def is_hopeless(self) -> bool:
        is_over_limit = any(error.code == "input" for error in self.errors)
        return is_over_limit or len(self.errors) >= MOST_ERRORS or self.lines_lost >= 5 * MOST_ERRORS

    def close_all(self) -> tuple[t.Line, ...]:
        while len(self.open) > 1:
            self._close()
        return self._with_notes(self.open[0])

    def finish(self) -> tuple[t.Line, ...]:
        lines = self.close_all()
        if self.errors:
            raise Refusal(sorted(self.errors, key=lambda finding: finding.span.start))
        return lines

    def _find_parent(self, indent: str, span: Span) -> None:
        """Closes the lines that this one is not under."""
        fits = indent in (entry.block_indent for entry in self.open)
        last = self.open[-1]
        if last.block_indent is None and indent.startswith(last.indent) and indent != last.indent and last.takes_block:
            if len(self.open) > limits.NESTING:
                raise over_limit(span, f"Blocks are nested deeper than the limit of {limits.NESTING}.")
            last.block_indent = indent
        elif fits:
            while self.open[-1].block_indent != indent:
                self._close()
        elif last.damaged:
            raise Refusal([])
        else:
            raise self._misaligned(indent, span)

    def _misaligned(self, indent: str, span: Span) -> Refusal:
        above = self.open[-1].indent
        if len(self.open) == 1:
            return syntax_error(span, "The first line is indented.", "Begin each declaration at the left margin.")
        if not (indent.startswith(above) or above.startswith(indent)) or {" ", "\t"} <= set(indent + above):
            return syntax_error(
                span,
                f"Tabs and spaces are mixed: this line is indented with {_blanks(indent)}, "
                f"but the one above it with {_blanks(above)}.",
                _indented_like(self.open[-1], span),
            )
        if len(indent) > len(above):
            return syntax_error(
                span,
                "This line is indented, but the line above it does not end in `:`.",
                "Line it up with the one above. To carry a long expression over several lines, put it in brackets.",
            )
        return syntax_error(
            span,
            "This line's indentation matches none of the lines above it.",
            _indented_like(self.open[-1], span),
        )

    def _citations(self, tokens: list[Token]) -> tuple[t.Citation, ...]:
        try:
            return parse_citations(self.source, tokens)
        except Stuck as stuck:
            span = Span(self.source, tokens[0].start, tokens[-1].end)
            if tokens[-1].text == ":" and stuck.position == len(tokens) - 1:
                mend = rewritten(
                    replace(span, start=len(self.source.text[: span.start].rstrip())), f": {span.text[:-1]}"
                )
                raise syntax_error(
                    span, "A citation stands at the very end of its line, after the `:`.", mend
                ) from None
            mend = 'Write it like `@3`, `@2..4` or `@"LOOT" 3`, with an `@` before each one.'
            raise syntax_error(span, "After `@` come the numbers of sentences, and then the line ends.", mend) from None

    def _parse(self, tokens: list[Token], span: Span) -> t.Node:
        block = self.open[-1].first_word
        try:
            if not isinstance(self.open[-1].head, t.Map):
                return parse_line(self.source, tokens, block)
            if [token.kind for token in tokens] != ["STRING"]:
                raise syntax_error(span, "Each row of a map stands alone, in quotes.", _QUOTE_EACH_ROW)
            return _expression(self.source, tokens)
        except Stuck as stuck:
            raise explain(self.source, stuck, partial(parse_line, block=block), block) from None
        except BadBraces as braces:
            doubled = braces.span.text.replace("{", "{{").replace("}", "}}")
            raise syntax_error(
                braces.span,
                "In wording, braces hold a constant to print, as in `{deadline}`. For a brace itself, write two.",
                rewritten(braces.span, doubled),
            ) from None

    def _close(self) -> None:
        entry = self.open.pop()
        if entry.head is None:
            return
        span = entry.head.span
        if entry.takes_block and entry.block_indent is None and not entry.damaged:
            mend = "Indent the lines that belong to it."
            if isinstance(entry.head, t.Map):
                mend = 'Put each row below it, indented and in quotes: `"##.#"`. Without quotes, `#` starts a comment.'
            self.errors += syntax_error(span, "This line ends in `:`, but nothing is indented below it.", mend).findings
        block = self._with_notes(entry)
        extent = Span(self.source, span.start, block[-1].extent.end) if block else span
        self.open[-1].block.append(t.Line(entry.head, extent, entry.citations, block))

    def _with_notes(self, entry: _Open) -> tuple[t.Line, ...]:
        lines = []
        notes: list[t.Wording | t.Cite | t.Quote] = []
        for line in entry.block:
            if isinstance(line.head, t.Wording | t.Cite | t.Quote):
                notes += [line.head, *line.notes]
            else:
                lines.append(t.Line(line.head, line.extent, (*notes, *line.notes), line.block))
                notes = []
        if notes and not self.errors:
            self.errors += syntax_error(
                notes[0].span,
                "Wording and citations belong to the line below them, and there is none here.",
                "Move it above its rule, with the same indentation, or make it a comment with `#`.",
            ).findings
        return tuple(lines)
