"""What a value can be.

A value carries no type of its own. Enum members, options of readings and tiles are whole numbers from 0, in the order
in which they are listed; `none` is `None`; a whole number is always an `int`, never a `Fraction`; a row of a table with
columns is a tuple.
"""

from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

Number: TypeAlias = int | Fraction
Value: TypeAlias = Any
"""The static type of the expression that gave a value says what it is."""


class Point(NamedTuple):
    x: Number
    y: Number
