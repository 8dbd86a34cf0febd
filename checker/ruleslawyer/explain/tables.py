"""Naming every case that a table leaves out, or covers twice."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby

from ruleslawyer.core.declarations import Table
from ruleslawyer.core.statements import Row
from ruleslawyer.core.types import Type
from ruleslawyer.english import listed
from ruleslawyer.evidence.kinds import Stretch
from ruleslawyer.explain.host import with_host
from ruleslawyer.findings import Finding, Label
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.values import number_text, show

_MOST_NAMED = 30


def naming_gaps(finding: Finding, stretches: Sequence[Stretch], table: Table, world: Configuration) -> Finding:
    message = f"No row covers {cases_text(stretches, table, world)}."
    return with_host(replace(finding, message=message), world.scenario)


def naming_overlaps(
    finding: Finding, stretches: Sequence[Stretch], rows: Collection[Row], table: Table, world: Configuration
) -> Finding:
    related = tuple(Label(x.span, "this row covers it") for x in table.rows if x in rows and x.span != finding.span)
    message = f"Two rows cover {cases_text(stretches, table, world)}, with different results."
    return with_host(replace(finding, message=message, related=related), world.scenario)


def measured_type(table: Table) -> Type | None:
    """The type of a stretch's ends, or `None` where they are tuples of arguments."""
    if table.subject:
        return table.subject.type
    return table.parameters[0].type if len(table.parameters) == 1 else None


def stretch_text(stretch: Stretch) -> str:
    """Such as "5", "3 to 6" or "more than 8 but less than 9"."""
    low, high = number_text(stretch.low), number_text(stretch.high)
    if stretch.low == stretch.high:
        return low
    if not (stretch.low_open or stretch.high_open):
        return f"{low} to {high}"
    lower, upper = "more than" if stretch.low_open else "at least", "less than" if stretch.high_open else "at most"
    return f"{lower} {low} but {upper} {high}"


def cases_text(stretches: Sequence[Stretch], table: Table, world: Configuration) -> str:
    """Such as "a roll of 5 or 9 to 10", to follow "No row covers"."""
    type_ = measured_type(table)
    if type_ is None:
        names = ", ".join(parameter.name for parameter in table.parameters)
        texts = [
            "({})".format(", ".join(show(v, p.type, world) for p, v in zip(table.parameters, s.low, strict=True)))
            for s in stretches
        ]
        return f"({names}) = {_some(texts)}" if names else "this case"
    texts = [show(s.low, type_, world) if s.low == s.high else stretch_text(s) for s in stretches]
    if table.subject and table.subject.rolls:
        return f"a roll of {_some(texts)}"
    name = table.subject.span.text if table.subject else table.parameters[0].name
    return f"the case in which `{name}` is {_some(texts)}"


def _some(texts: Sequence[str]) -> str:
    texts = [text for text, _ in groupby(texts)]
    more = len(texts) - _MOST_NAMED
    return listed([*texts[:_MOST_NAMED], f"{more:,} more"] if more > 1 else texts, "or")
