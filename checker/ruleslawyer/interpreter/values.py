"""Values as people and JSON see them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from ruleslawyer.core.declarations import State, written_name
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.types import (
    BoolType,
    EnumType,
    OptionalType,
    OrderType,
    PlaceType,
    Point,
    PointType,
    RowType,
    TextType,
    TileType,
    Type,
    Value,
    without_none,
)
from ruleslawyer.english import did_you_mean, listed
from ruleslawyer.findings import Json
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.limits import NUMBER_DIGITS
from ruleslawyer.values.numbers import exact
from ruleslawyer.values.unbounded import Unbounded


def number_text(number: Value, decimals: int = 3) -> str:
    """`3`, `10.5` or `1/3`: a decimal where a short one is exact."""
    if isinstance(number, int):
        return str(number)
    if isinstance(number, Unbounded):
        low, high = (None if isinstance(end, float) else number_text(end) for end in (number.low, number.high))
        return f"{low} to {high}" if low and high else f"{low} or more" if low else f"{high} or less" if high else "any"
    if not isinstance(number, Fraction):
        return f"about {float(number):.3f}"
    if 10**decimals % number.denominator or abs(number) > 10**9:
        return str(number)
    return f"{float(number):.{decimals}f}".rstrip("0").rstrip(".")


def _name(value: Value, type_: Type, world: Configuration) -> str | None:
    if isinstance(type_, EnumType):
        return str(type_.members[value])
    if isinstance(type_, PlaceType) and value < 0:
        return str(type_.names[value])
    return str(world.board.tiles[value]) if isinstance(type_, TileType | PlaceType) and world.board else None


def _named_values(type_: Type, world: Configuration) -> dict[str, int] | None:
    tiles = range(len(world.board.tiles) if world.board else 0)
    if isinstance(type_, EnumType):
        values: Iterable[int] = range(len(type_.members))
    elif isinstance(type_, PlaceType):
        values = [code for run in type_.runs for code in range(run.first, run.first + run.most)]
        values = [*values, *(tiles if type_.tiles else ())]
    elif isinstance(type_, TileType) and tiles:
        values = tiles
    else:
        return None
    return {str(_name(value, type_, world)): value for value in values}


def to_json(value: Value, type_: Type, world: Configuration) -> Json:
    type_ = without_none(type_)
    if value is None or isinstance(value, bool | str):
        return value
    if name := _name(value, type_, world):
        return name
    if isinstance(type_, OrderType):
        return [to_json(each, type_.element, world) for each in value]
    if isinstance(type_, RowType):
        return {name: to_json(cell, column, world) for (name, column), cell in zip(type_.columns, value, strict=True)}
    if isinstance(value, Point):
        return [_number_json(value.x), _number_json(value.y)]
    return _number_json(value)


def _number_json(number: Value) -> Json:
    number = exact(number)
    if isinstance(number, Unbounded):
        return number_text(number)
    if isinstance(number, int):
        return number
    return str(number) if isinstance(number, Fraction) else f"{float(number):.10f}?"


def show(value: Value, type_: Type, world: Configuration) -> str:
    type_ = without_none(type_)
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return f'"{value}"'
    if name := _name(value, type_, world):
        return name
    if isinstance(type_, OrderType):
        return ", ".join(show(each, type_.element, world) for each in value) or "empty"
    if isinstance(type_, RowType):
        cells = zip(type_.columns, value, strict=True)
        return ", ".join(f"{name} {show(cell, column, world)}" for (name, column), cell in cells)
    if isinstance(value, Point):
        return f"({number_text(value.x, 6)}, {number_text(value.y, 6)})"
    return number_text(value)


def variables_json(variables: Mapping[Variable, Value], world: Configuration) -> dict[str, Json]:
    return {variable.name: to_json(value, variable.type, world) for variable, value in variables.items()}


def show_variables(variables: Mapping[Variable, Value], world: Configuration) -> str:
    """Such as "size is 4 and cover is open"."""
    return listed(f"{variable.name} is {show(value, variable.type, world)}" for variable, value in variables.items())


def element_name(name: str, indexes: Iterable[Value], types: Iterable[Type], world: Configuration) -> str:
    """`alarm`, or `carried[red, 2]`."""
    shown = [show(index, type_, world) for index, type_ in zip(indexes, types, strict=True)]
    return f"{name}[{', '.join(shown)}]" if shown else name


def slot_name(state: State, indexes: Sequence[Value], world: Configuration) -> str:
    """`carried[2]`, `round`, or a piece's place, part or field: `Sack 1.place`."""
    if state.role in ("place", "field"):
        return f"{show(indexes[0], state.indexes[0].type, world)}.{state.label or 'place'}"
    name = state.role if state.role in ("round", "active") else state.label or written_name(state.name)
    return element_name(name, indexes, [index.type for index in state.indexes], world)


def parse_value(given: object, type_: Type, world: Configuration) -> Value:
    """From typed text or from JSON. Raises `ValueError` with a sentence. Whether it is in range is not checked."""
    text = ", ".join(map(str, given)) if isinstance(given, list | tuple) else str(given).strip()
    if isinstance(type_, OptionalType) and text.lower() == "none":
        return None
    type_ = without_none(type_)
    if isinstance(type_, BoolType):
        if text.lower() not in ("true", "false", "yes", "no"):
            raise ValueError(f"`{text}` is neither true nor false.")
        return text.lower() in ("true", "yes")
    if isinstance(type_, TextType):
        return text
    if isinstance(type_, OrderType):
        parts = given if isinstance(given, list | tuple) else text.split(",") if text != "empty" else ()
        return tuple(parse_value(part, type_.element, world) for part in parts)
    if (names := _named_values(type_, world)) is not None:
        matching = [value for name, value in names.items() if name.casefold() == text.casefold()]
        if text not in names and len(matching) != 1:
            hint = did_you_mean(text, names) or (f" They are {listed(names)}." if len(names) <= 12 else "")
            raise ValueError(f"`{text}` is not one of the possible values.{hint}")
        return names[text] if text in names else matching[0]
    if isinstance(type_, PointType):
        parts = text.strip("()[] ").replace(",", " ").split()
        if len(parts) != 2:
            raise ValueError(f"`{text}` is not a point. Give two numbers, such as 12, 6.5.")
        return Point(*map(_parse_number, parts))
    return _parse_number(text)


def _parse_number(text: str) -> Value:
    if len(text) > NUMBER_DIGITS or not re.fullmatch(r"[-+]?([0-9]+(/0*[1-9][0-9]*)?|[0-9]*\.[0-9]+\??)", text):
        raise ValueError(f"`{text}` is not a number such as 3, 2.5 or 1/3.")
    return exact(Fraction(text.rstrip("?")))
