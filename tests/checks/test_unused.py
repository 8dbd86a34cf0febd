from tests.support import check_text, keys


def test_adding_to_a_counter_is_not_reading_it():
    text = """
        players a, b
        param spare: bool
        const limit = 2
        def idle = 1
        state turn: 0..limit = 0
        state glory[Player]: 0..9 = 0
        state hero: Player = a
        action go by a:
            when turn < 2
            turn += 1
            glory[hero] += 1
    """
    assert keys(check_text(text), notes=True) == {"unused spare", "unused idle", "unused glory"}


def test_an_accept_covers_only_its_own_code_and_subject():
    text = "table t on d6:\n    1..5 -> 0\nruling r:\n    accept {}\n"
    assert not keys(check_text(text.format("gap t")), notes=True)
    assert keys(check_text(text.format("overlap t")), notes=True) == {"gap t", "unused-accept r"}
    assert keys(check_text(text.format("gap t"), as_written=True), notes=True) == {"gap t"}
