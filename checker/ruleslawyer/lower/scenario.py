"""A whole scenario in the core's forms."""

from collections.abc import Iterator
from dataclasses import replace

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core.flow import Flow, FlowPoint
from ruleslawyer.core.notes import Notes
from ruleslawyer.core.reads import reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.lower import build as b
from ruleslawyer.lower import choosing, deploying, moments, moving, script, secrets, watches
from ruleslawyer.lower.effects import Effects
from ruleslawyer.lower.expressions import Expressions
from ruleslawyer.lower.flow import Cutter
from ruleslawyer.lower.linking import Linker
from ruleslawyer.lower.moves import Moves
from ruleslawyer.lower.outcomes import Judge
from ruleslawyer.lower.program import Program
from ruleslawyer.lower.queries import QUERIES
from ruleslawyer.lower.relations import RELATIONS
from ruleslawyer.lower.rewriting import replaced
from ruleslawyer.lower.rulers import is_hairline
from ruleslawyer.lower.sequence import Sequence
from ruleslawyer.lower.setups import Opening, declare_variables
from ruleslawyer.lower.statements import PLAIN_HANDLERS, Handler, Statements
from ruleslawyer.model import declarations as md
from ruleslawyer.model import statements as ms
from ruleslawyer.model.catalogue import Catalogue
from ruleslawyer.model.expressions import WordUse

_HANDLERS: dict[type, Handler] = {
    **PLAIN_HANDLERS,
    s.Do: moments.do,
    ms.Relocate: moving.relocate,
    ms.Remove: moving.relocate,
    ms.Reveal: secrets.reveal,
    ms.Choice: choosing.choose,
    ms.Deploy: deploying.deploy,
}
_NEEDING_A_FLOW = (
    md.Pieces,
    md.Play,
    md.ActingSetup,
    md.MomentRule,
    md.TimedOutcome,
    ms.Spend,
    ms.Choice,
    ms.Reveal,
    ms.While,
    ms.End,
    ms.ForEach,
)
_WITHOUT_CORE_FORM = (md.Places, md.Pieces, md.Zone, md.Word, md.Play, md.ActingSetup, md.MomentRule, d.State)
_IN_PLAY = (d.Move, d.Procedure, d.Outcome)


def lowered(written: Scenario, catalogue: Catalogue) -> Scenario:
    """Raises `Refusal` for the few things that only lowering can see."""
    program = Program(written, catalogue)
    lower = Expressions(program, QUERIES | RELATIONS)
    has_flow = secrets.has_secrets(program) or any(isinstance(node, _NEEDING_A_FLOW) for node in program.nodes)
    declare_variables(program, lower)
    skipped = (*_WITHOUT_CORE_FORM, *(_IN_PLAY if has_flow else ()))
    plain = {each.name: lower(each) for each in written.declarations if not isinstance(each, skipped)}
    plain.update(_hairlines(program))
    opening = Opening(lower)
    moves, flow = _play(lower, plain, opening) if has_flow else ([], None)
    kept = secrets.secrets(lower, moves) if secrets.has_secrets(program) else None
    made = [*catalogue.sizes, *plain.values(), *moves, *program.made.values()]
    order = {d.written_name(each.name): position for position, each in reversed(list(enumerate(written.declarations)))}
    # What is made for a declaration stands where that does, and the flow's own last.
    made.sort(key=lambda each: order.get(d.written_name(getattr(each, "size_of", None) or each.name), len(order)))
    surface = replaced(written.declarations, lambda node: lower(node) if isinstance(node, Notes) else None)
    return replace(
        written,
        declarations=tuple({each.name: each for each in made}.values()),
        flow=flow,
        secrets=kept,
        surface=surface,
        rivalries=lower(written.rivalries),
        terms=lower(written.terms),
    )


