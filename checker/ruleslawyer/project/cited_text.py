"""A scenario's text, in the form in which ready rulings read it."""

from ruleslawyer.core.scenario import Scenario
from ruleslawyer.fixes import cited
from ruleslawyer.project.settings import Settings
from ruleslawyer.prose.document import Document, Grid, Sentence
from ruleslawyer.syntax import tree as t
from ruleslawyer.typecheck.load import has_text


def cited_text(scenario: Scenario, settings: Settings) -> cited.CitedText:
    """Only of the texts that a `source` line names: the prose of a Markdown scenario is its writer's to edit."""
    if not has_text(scenario):
        return cited.CitedText()
    from ruleslawyer.prose.citations.resolve import resolve

    texts = [text for text in resolve(scenario, settings.sources, settings.read).present if text.line]
    known = {each: _described(each, text.index.document) for text in texts for each in text.index.document.sentences}
    lines = [
        cited.CitingLine(line.span, line.extent, tie.citation.rule, own)
        for text in texts
        for tie in text.ties
        if tie.citation.reason is None and not isinstance((line := tie.citation.line).head, t.Edit)
        if (own := tuple(known[each] for each in tie.sentences if not each.is_label))
    ]
    words = " ".join(each.text.shown for each in known)
    last = next((known[each] for each in reversed(known) if not each.is_label), None)
    return cited.CitedText(lines, words, lines[-1].sentences[-1] if lines else last)


def _described(sentence: Sentence, document: Document) -> cited.Sentence:
    if not isinstance(grid := sentence.block, Grid):
        return cited.Sentence(sentence.heading, sentence.number)
    row = next((row for row in grid.rows if row.span.start <= sentence.span.start < row.span.end), None)
    section = next(section for section in document.sections if grid in section.blocks)
    above = [s.number for s in section.sentences if s.number < sentence.number and not isinstance(s.block, Grid)]
    cells = tuple(cell.shown for cell in row.cells) if row else (sentence.text.shown,)
    return cited.Sentence(sentence.heading, sentence.number, cells, max(above, default=None))
