"""At the prompt, each player is shown only their own view."""

import io

from ruleslawyer.cli.main import run

DUEL = """
    players red, blue
    piles deck known to nobody
    piles hand for each Player known to owner
    pieces Card = gull | crab | kraken in deck
    state omen: 1..100 = 1 known to red
    play:
        choose c: Card in deck at random
        move c to hand[red]
        omen = 70 + d6
        choose bid: 41..42 by red secretly
        choose guess: bool by blue
        reveal bid
        reveal hand
        choose again: bool by blue
    outcome over:
        at end
        draw
"""


def test_each_player_sees_their_own_view(write, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("2\nstate\n1\n"))
    run(["play", write(DUEL)])
    reds, _, rest = capsys.readouterr().out.partition("As blue sees it:")
    blues, _, revealed = rest.partition("3. Everybody sees that bid = 42")
    (card,) = [name for name in ("gull", "crab", "kraken") if name in reds]
    assert f"{card} to hand[red]" in reds and "omen 7" in reds
    assert "Red chooses in secret" in blues and "Face down: 2 Card in deck and 1 Card in hand[red]." in blues
    assert not any(secret in blues for secret in (card, "omen", "42", "rolling"))
    assert card in revealed and "omen" not in revealed
