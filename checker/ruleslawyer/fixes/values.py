"""Answers about meanings and numbers."""

from collections.abc import Iterator

from ruleslawyer.core.declarations import Reading, State
from ruleslawyer.core.types import RangeType
from ruleslawyer.english import capitalized, spoken
from ruleslawyer.findings import Finding
from ruleslawyer.fixes.answer import Answer, Edit
from ruleslawyer.fixes.written import Block, Written, text_of
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.wording import wording_text
from ruleslawyer.syntax import tree as t
from ruleslawyer.typecheck.words import built_in_words

_EVERYWHERE = "The same goes for every rule that says this."


def meanings(finding: Finding, written: Written) -> Iterator[Answer]:
    reading = written.scenario.by_name.get(finding.subject)
    if isinstance(reading, Reading):
        said = [" ".join(wording_text(answer, Configuration(written.scenario)).split()) for answer in reading.answers]
        asked = " ".join(wording_text(reading.notes.wording, Configuration(written.scenario)).split())
        alike = [each for each in written.scenario.all(Reading) if reading.word and each.word == reading.word]
        # To read a word everywhere would overrule what is settled already.
        is_open = all(each.settled is None for each in alike)
        others = is_open and {each.name for each in alike} - {reading.name, *finding.also}
        everywhere = []
        for option, words in zip(reading.type.members, said, strict=True):
            title = words if words and said.count(words) == 1 else f"{capitalized(spoken(option))}. {words}".strip()
            # Only the built-in meanings are sure to be whole sentences.
            sentence = title if reading.word in built_in_words() or not asked.endswith("?") else f"{asked} {title}"
            reads = [Block(f"read {name} as {option}") for name in (reading.name, *finding.also)]
            yield Answer(title, reads, [Edit(sentence)], is_sure=True, kind="answer")
            if others:
                edit = Edit(f"{sentence.removesuffix('.')}, here and throughout these rules.")
                body = [Block(f"read {reading.word} as {option}")]
                everywhere.append(Answer(f"{title} {_EVERYWHERE}", body, [edit], is_sure=True, kind="answer"))
        yield from everywhere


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
                title = f"“{capitalized(spoken(state.name))}” goes no lower than {low}, and no higher than {high}."
                limits = f"below {low} or above {high}" if f"{low}{high}".isdigit() else "beyond its limits"
                count = f"the {noun}" if (noun := written.text.noun(state.name)) else "the number"
                yield Answer(title, [declared], [Edit(f"This never takes {count} {limits}.")])
