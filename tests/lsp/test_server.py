import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

TEXT = "# Ford\n\n## Crossing\n\n🎲🎲 A raider <b>rolls</b> [a D6] for his footing. He needs a 5 to cross.\n"
FORD = """scenario "Ford"
source "ford.md"
section "Crossing"
const größe = 5 @2
"🎲🎲 He needs {größe}."
table footing on d6: @1
    1..4 -> "🎲 Slip"
    6    -> "Cross"
def label = if "🎲🎲" == "x" then größe else 0
odds crossing: 2d6 >= größe
"""
RAID = """players red, blue
host:
    use library "areas"
    areas camp, hill
const game_length = 2
state turn[Player]: 0..9 = 0
amend Model:
    tired: bool = false each turn
action rest(m: Model of active) during activation:
    when m.tired and all(m.tired for m in Model of active)
    turn[m.owner] = 1
action wave(m: Model of active):
    m.tired = true
ruling stay:
    amend rest:
        when m in camp
    accept unused "wave"
"""


def hover(editor, name, marked):
    found = editor.ask(lsp.TEXT_DOCUMENT_HOVER, lsp.HoverParams(**editor.at(name, marked)))
    return found and found.contents.value


def definitions(editor, name, marked):
    return editor.ask(lsp.TEXT_DOCUMENT_DEFINITION, lsp.DefinitionParams(**editor.at(name, marked)))


def renamed(editor, name, marked, new):
    return editor.edited(
        editor.ask(lsp.TEXT_DOCUMENT_RENAME, lsp.RenameParams(**editor.at(name, marked), new_name=new))
    )


def actions(editor, name, shown):
    params = lsp.CodeActionParams(editor.named(name), shown.range, lsp.CodeActionContext([shown]))
    return editor.ask(lsp.TEXT_DOCUMENT_CODE_ACTION, params)


def test_a_finding_is_settled_by_a_code_action(editor):
    text = FORD.replace("\n", "\r\n").rstrip()
    editor.write("ford.md", TEXT)
    editor.open("ford.rules", text)
    (gap,) = editor.until("ford.rules", ["gap"])
    assert "footing" in editor.under(editor.uri("ford.rules"), gap.range)
    action = next(each for each in actions(editor, "ford.rules", gap) if '"Cross"' in each.title)
    assert action.diagnostics[0].message.startswith("What does a roll of 5 give")
    mended = editor.edited(action.edit)["ford.rules"]
    assert mended.startswith(text + "\r\n")
    assert mended.count("\n") == mended.count("\r\n")
    editor.type("ford.rules", mended)
    assert [each.edit for each in actions(editor, "ford.rules", gap)] == [None]
    editor.ask(
        lsp.WORKSPACE_EXECUTE_COMMAND, lsp.ExecuteCommandParams(action.command.command, action.command.arguments)
    )
    editor.until("ford.rules", [])


def test_errors_show_as_one_types_and_findings_keep_to_their_lines(editor):
    editor.write("ford.md", TEXT)
    editor.open("ford.rules", FORD)
    (before,) = editor.until("ford.rules", ["gap"])
    editor.type("ford.rules", "\ufeff# one\u2028# line to an editor\n" + FORD.replace("then größe", "then grösse"))
    shown = {each.code: each for each in editor.until("ford.rules", ["gap", "type"])}
    assert editor.under(editor.uri("ford.rules"), shown["type"].range) == "grösse"
    assert shown["gap"].range.start.line == before.range.start.line + 1
    editor.save("ford.rules")
    editor.until("ford.rules", ["type"])
    editor.type("ford.rules", FORD)
    editor.until("ford.rules", [])


def test_prose_is_checked_on_open_and_on_save(editor):
    table = "# Loot\n\n| D6 | Find |\n| --- | --- |\n| 1-4 | 🎲 |\n| 6 | Gold |\n"
    editor.open("loot.md", table)
    editor.until("loot.md", ["gap"])
    editor.type("loot.md", table.replace("| 6 |", "| 4-6 |"))
    editor.save("loot.md")
    editor.until("loot.md", ["overlap"])
    editor.close_all()
    editor.until("loot.md", [])


def test_a_long_check_blocks_nothing_and_gives_way_to_a_newer_one(editor):
    editor.write("ruleslawyer.toml", 'jobs = 1\nengine = "explore"\nmax-states = 1_000_000_000\n')
    endless = (
        "state n: 0..999999999 = 0\naction up by a:\n    n += 1\noutcome top:\n    when n == 999999999\n    draw\n"
    )
    editor.open("long.rules", "players a, b\ntable t on d6:\n    1..5 -> 1\n" + endless)
    editor.until("long.rules", ["gap"])
    assert "state n" in hover(editor, "long.rules", "when |n")
    # Only two checks run at once, so the last would never start if the others went on.
    for _ in range(2):
        editor.save("long.rules")
        hover(editor, "long.rules", "when |n")
    editor.type("long.rules", "table t on d6:\n    1..5 -> 1\n    5..6 -> 2\n")
    editor.save("long.rules")
    editor.until("long.rules", ["overlap"])


def test_bad_settings_are_shown_in_their_own_file(editor):
    editor.write("ruleslawyer.toml", "# é\nengin = 1\n")
    editor.open("a.rules", "const a = 1\n")
    (shown,) = editor.until("ruleslawyer.toml", ["input"])
    assert shown.range.start.line == 1


