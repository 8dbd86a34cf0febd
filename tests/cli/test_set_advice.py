from ruleslawyer.cli.main import run


def test_a_size_is_offered_in_quotes_that_every_shell_takes(tmp_path, capsys):
    path = tmp_path / "camp.rules"
    path.write_text("players red, blue\nareas camp\npieces 1..2 Scout for each Player in camp\nplay:\n    step rest\n")
    assert run(["odds", str(path)]) == 2
    assert '--set "Scout[red]=VALUE"' in "".join(capsys.readouterr())
