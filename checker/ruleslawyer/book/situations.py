"""A finding's witness as a player would tell it, and as a picture."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from ruleslawyer.book import scenes
from ruleslawyer.book.document import Block, Folded, Grid, Item, Items, Paragraph, Picture, bullets
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.conditions import condition
from ruleslawyer.book.english.declarations import answer
from ruleslawyer.book.english.grammar import voice_for
from ruleslawyer.book.english.messages import argument, in_plain_words, left_at, standing, variable_type
from ruleslawyer.book.english.values import named, wording
from ruleslawyer.book.marks import capitalized, sentence, typed
from ruleslawyer.book.parts.tables import bands
from ruleslawyer.book.pictures.field import field_picture
from ruleslawyer.book.pictures.markers import Marker
from ruleslawyer.book.pictures.pieces import piece_markers
from ruleslawyer.checks.context import FAULT_CODES
from ruleslawyer.core import declarations as d
from ruleslawyer.core import types as ty
from ruleslawyer.core.expressions import Local, Variable
from ruleslawyer.core.reads import reads, walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Let, SetupLoop
from ruleslawyer.english import counted, listed
from ruleslawyer.evidence.kinds import FaultMet, Unending
from ruleslawyer.explain.witness import TABLE_LEAD
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.cases import case_of, setups_of
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import field_size, layout
from ruleslawyer.interpreter.replay import Made, replay_play, replay_setups
from ruleslawyer.interpreter.setups import ChoiceSlot, Step
from ruleslawyer.values.faults import DoesNotReplay, Fault

_MOST_MOVES_TOLD = 6
_MOST_FACTS = 6
_MOST_OF_A_LIST = 12
_OF_THAT_CASE = {"gap": "No row covers that.", "overlap": "Two rows cover that, with different results."}


class Situation:
    """Raises `DoesNotReplay` if the finding has no witness, or one that is not of this scenario."""

    def __init__(self, finding: Finding, scenario: Scenario, prefix: str = "") -> None:
        if finding.witness is None or finding.witness.example is None:
            raise DoesNotReplay("There is no witness.")
        self.finding, self.witness, self.scenario = finding, finding.witness, scenario
        self.subject = scenario.by_name.get(finding.subject)
        self.example = finding.witness.example
        self.case = case = case_of(scenario, self.example)
        self.voice = voice_for(case.world, prefix)
        try:
            self.setups = setups_of(scenario, self.example)
            self.setup = replay_setups(case.world, self.setups, case.choices)
            self.play = None if case.trace is None else replay_play(case.world, self.setups, case.choices, case.trace)
        except KeyError as error:
            raise DoesNotReplay(f"The witness does not say what {error} is.") from None

    def told(self, *, with_message: bool = True, with_claim: bool = False) -> list[Block]:
        """`with_message` ends with the finding's message, where the story would not make its point without.

        `with_claim` quotes a false claim, for a story whose heading does not.
        """
        if self.scenario.flow and self.play:
            return self._as_the_checker_tells_it()
        ending = list(self._ending())
        if with_message and (not (ending or self.witness.sides) or self.finding.code in FAULT_CODES):
            ending.append(self._point())
        elif with_claim and (broken := self._broken_claim()):
            ending.append(f"that goes against “{broken}”")
        facts = [*self._settings(), *self._chosen()]
        has_lists = len(facts) > 1 and any(" and " in fact for fact in facts)
        said = f"{'; '.join(facts[:-1])}; and {facts[-1]}" if has_lists else listed(facts)
        opening = [f"say that {said}"] if facts else []
        sentences = [*opening, *self._moves(), *self._case(bool(opening)), *ending]
        if not sentences and self.witness.sides:
            sentences = ["take a board like this one" if self.case.world.board else "the words allow two answers"]
        blocks: list[Block] = [Paragraph(" ".join(map(sentence, sentences)))] if sentences else []
        return blocks + self._sides()

    def _as_the_checker_tells_it(self) -> list[Block]:
        """A witness of a game with pieces is in a player's words already."""
        parts: list[tuple[str, list[str]]] = []
        for line in (each for each in self.witness.story if not each.startswith((" ", TABLE_LEAD))):
            said, is_step = re.subn(r"^(-|\d+\.) ", "", line.replace("`", "").replace(" -> ", ": "))
            if is_step and parts and parts[-1][0].endswith(":"):
                parts[-1][1].append(typed(said))
            else:
                parts.append((typed(said), []))
        return [Items([Item(heading, [bullets(steps)] if steps else ()) for heading, steps in parts])]

    def _sides(self) -> list[Block]:
        """What follows under each answer to a reading."""
        reading, sides = self.subject, self.witness.sides
        if not (sides and isinstance(reading, d.Reading)):
            return []
        clauses = list(sides.values())
        told = [in_plain_words(f"choosing {x}" if x.endswith(" allowed") else x, self.voice) for x in clauses]
        if len({x.replace(" is not allowed", " is allowed") for x in clauses}) == 1:
            told[1:] = [f"That is {'not ' * x.endswith(' not allowed')}allowed." for x in clauses[1:]]
        answers = [answer(reading, reading.type.members.index(option), self.voice.unpinned()) for option in sides]
        pairs = zip(answers, told, strict=True)
        return [bullets([f"If the answer is “{said.rstrip('.')}”: {text}" for said, text in pairs])]

    def _broken_claim(self) -> str:
        if not isinstance(self.subject, d.Claim) or self.finding.code != "false-claim":
            return ""
        return w.first_sentence(wording(self.subject.notes.wording, self.voice)) or w.title(self.subject.name)

    def _point(self) -> str:
        where = "On a board like this one," if self.case.world.board else "Then"
        if broken := self._broken_claim():
            return f"{where} this does not hold: “{broken}”"
        if self.finding.code == "impossible-setup" and any(isinstance(x, SetupLoop) for x in walk(self.subject)):
            # Its requirements speak of the number of a round, which means nothing outside the step.
            where = f"{where} " * bool(self.case.world.board or self.case.world.settings)
            return f"{where}the step “{w.title(self.finding.subject)}” cannot be completed"
        types = [parameter.type for parameter in self._arguments()]
        is_whole_case = len(types) > 1 or (types and not ty.is_numeric(types[0]))
        is_rolled = isinstance(self.subject, d.Table) and self.subject.subject and self.subject.subject.rolls
        if is_whole_case and self.finding.code in _OF_THAT_CASE and not is_rolled:
            return _OF_THAT_CASE[self.finding.code]
        return in_plain_words(w.first_sentence(self.finding.message), self.voice, self.finding.subject)

    def _settings(self) -> Iterator[str]:
        """A reading is told only where the finding depends on it."""
        for name, held in self.case.world.settings.items():
            setting = self.scenario.by_name[name]
            if isinstance(setting, d.Param) and isinstance(held, bool):
                yield f"you play with{'' if held else 'out'} {self.voice.term(name)}"
            elif isinstance(setting, d.Param):
                yield standing(name, (), held, setting.type, self.voice)
            elif isinstance(setting, d.Reading) and not self.witness.sides and name in self.example.decisive:
                yield f"the answer on {self.voice.term(name)} is “{answer(setting, held, self.voice).rstrip('.')}”"

    def _chosen(self) -> Iterator[str]:
        """One fact for each variable, even for a list."""
        lists: dict[str, list[tuple[ChoiceSlot, ty.Value]]] = {}
        for step, values in self.setup.taken:
            for blank, held in () if isinstance(step.line, Let) else zip(step.blanks, values, strict=True):
                if held is not None:
                    lists.setdefault(blank.slot[0], []).append((blank, held))
        for name, own in lists.items():
            type_, term = own[0][0].type, self.voice.term(name)
            told = [self.voice.cell(held, type_).removeprefix("tile ") for _, held in own]
            if len(own) == 1 or (len(own) == 2 and type_ != ty.BOOL):
                yield from (standing(*blank.slot, held, type_, self.voice) for blank, held in own)
            elif ty.without_none(type_) == ty.POINT:
                yield f"each {term} is as pictured"
            elif ty.without_none(type_) == ty.TILE:
                yield f"there is {w.a(term)} on each of {listed(told)}"
            elif len(set(told)) == 1:
                yield f"{term} is {told[0]} every time"
            else:
                more = ["so on"] * (len(told) > _MOST_OF_A_LIST)
                yield f"the values for {term} are {listed([*told[:_MOST_OF_A_LIST], *more])}"

    def _case(self, is_second: bool) -> Iterator[str]:
        arguments = self._arguments()
        voice = self.voice.introducing_all(arguments)
        facts = [
            condition(Local(parameter, type=ty.BOOL, span=parameter.span), voice, not held)
            if isinstance(held, bool)
            else f"{voice.phrases[parameter]} is {voice.literal(held, parameter.type).removeprefix('tile ')}"
            for parameter, held in arguments.items()
        ]
        if facts and not self._names_its_arguments():
            yield f"say {'too ' * is_second}that {listed(facts)}"

    def _names_its_arguments(self) -> bool:
        """Whether the ending can speak of "the defender" or "tile A1" where the rule has a variable."""
        is_explained = self.finding.code == "false-claim" and bool(self.witness.ending)
        return is_explained and all(self.voice.kind_of(parameter.type) for parameter in self._arguments())

    def _moves(self) -> Iterator[str]:
        made = self.play.made if self.play else ()
        if not made:
            return
        runs = [(text, len(list(same))) for text, same in groupby(map(self._move, made))]
        told = [text + {1: "", 2: " twice"}.get(times, f" {times} times") for text, times in runs]
        if len(told) <= _MOST_MOVES_TOLD:
            yield f"play goes: {'; '.join(told)}"
        else:
            yield f"play goes on for {counted(len(made), 'move')}, the last of them {self._move(made[-1])}"
        last = made[-1].before if isinstance(made[-1].after, Fault) else made[-1].after
        if facts := self._changes(made[0].before, last, self._watched()):
            yield f"that leaves {listed(facts[:_MOST_FACTS])}"

    def _watched(self) -> frozenset[str]:
        """What the finding's subject reads, or else what decides the game."""
        subject = self.subject
        users = [x for x in self.scenario.declarations if subject and subject.name in reads(self.scenario, x).names]
        about = reads(self.scenario, *(users[:3] if isinstance(subject, d.Reading) else [subject]))
        is_enough = about.state and not isinstance(subject, d.Outcome)
        return about.names if is_enough else reads(self.scenario, *self.scenario.all(d.Outcome)).names

    def _move(self, made: Made) -> str:
        move = made.option.move
        details = [self.voice.player(made.option.by)] if made.option.by is not None else []
        told = [argument(p, held, self.voice) for p, held in zip(move.parameters, made.option.arguments, strict=True)]
        details += [each for each in told if each not in details]
        details += [f"rolling {listed(map(str, made.rolls))}"] if made.rolls else []
        return self.voice.term(move.name) + (f" ({', '.join(details)})" if details else "")

    def _changes(self, before: StateValues, after: StateValues, names: frozenset[str] | None = None) -> list[str]:
        return [
            left_at(name, indexes, after[at], self.scenario.get(d.State, name).type, self.voice)
            for (name, indexes), at in layout(self.case.world).items()
            if before[at] != after[at] and (names is None or name in names)
        ]

    def _about(self) -> d.Declaration | None:
        """The rule that the case is of. For a reading, that is where its options differ."""
        related = (x for x in self.scenario.declarations for label in self.finding.related if label.span == x.span)
        return next(related, None) if self.witness.sides else self.subject

    def _arguments(self) -> dict[Variable, ty.Value]:
        evidence = self.finding.evidence
        known = dict(evidence.arguments if isinstance(evidence, FaultMet) else ()) | dict(self.example.arguments)
        return {each: known[each.name] for each in getattr(self._about(), "parameters", ()) if each.name in known}

    def _ending(self) -> Iterator[str]:
        lines = () if self.witness.sides else self.witness.ending
        about, voice = self._about(), self.voice
        if self.finding.code == "blocked-setup":
            yield f"now there is no legal way to {self._blocked()}"
        elif self.finding.code == "no-result" and isinstance(self.subject, d.Outcome):
            yield f"now comes the ending “{w.title(self.subject.name)}”, and nothing says who has won"
        elif isinstance(evidence := self.finding.evidence, Unending) and evidence.loop:
            circle = dict.fromkeys(played.move for played in evidence.loop)
            yield f"{in_plain_words(lines[0], voice)} {listed(map(voice.term, circle))}, again and again"
        else:
            for parameter, held in self._arguments().items() if self._names_its_arguments() else ():
                shown = voice.literal(held, parameter.type)
                phrase = f"{voice.kind_of(parameter.type)} {shown}" if shown.isdigit() else shown
                voice = voice.calling(parameter, shown, phrase)
            yield from (in_plain_words(line, voice, about.name if about else "") for line in lines)

    def _blocked(self) -> str:
        """The step as a whole, unless a part of it has been done."""
        step = self.setup.end
        if isinstance(step, Step) and any(each.step.setup is step.setup for each in self.setup.taken):
            due = {blank.slot[0]: blank.type for blank in step.blanks if not blank.slot[1]}
            if due:
                return f"choose {listed(f'the {named(name, type_, self.voice)}' for name, type_ in due.items())}"
        return f"do the step “{w.title(self.finding.subject)}”"

    def move_by_move(self) -> list[Grid]:
        if self.scenario.flow:
            return []
        rows = [
            [
                str(number),
                capitalized(self._move(made)),
                "This is where it goes wrong."
                if isinstance(made.after, Fault)
                else sentence(listed(self._changes(made.before, made.after) or ["no change"])),
            ]
            for number, made in enumerate(self.play.made if self.play else (), 1)
        ]
        return [Grid(["", "Move", "Afterwards"], rows, [0])] if rows else []

    def pictures(self) -> list[Picture]:
        world, subject = self.case.world, self.subject
        if isinstance(subject, d.Table):
            return bands(subject, self.voice, always=True)
        pictures = []
        if world.board:
            route = subject if isinstance(subject, d.Route) else None
            pictures.append(scenes.board_scene(self.case, self._markers(ty.TILE), route=route))
        points = self._markers(ty.POINT)
        is_unplaceable = isinstance(subject, d.Setup) and self.finding.code == "impossible-setup"
        if self.scenario.field and (points or is_unplaceable):
            with suppress(KeyError, Fault):
                pictures.append(field_picture(field_size(world), points))
        return pictures

    def _markers(self, kind: ty.Type) -> list[Marker]:
        world, subject = self.case.world, self.subject
        chosen = {
            blank.slot: x for step, values in self.setup.taken for blank, x in zip(step.blanks, values, strict=True)
        }
        ends = [getattr(x, "name", "") for x in (subject.start, subject.goal)] if isinstance(subject, d.Route) else []
        chosen |= {slot: x for slot, x in getattr(self.setup.end, "choices", {}).items() if slot[0] in ends}
        shown = scenes.markers(chosen, kind, world)
        for slot, held in self.example.rival:
            type_ = variable_type(slot[0], self.voice)
            if type_ and ty.without_none(type_) == kind and held is not None and chosen.get(slot) != held:
                other = scenes.marker(slot, held, self.voice, is_new=False)
                other = replace(other, name=f"other {other.name}") if slot in chosen else other
                shown += [] if other in shown else [other]
        arguments = self._arguments()
        nouns = self.voice.introducing_all(arguments).nouns
        shown += [Marker(nouns[parameter], held) for parameter, held in arguments.items() if parameter.type == kind]
        if self.play and not isinstance(self.play.end, Fault):
            shown += piece_markers(self.play.end, world) if kind == ty.TILE else []
            for slot, at in layout(world).items():
                state = self.scenario.get(d.State, slot[0])
                if state.role == "written" and ty.without_none(state.type) == kind and self.play.end[at] is not None:
                    shown.append(scenes.marker(slot, self.play.end[at], self.voice))
        return shown


def situation_blocks(finding: Finding, scenario: Scenario, prefix: str, *, with_claim: bool = False) -> list[Block]:
    """For the FAQ: the story, its picture, and the moves a click away."""
    try:
        situation = Situation(finding, scenario, prefix)
    except DoesNotReplay:
        return [Paragraph(in_plain_words(finding.message, voice_for(Configuration(scenario), prefix), finding.subject))]
    moves = situation.move_by_move()
    told = situation.told(with_claim=with_claim)
    return [*told, *situation.pictures(), *([Folded("Move by move", moves)] if moves else [])]