def test_hover_gives_sentences_and_odds(editor):
    editor.open("ford.md", TEXT)
    editor.open("ford.rules", FORD)
    table = hover(editor, "ford.rules", "table foo|ting")
    assert "table footing on d6:" in table
    assert "\\[a D6\\] for his footing." in table
    assert "| 🎲 Slip | 66.7% (2/3) |" in table
    assert "| fault: gap | 16.7% (1/6) |" in table
    assert "> He needs a 5 to cross." in hover(editor, "ford.rules", "then |größe")
    assert "| true | 83.3% (5/6) |" in hover(editor, "ford.rules", "2d|6 >=")
    assert hover(editor, "ford.rules", "5 @|2") == "> He needs a 5 to cross."
    assert "const größe = 5" in hover(editor, "ford.md", "He ne|eds")
    assert hover(editor, "ford.rules", "scen|ario") is None


def test_definition_leads_to_names_sentences_rules_and_the_library(editor):
    editor.write("ford.md", TEXT)
    editor.open("ford.rules", FORD)
    editor.open("raid.rules", RAID)
    (name,) = definitions(editor, "ford.rules", "needs {grö|ße}")
    assert (name.range.start.line, editor.under(name.uri, name.range)) == (3, "größe")
    (sentence,) = definitions(editor, "ford.rules", "5 @|2")
    assert editor.under(sentence.uri, sentence.range) == "He needs a 5 to cross."
    (phase,) = definitions(editor, "raid.rules", "during acti|vation")
    assert phase.uri.endswith("/library/areas.rules")
    (local,) = definitions(editor, "raid.rules", "when |m in camp")
    assert local.range.start == editor.at("raid.rules", "rest(|m")["position"]


def test_references_and_rename_reach_every_file_that_shares_a_name(editor):
    editor.write("a.rules", 'use "common.rules"\n"🎲 {größe}"\nconst a = größe # größe\n')
    editor.write("alone.rules", "const größe = 1\n")
    editor.write("common.rules", "const größe = 5\n")
    editor.open("b.rules", 'use "common.rules"\ndef b = if "🎲" == "größe" then größe else 0\n')
    params = lsp.ReferenceParams(lsp.ReferenceContext(False), **editor.at("b.rules", "then größe|"))
    found = editor.ask(lsp.TEXT_DOCUMENT_REFERENCES, params)
    assert [editor.under(each.uri, each.range) for each in found] == ["größe"] * 3
    assert renamed(editor, "b.rules", "then |größe", "大小") == {
        "a.rules": 'use "common.rules"\n"🎲 {大小}"\nconst a = 大小 # größe\n',
        "b.rules": 'use "common.rules"\ndef b = if "🎲" == "größe" then 大小 else 0\n',
        "common.rules": "const 大小 = 5\n",
    }


def test_rename_keeps_to_scopes_and_refuses_what_would_change_the_game(editor):
    editor.open("raid.rules", RAID)
    local = RAID.replace("rest(m", "rest(me").replace("when m", "when me").replace("turn[m", "turn[me")
    assert renamed(editor, "raid.rules", "rest(|m", "me") == {"raid.rules": local}
    assert renamed(editor, "raid.rules", "state |turn", "go") == {"raid.rules": RAID.replace("turn[", "go[")}
    assert renamed(editor, "raid.rules", "m.|tired", "worn") == {"raid.rules": RAID.replace("tired", "worn")}
    assert renamed(editor, "raid.rules", "action |wave", "hail") == {"raid.rules": RAID.replace("wave", "hail")}
    for marked, new, reason in [
        ("const |game_length", "rounds", "The library knows"),
        ("state |turn", "to_hit", "already used"),
        ("rest(|m", "camp", "already used"),
        ("state |turn", "2d6", "cannot be a name"),
        ("state |turn", "game", "would break line"),
        ("of |active", "me", "not a name of your own"),
    ]:
        with pytest.raises(JsonRpcException, match=reason):
            renamed(editor, "raid.rules", marked, new)


def test_a_part_is_read_within_the_scenario_that_includes_it(editor):
    editor.write("whole.rules", 'const a = 1\nuse "part.rules"\n')
    editor.open("part.rules", "table t on d6:\n    1..5 -> a\n")
    editor.until("part.rules", ["gap"])
    assert [each.uri for each in definitions(editor, "part.rules", "-> |a")] == [editor.uri("whole.rules")]


def test_completion_and_outline_work_while_a_line_is_half_typed(editor):
    def offered(name, marked):
        found = editor.ask(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionParams(**editor.at(name, marked)))
        return {each.label for each in found}

    half = 'section "🎲 Shouts"\naction shout(crier: Model):\n    when crier. and ca  # so\n'
    editor.open("raid.md", f"# Raid\n\nSome prose.\n\n```rules\n{RAID}{half}```\n")
    names = offered("raid.md", "and ca|")
    assert {"camp", "crier", "to_hit", "half", "max", "count", "Player", "when"} <= names
    assert not {"m", "tired"} & names
    assert offered("raid.md", "crier.| ") == {"tired", "actions", "owner", "place", "x", "y"}
    assert offered("raid.md", "# so|") == offered("raid.md", '"🎲 Sh|') == offered("raid.md", "Some pr|") == set()
    *_, ruling, section = editor.ask(
        lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL, lsp.DocumentSymbolParams(editor.named("raid.md"))
    )
    assert (ruling.name, section.name, [each.name for each in section.children]) == ("stay", "🎲 Shouts", ["shout"])
    assert editor.under(editor.uri("raid.md"), section.selection_range) == 'section "🎲 Shouts"'