def _play(lower: Expressions, plain: dict[str, d.Declaration], opening: Opening) -> tuple[list[d.Declaration], Flow]:
    program, span = lower.program, lower.program.span
    whole = d.Declaration(md.PLAY, span=span, extent=span)
    statements = Statements(lower, Effects(program, plain), _HANDLERS, whole)
    judge, cutter = Judge(statements), Cutter(program)
    sequence = Sequence(judge, opening.refills)
    plays = program.written.all(md.Play)
    lines = [] if plays else sequence.free_play(span)
    for play in reversed(plays):
        inner = replace(statements, declaration=play, after_each=judge.settling, handlers=_HANDLERS | sequence.handlers)
        lines = b.branch(lower(play.option) if play.option else b.truth(True, span), inner.block(play.body), lines)
    before_game = moments.moment_rules(statements, "before", md.Moment("game"), (), span)
    lines = [*judge.settling(span), *before_game, *(judge.settling(span) if before_game else []), *lines]
    setting_up, ending = opening.lines(statements), judge.ending()
    Moves(statements, judge, cutter, sequence.waits).add_all()
    start, begin = script.Label(FlowPoint(md.PLAY, span, "setup")), script.Label(FlowPoint(md.PLAY, span, "play"))
    cutter.run_from(start, [*setting_up, script.Goto(begin, span=span)])
    cutter.run_from(begin, [*lower.tallies.openings, *lines, script.Goto(judge.stop, span=span)])
    cutter.run_from(judge.stop, ending)
    linker = Linker(program, cutter.stretches, start)
    is_over, is_settled = linker.is_at([judge.over], span), linker.is_settled(span)
    made: list[d.Declaration] = [
        *linker.moves(),
        *judge.core_outcomes(is_over),
        *watches.left_behind(lower, is_settled),
    ]
    made += watches.cannot_win(lower, is_over) if plays else []
    so_far = replace(program.written, declarations=(*plain.values(), *program.made.values()))
    plain.update({each.name: each for each in _judged_in_play(so_far, is_settled)})
    catalogue = program.catalogue
    pieces = tuple(run for family in catalogue.families for run in family.runs)
    return made, Flow(
        linker.points,
        pieces,
        catalogue.areas,
        catalogue.piles,
        catalogue.aside,
        catalogue.removed,
        bool(plays),
        next((run.first for run in catalogue.field.runs), None),
    )


def _hairlines(program: Program) -> dict[str, d.Declaration]:
    uses = [node for node in program.nodes if isinstance(node, WordUse) and node.reading]
    names = {use.reading for use in uses} - {use.reading for use in uses if not is_hairline(use)}
    return {x.name: replace(x, is_hairline=True) for x in program.written.all(d.Reading) if x.name in names}


def _judged_in_play(scenario: Scenario, is_settled: e.Expr) -> Iterator[d.Declaration]:
    for each in scenario.declarations:
        if isinstance(each, d.Claim | d.Route) and reads(scenario, each).state:
            if isinstance(each, d.Route):
                yield watches.cut_route(each, is_settled)
            else:
                yield replace(each, given=(s.Condition(is_settled, span=each.span), *each.given))


def lowered_expression(expression: e.Expr, scenario: Scenario, catalogue: Catalogue) -> e.Expr:
    """For a question about a scenario that is lowered already."""
    program = Program(replace(scenario, declarations=scenario.written), catalogue)
    program.made.update(scenario.by_name)
    result = Expressions(program, QUERIES | RELATIONS)(expression)
    extra = {name: each for name, each in program.made.items() if name not in scenario.by_name}

    def inlined(node: object) -> e.Expr | None:
        """Nothing can be added to the scenario, so what would be is written out, as it is before play."""
        if not isinstance(node, e.Call | e.StateRef) or node.name not in extra:
            return None
        own = extra[node.name]
        assert isinstance(own, d.Def | d.State)
        return replaced(own.result if isinstance(own, d.Def) else own.initial, inlined)

    return replaced(result, inlined)
