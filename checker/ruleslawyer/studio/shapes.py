"""The service's answers in the shapes that `page/src/shapes.ts` declares. Offsets count code points."""

from pathlib import Path

from ruleslawyer.english import capitalized, spoken
from ruleslawyer.findings import Finding
from ruleslawyer.service import choices, editing
from ruleslawyer.service.pointing import Hint
from ruleslawyer.sources import Span
from ruleslawyer.studio.asking import Told


def place(span: Span) -> Told:
    return {"file": Path(span.source.name).as_posix(), "from": span.start, "to": span.end, "line": span.line}


def finding_shape(finding: Finding, name: str) -> Told:
    witness = finding.witness
    return {
        "id": name,
        "code": finding.code,
        "subject": finding.subject,
        "severity": finding.severity,
        "question": finding.question,
        "message": finding.message,
        "mend": finding.mend,
        "place": place(finding.span),
        "story": list(witness.story) if witness else [],
    }


def hint_shape(hint: Hint) -> Told:
    odds = hint.chances.values if hint.chances else ()
    return {
        "code": hint.code,
        "sentences": [hint.wording] if hint.wording else hint.sentences,
        "bars": [{"label": label, "share": float(chance)} for label, chance in odds],
    }


def rulings_shape(scenario: editing.Scenario) -> list[Told]:
    return [
        {
            "title": editing.wording_of(ruling, scenario) or capitalized(spoken(ruling.name)),
            "kind": ruling.kind,
            "says": " ".join(editing.said_by(ruling, scenario)),
            "subjects": subjects,
            "place": place(ruling.extent),
        }
        for ruling, subjects in editing.rulings_of(scenario).items()
    ]


def outline_shape(outline: editing.Outline, name: str) -> Told:
    shape: Told = {
        "errors": [finding_shape(error, "") for error in outline.errors],
        "keywords": editing.keywords(),
        "texts": [_text(text) for text in outline.texts],
        "game": None,
    }
    if scenario := outline.scenario:
        shape["texts"] = shape["texts"] or _own_wording(outline, name)
        shape["game"] = {
            "players": choices.players_of(scenario),
            "choices": [each._asdict() for each in choices.choices(scenario)],
            "rolls": choices.rolls_of(scenario),
            "hasResults": choices.has_results(scenario),
        }
    return shape


def _text(text: editing.Coverage) -> Told:
    sections = []
    for section in text.document.sections:
        blocks: dict[object, Told] = {}
        for sentence in section.sentences:
            marker = getattr(sentence.block, "marker", None)
            # A table has no marker, and each of its rows stands alone.
            block = blocks.setdefault(
                sentence if marker is None else sentence.block, {"marker": marker or "", "sentences": []}
            )
            rows = getattr(sentence.block, "rows", ())
            row = next((row for row in rows if row.span.start <= sentence.span.start < row.span.end), None)
            ties = (text.ties or {}).get(sentence.span.start, [])
            block["sentences"].append(
                {
                    "number": sentence.number,
                    "text": sentence.text.shown,
                    "cells": [cell.shown for cell in row.cells] if row else None,
                    "place": place(sentence.span),
                    "status": "plain" if text.ties is None else text.status(sentence),
                    "about": ", ".join(text.rules(sentence)) or text.reason(sentence) or "",
                    "lines": [place(tie.citation.line.extent) for tie in ties],
                }
            )
        sections.append({"heading": section.heading, "blocks": list(blocks.values())})
    return {"file": Path(text.document.source.name).as_posix(), "sections": sections}


def _own_wording(outline: editing.Outline, name: str) -> list[Told]:
    """Rules that cite no text have the sentences that stand above them."""
    assert outline.scenario is not None
    sections: dict[str, list[Told]] = {outline.scenario.title: []}
    for each in outline.scenario.written:
        if each.notes.wording and Path(each.span.source.name) == Path(name):
            text = editing.wording_of(each, outline.scenario)
            sentence = {"number": 0, "text": text, "place": place(each.notes.wording.span)}
            sentence |= {"status": "cited", "about": each.name, "lines": [place(each.extent)]}
            heading = each.section or outline.scenario.title
            sections.setdefault(heading, []).append({"marker": "", "sentences": [sentence]})
    return [{"file": "", "sections": [{"heading": heading, "blocks": own} for heading, own in sections.items()]}]
