from copy import copy
from dataclasses import KW_ONLY, field, replace

import pytest

from ruleslawyer.nodes import mutable, node, record


@record
class Piece:
    name: str
    _: KW_ONLY
    marks: list = field(default_factory=list, compare=False, repr=False)


@record
class Carrier(Piece):
    load: int = 1

    def __post_init__(self):
        self.marks.append("made")


@node
class Pile:
    name: str


@mutable
class Purse:
    coins: int = 0


def test_what_may_change_compares_by_its_fields_and_has_no_hash():
    purse = Purse()
    purse.coins += 2
    assert purse == Purse(2)
    with pytest.raises(TypeError):
        hash(purse)


def test_the_first_and_later_ones_are_made_as_a_dataclass_would_make_them():
    for _ in range(2):
        assert vars(Carrier("mule", 3)) == {"name": "mule", "marks": ["made"], "load": 3}
        assert vars(Piece(name="rock")) == {"name": "rock", "marks": []}
        with pytest.raises(TypeError):
            Pile()


def test_records_compare_by_their_fields_and_nodes_by_identity():
    mule = Carrier("mule")
    assert len({mule, Carrier("mule", marks=["lame"]), copy(mule)}) == 1
    assert mule not in (replace(mule, load=2), Piece("mule"))
    assert Pile("deck") != Pile("deck")
    assert repr(mule) == "Carrier(name='mule', load=1)"
