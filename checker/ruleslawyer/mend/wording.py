"""A line that cites with `@` has its sentences as its wording."""

from collections.abc import Sequence
from dataclasses import replace

from ruleslawyer.core.declarations import Declaration
from ruleslawyer.core.notes import Cite, Wording
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Line
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.mend.edits import revisions
from ruleslawyer.prose.citations.resolve import TiedText


def cites_inline(scenario: Scenario) -> bool:
    lines = (node for node in walk(scenario.written) if isinstance(node, Declaration | Line))
    return any(isinstance(each, Cite) and each.inline for line in lines for each in line.notes.citations)


def with_cited_wording(scenario: Scenario, texts: Sequence[TiedText]) -> Scenario:
    """The sentences are as the rulings leave them. Raises `Refusal` if one of their edits leads nowhere."""
    cited = {tie.citation.place.span: tie.sentences for text in texts for tie in text.ties}
    edits = [edit for revision in revisions(scenario, texts, Configuration(scenario)) for edit in revision.edits]
    mended = {sentence.span: "" for edit in edits if edit.kind != "add" for sentence in edit.sentences}
    mended |= {edit.sentences[0].span: edit.words for edit in edits if edit.kind == "reword"}

    def worded(declared: Declaration) -> Declaration:
        inline = [each for each in declared.notes.citations if isinstance(each, Cite) and each.inline]
        sentences = dict.fromkeys(sentence for each in inline for sentence in cited.get(each.span, ()))
        words = " ".join(filter(None, (mended.get(each.span, each.text.shown) for each in sentences)))
        if declared.notes.wording or not words:
            return declared
        return replace(declared, notes=replace(declared.notes, wording=Wording((words,), inline[0].span)))

    surface = None if scenario.surface is None else tuple(map(worded, scenario.surface))
    return replace(scenario, declarations=tuple(map(worded, scenario.declarations)), surface=surface)
