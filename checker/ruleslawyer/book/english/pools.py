"""Dice that are read one by one, as noun phrases."""

from collections.abc import Callable

from ruleslawyer.book.english.words import a
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.english import listed

Tell = Callable[[e.Expr], str]
TellFace = Callable[[e.Expr | e.Interval], str]


def pool(expr: e.Pool, tell: Tell, tell_face: TellFace) -> str:
    dice = listed(_handful(part, tell, tell_face) if isinstance(part, e.Handful) else tell(part) for part in expr.parts)
    if expr.name == "showing":
        return f"the number of dice in {dice} that show {listed(map(tell_face, expr.wanted), 'or')}"
    if expr.keep is None:
        return dice
    kept = tell(expr.keep)
    return f"the {expr.name} die of {dice}" if kept == "1" else f"the total of the {expr.name} {kept} dice of {dice}"


def _handful(part: e.Handful, tell: Tell, tell_face: TellFace) -> str:
    count, sides = tell(part.dice), tell(part.sides)
    die = f"D{sides}" if sides.isdigit() else f"dice with {sides} sides"
    if isinstance(part.dice.type, ty.OrderType):
        text = count
    elif count.isdigit() and sides.isdigit():
        text = a(f"{'' if count == '1' else count}{die} roll")
    else:
        text = f"a roll of as many {die} as {count}"
    rules = []
    if part.again:
        rules.append(f"re-roll once each die that shows {listed(map(tell_face, part.again), 'or')}")
    if part.explodes:
        limit = f", with at most {tell(part.most)} extra for each die" if part.most else ""
        rules.append(f"whenever a die shows {sides}, roll it again and add the result{limit}")
    return f"{text} ({'; '.join(rules)})" if rules else text
