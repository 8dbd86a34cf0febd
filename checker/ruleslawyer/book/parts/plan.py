"""What is printed where: the writer's sections are dealt into setup, play and ending, and keep their order."""

from collections.abc import Iterable
from dataclasses import field, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

from ruleslawyer.book.edition import Edition
from ruleslawyer.book.english.settled import in_force, is_ruled_out
from ruleslawyer.book.english.written import core_of
from ruleslawyer.core import declarations as d
from ruleslawyer.core.expressions import ConstRef
from ruleslawyer.core.notes import Notes
from ruleslawyer.core.reads import named_in, play_reads, reads
from ruleslawyer.core.scenario import Section
from ruleslawyer.core.statements import Line
from ruleslawyer.model import declarations as m
from ruleslawyer.nodes import mutable

Stage: TypeAlias = Literal["setup", "play", "ending"]
STAGES: tuple[Stage, ...] = ("setup", "play", "ending")
_NEEDS = (d.Field, m.Places, m.Pieces, d.Param, d.Assumption)
_HELPERS = (d.Def, d.Const, d.Procedure, d.State)
_BLOCKS = ("fields", "holds", "when", "body", "steps")
SETUPS = (d.Setup, m.ActingSetup)


@mutable
class Group:
    """The declarations of one section that belong to one stage. The main group has the section's own wording."""

    heading: str | None
    stage: Stage
    is_main: bool
    opening: list[Section] = field(default_factory=list)
    declarations: list[d.Declaration] = field(default_factory=list)


class Plan:
    def __init__(self, edition: Edition) -> None:
        self.edition, self.scenario, self.voice = edition, edition.scenario, edition.voice
        failed = {f.subject for f in edition.unsettled + list(edition.report.accepted) if f.code == "false-claim"}
        self.declarations = [
            _own_part(each) if each.host else each
            for each in self.scenario.declarations
            if not (
                (each.host and not each.amended)
                or each.name in failed
                or is_ruled_out(getattr(each, "when", ()), self.voice)
            )
        ]
        """Without the host's rules, false claims, and what a settled reading rules out."""
        self.core = core_of(self.scenario)
        self.warnings: list[str] = []
        """What the writer should know to be missing from the book."""

    @cached_property
    def users(self) -> dict[str, list[d.Declaration]]:
        users: dict[str, list[d.Declaration]] = {each.name: [] for each in self.scenario.declarations}
        for each in self.declarations:
            for name in named_in(each) & users.keys() - {each.name}:
                users[name].append(each)
        return users

    def is_new(self, declaration: d.Declaration) -> bool:
        return declaration.name not in self.edition.original.by_name

    def is_told_by_ruling(self, declaration: d.Declaration) -> bool:
        """Whether the clarification beside it is all the wording that it needs."""
        rulings = [self.scenario.by_name[name] for name in declaration.rulings]
        is_brief = isinstance(declaration, d.Def | d.Const | d.Assumption) and not declaration.notes.wording
        old = self.edition.original.by_name.get(declaration.name)
        had_words = bool(old and old.notes.wording) or isinstance(declaration, d.Assumption)
        return is_brief and had_words and any(ruling.notes.wording for ruling in rulings)

    @cached_property
    def shown(self) -> set[str]:
        """A helper with no wording is printed if it is a rule by itself, or if printed English names it."""
        shown, generated = set[str](), list[d.Declaration]()
        is_terse = not any(each.notes.wording for each in self.scenario.all(d.Def))
        has_record = any(each.notes.wording for each in self.scenario.all(d.State))
        for each in self.declarations:
            is_figure = isinstance(each, d.Const) and self.is_figure(each)
            users = self.users[each.name]
            is_alone = not users or (is_terse and all(isinstance(x, d.Odds) or _is_example(x) for x in users))
            is_alone = is_alone or (isinstance(each, d.State) and not has_record)
            if each.notes.wording or self.is_told_by_ruling(each):
                shown.add(each.name)
                generated += [each] if isinstance(each, d.Table) else []
            elif not isinstance(each, _HELPERS) or (is_alone and not is_figure):
                shown.add(each.name)
                generated.append(each)
        while generated:
            nodes = list(in_force(generated.pop(), self.voice))
            for name in {getattr(node, "name", None) or getattr(node, "procedure", None) for node in nodes} | {
                getattr(node, "via", None) for node in nodes
            }:
                used = self.scenario.by_name.get(name or "")
                if (
                    isinstance(used, _HELPERS)
                    and used in self.declarations
                    and used.name not in shown
                    and not self.is_figure(used)
                ):
                    shown.add(used.name)
                    generated.append(used)
        return shown

    def is_figure(self, declaration: d.Declaration) -> bool:
        """Whether it is a constant that rules print as its value."""
        if not isinstance(declaration, d.Const):
            return False
        return bool(self.voice.known(ConstRef(declaration.name, type=declaration.value.type, span=declaration.span)))

    def printed(self, kind: type[d.Declaration]) -> list[d.Declaration]:
        return [each for each in self.declarations if isinstance(each, kind) and each.name in self.shown]

    @property
    def needs(self) -> list[d.Declaration]:
        players = [each for each in self.declarations if each.name == "Player"]
        return [*players, *(each for kind in _NEEDS for each in self.printed(kind))]

    @property
    def examples(self) -> list[d.Declaration]:
        """A claim with wording states a rule, and stays in its section."""
        return [each for each in self.printed(d.Claim) if _is_example(each) or not each.notes.wording]

    @cached_property
    def groups(self) -> list[Group]:
        elsewhere = (*_NEEDS, d.State, d.TypeDef, d.Reading, d.Odds, d.Ruling, m.Word)
        examples = self.examples
        sections: dict[str | None, list[d.Declaration]] = {None: []}
        sections.update((section.heading, []) for section in self.scenario.sections)
        for each in self.declarations:
            if each.name in self.shown and not isinstance(each, elsewhere) and each not in examples:
                sections.setdefault(self._section_of(each), []).append(each)
        groups = []
        for (heading, own), usual in zip(sections.items(), _usual_stages(list(sections.values())), strict=True):
            opening = [each for each in self.scenario.sections if each.heading == heading and each.notes.wording]
            for stage in STAGES:
                dealt = [each for each in own if self._stage_of(each, usual, heading) == stage]
                if dealt or (opening and stage == usual):
                    groups.append(Group(heading, stage, stage == usual, opening if stage == usual else [], dealt))
        return sorted(groups, key=lambda group: STAGES.index(group.stage))

    def _section_of(self, declaration: d.Declaration) -> str | None:
        """What a ruling adds goes to the section of what it changes or uses, unless it stands among the rules."""
        span, written = declaration.span, self.edition.original.declarations
        among_rules = any(each.section == declaration.section for each in written)
        # `settle` writes at the end of the file, so a ruling there is in the last section only by chance.
        is_last = not any(x.span.source is span.source and x.span.start > span.start for x in written)
        if not declaration.rulings or (among_rules and not (is_last and self.is_new(declaration))):
            return declaration.section
        old = [each for each in self.declarations if not self.is_new(each)]
        used = named_in(declaration)
        related = [
            *(each for each in reversed(old) if isinstance(declaration, d.Outcome) and isinstance(each, d.Outcome)),
            *(each for each in old if declaration.rulings[0] in each.rulings),
            *(each for each in self.users[declaration.name] if each in old),
            *(each for each in reversed(old) if each.name in used and each.name != "Player"),
        ]
        stays = among_rules and own_stage(declaration) != "play"
        return related[0].section if related else declaration.section if stays else None

    def _stage_of(self, declaration: d.Declaration, usual: Stage, heading: str | None) -> Stage:
        own = own_stage(declaration)
        is_during_play = usual == "play" and isinstance(declaration, d.Setup) and self._comes_up_in_play(declaration)
        if heading is not None and (is_during_play or (own, usual) == ("play", "ending")):
            return usual
        if own or heading is not None:
            return own or usual
        needed = reads(self.scenario, declaration)
        is_for_setup = any(isinstance(user, d.Setup | d.Route) for user in self.users[declaration.name])
        return "setup" if not needed.state and (is_for_setup or needed.setups) else "play"

    def _comes_up_in_play(self, setup: d.Setup) -> bool:
        """Such as the placing of reinforcements: it is written among the moves, and play does not begin from it."""
        earlier = self.declarations[: self.declarations.index(setup)]
        return any(isinstance(each, d.Move) for each in earlier) and setup.name not in play_reads(self.scenario).names

    @cached_property
    def order(self) -> list[str]:
        """The names of all that is printed, as the book has them."""
        staged = {s: [x for group in self.groups if group.stage == s for x in group.declarations] for s in STAGES}
        every = (self.needs, staged["setup"], self.printed(d.State), staged["play"], staged["ending"], self.examples)
        return [each.name for part in (*every, self.printed(d.Odds)) for each in part]


