"""Answers about meanings and numbers."""

from collections.abc import Iterator

from ruleslawyer.core.declarations import Reading, State
from ruleslawyer.core.types import RangeType
from ruleslawyer.english import capitalized, spoken
from ruleslawyer.findings import Finding
from ruleslawyer.fixes.answer import Answer
from ruleslawyer.fixes.written import Block, Written, text_of
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.wording import wording_text
from ruleslawyer.syntax import tree as t


def meanings(finding: Finding, written: Written) -> Iterator[Answer]:
    reading = written.scenario.by_name.get(finding.subject)
    if isinstance(reading, Reading):
        said = [" ".join(wording_text(answer, Configuration(written.scenario)).split()) for answer in reading.answers]
        for option, words in zip(reading.type.members, said, strict=True):
            title = words if words and said.count(words) == 1 else f"{capitalized(spoken(option))}. {words}".strip()
            yield Answer(title, [Block(f"read {reading.name} as {option}")], is_sure=True)


def out_of_range(finding: Finding, written: Written) -> Iterator[Answer]:
    """A count that would pass one of its ends stops there."""
    declared = written.at(finding.span)
    for _, line in declared.places() if declared else ():
        if declared and line.holds(finding.span) and isinstance(step := line.node, t.Assign):
            state = written.scenario.by_name.get(step.name.text)
            if isinstance(state, State) and isinstance(state.type, RangeType):
                low, high = state.type.low.span.text, state.type.high.span.text
                target = step.name.text + (f"[{', '.join(map(text_of, step.indexes))}]" if step.indexes else "")
                value = text_of(step.value)
                if step.operator != "=":
                    value = f"{target} {step.operator[0]} {value if value.isalnum() else f'({value})'}"
                line.text = f"{target} = max({low}, min({high}, {value}))"
                yield Answer(
                    f"“{capitalized(spoken(state.name))}” goes no lower than {low}, and no higher than {high}.",
                    [declared],
                )
