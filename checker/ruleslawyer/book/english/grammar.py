"""All the English, put together."""

from ruleslawyer.book.english import conditions, declarations, groups, lines, pieces, sequence, tabletop, values
from ruleslawyer.book.english.context import Grammar, WordingContext
from ruleslawyer.interpreter.configuration import Configuration

GRAMMAR = Grammar(
    nouns=values.NOUNS | conditions.NOUNS | groups.NOUNS | pieces.NOUNS,
    clauses=groups.CLAUSES | pieces.CLAUSES,
    lines=lines.LINES | sequence.LINES,
    declarations=declarations.DECLARATIONS | tabletop.DECLARATIONS,
    condition=conditions.condition,
)


def voice_for(world: Configuration, prefix: str = "rules", *, is_exact: bool = False) -> WordingContext:
    return WordingContext(world, GRAMMAR, prefix, is_exact=is_exact)