def _own_part(amended: d.Declaration) -> d.Declaration:
    """A declaration of the host's, with only the lines that the scenario has added to it."""
    extent = amended.extent

    def is_own(line: Line) -> bool:
        return line.span.source.name != extent.source.name or not extent.start <= line.span.start < extent.end

    blocks = (name for name in _BLOCKS if isinstance(getattr(amended, name, None), tuple))
    kept: dict[str, Any] = {name: tuple(filter(is_own, getattr(amended, name))) for name in blocks}
    return replace(amended, notes=Notes(), **kept)


def _is_example(declaration: d.Declaration) -> bool:
    return isinstance(declaration, d.Claim) and declaration.kind == "example"


def own_stage(declaration: d.Declaration) -> Stage | None:
    if isinstance(declaration, (*SETUPS, d.BoardDef, d.Route, m.Places, m.Pieces)):
        return "setup"
    return (
        "play"
        if isinstance(declaration, d.Move | d.Procedure | m.Play | m.MomentRule)
        else "ending"
        if isinstance(declaration, d.Outcome)
        else None
    )


def _usual_stages(sections: list[list[d.Declaration]]) -> Iterable[Stage]:
    """A section with only tables and definitions belongs to the setup while more of that is to come."""
    found = [{own_stage(each) for each in own} for own in sections]
    for position, own in enumerate(found):
        is_early = any("setup" in later for later in found[position:]) and not any(
            "play" in x for x in found[:position]
        )
        stages = [own_stage(each) for each in sections[position]]
        is_last = position > 0 and stages.count("ending") >= stages.count("play") and "setup" not in own
        is_last = is_last and not any("play" in later for later in found[position + 1 :])
        is_last = is_last and any("play" in earlier for earlier in found[:position])
        preferred: tuple[Stage, ...] = ("ending", "play") if is_last else ("play", "setup", "ending")
        yield next((stage for stage in preferred if stage in own), "setup" if is_early else "play")
