"""Who sees what. `reveal` sets a hidden state that no rule reads, so secrets change nothing that can happen."""

from collections.abc import Iterator, Sequence

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.reads import walk
from ruleslawyer.core.secrets import Secret, Secrets
from ruleslawyer.lower import build as b
from ruleslawyer.lower import script
from ruleslawyer.lower.expressions import Expressions
from ruleslawyer.lower.places import is_one_of
from ruleslawyer.lower.program import Program
from ruleslawyer.lower.statements import Statements
from ruleslawyer.model import declarations as md
from ruleslawyer.model import expressions as m
from ruleslawyer.model import statements as ms

_PILES = "#piles"


def has_secrets(program: Program) -> bool:
    return any(getattr(node, "known_to", None) or getattr(node, "secretly", False) for node in program.nodes)


def reveal(self: Statements, line: ms.Reveal) -> list[s.Line]:
    program, secret, span = self.program, line.secret, line.span

    def showing(name: str, types: Sequence[ty.Type], indexes: Sequence[e.Expr]) -> list[s.Line]:
        shown = program.state(_flag(name), ty.BOOL, span, types)
        if indexes:
            return [b.assign(b.read(shown, *indexes, span=span), True)]
        return b.for_all(types, lambda *every: [b.assign(b.read(shown, *every, span=span), True)], span)

    match secret:
        case e.Local():
            return [] if self.mode == "trial" else _announced(self, secret, line)
        case e.StateRef(name, indexes) | e.SetupRef(_, name, indexes):
            if not isinstance(state := program.made.get(name), d.State):
                return []  # The variable of a setup that stays in the core is no secret.
            return showing(name, [x.type for x in state.indexes], self.lower(indexes))
        case m.FieldOf(piece, name):
            lines, own = self.kept(self.lower(piece))
            for family in (each for each in program.catalogue.families_in(own.type) if name in each.fields):
                field = self.lower.places.field_state(family, name)
                lines += b.branch(is_one_of(own, family.type), showing(field.name, [family.type], [own]))
            return lines
        case m.PileOf(_, e.Literal(None)):
            piles = [program.catalogue.piles]
            return b.for_all([secret.type], lambda pile: showing(_PILES, piles, [pile]), span)
    return showing(_PILES, [program.catalogue.piles], [self.lower(secret)])


def _announced(self: Statements, local: e.Local, line: ms.Reveal) -> list[s.Line]:
    """A local is in no state, so it is shown as a move that has no other value to take."""
    program, value = self.program, self.lower(local)
    type_ = program.storable(self.lower(local.variable.type), program.known.get(local.variable))
    option = e.Variable(local.variable.name, program.listable(type_, local.span), local.span)
    way = script.Way((option,), (b.compare(b.local(option), "==", value),), ())
    return [script.Pick("open", "rule", None, (way,), span=line.span)]


def _flag(name: str) -> str:
    return f"#{name}#shown"


def secrets(lower: Expressions, moves: Sequence[d.Declaration]) -> Secrets:
    program = lower.program
    states = {
        name: Secret(indexes, keeper, _is_shown(program, name, [b.local(each) for each in indexes]))
        for name, indexes, keeper in (*_states(lower), *_variables(lower))
    }
    # The values that the host gives to open fields are seen only where the fields are.
    unseen = [x.span for x in program.nodes if isinstance(x, md.PieceField)]
    unseen += [x.span for x in program.nodes if isinstance(x, s.Choose | ms.Choice) and x.secretly]
    choices = (x.name for x in moves if isinstance(x, d.Move) and x.role == "choice" and x.span in unseen)
    return Secrets(states, dict(_piles(lower)), frozenset(choices))


def _is_shown(program: Program, name: str, indexes: Sequence[e.Expr]) -> e.Expr | None:
    shown = program.made.get(_flag(name))
    return b.read(shown, *indexes) if isinstance(shown, d.State) else None


_Kept = tuple[str, tuple[e.Variable, ...], e.Expr | None]


def _states(lower: Expressions) -> Iterator[_Kept]:
    program = lower.program
    for state in program.written.all(md.TabletopState):
        if state.known_to:
            yield (
                state.name,
                lower(state.indexes),
                lower(state.known_to) if isinstance(state.known_to, e.Expr) else None,
            )
    for family in program.catalogue.families:
        pieces = lower.places.declared(family)
        for field in (each for each in pieces.fields if each.known_to):
            keeper = lower(field.known_to) if isinstance(field.known_to, e.Expr) else None
            yield lower.places.field_state(family, field.name).name, (lower(pieces.it),), keeper


def _variables(lower: Expressions) -> Iterator[_Kept]:
    """What a setup rolls or draws is seen only if other rules read it: else it just says what goes where."""
    written = lower.program.written

    def visit(steps: Sequence[s.Line], loops: tuple[e.Variable, ...], public: set[str]) -> Iterator[_Kept]:
        for step in steps:
            if isinstance(step, s.SetupLoop):
                yield from visit(step.body, (*loops, lower(step.variable)), public)
            elif isinstance(step, s.Record) and not (step.value.rolls and step.variable.name in public):
                yield step.variable.name, (), None
            for target in step.targets if isinstance(step, s.Choose) else ():
                assert isinstance(step, s.Choose)
                if step.secretly or (step.chooser == "random" and target.name not in public):
                    yield target.name, loops, lower(step.chooser) if isinstance(step.chooser, e.Expr) else None

    readers = [each for each in written.declarations if not isinstance(each, d.State | md.Pieces)]
    for setup in written.all(md.ActingSetup):
        others = walk([each for each in readers if each is not setup])
        yield from visit(setup.steps, (), {node.name for node in others if isinstance(node, e.SetupRef)})


def _piles(lower: Expressions) -> Iterator[tuple[int, Secret]]:
    program, catalogue = lower.program, lower.catalogue
    for line in (each for each in program.written.all(md.Places) if each.known_to):
        for name in line.places:
            for seat, run in enumerate((catalogue.hands.get(name) or catalogue.named[name]).runs):
                keeper = lower(line.known_to) if isinstance(line.known_to, e.Expr) else None
                if line.known_to == "owner":
                    keeper = b.constant(catalogue.first_player + seat, program.players, line.span)
                pile = b.constant(run.first, catalogue.piles, line.span)
                yield run.first, Secret((), keeper, _is_shown(program, _PILES, [pile]))
