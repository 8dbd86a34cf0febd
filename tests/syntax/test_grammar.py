import pytest

from ruleslawyer.sources import Source
from ruleslawyer.syntax.forms import FORMS
from ruleslawyer.syntax.grammar import build_parser, parse_line
from ruleslawyer.syntax.tokens import RESERVED, tokens_between
from ruleslawyer.syntax.tree import Assign


def parsed(text):
    return parse_line(Source("a.rules", text), tokens_between(text, 0, len(text)))


@pytest.fixture(scope="module")
def strict_parser():
    return build_parser(strict=True)


def test_the_grammar_has_no_conflicts_and_an_example_for_each_first_word(strict_parser):
    spelled = {terminal.name: terminal.pattern.value for terminal in strict_parser.terminals}
    first = strict_parser.parse_interactive("", start="line").choices()
    assert {spelled[name] for name in first if name in spelled} == set(FORMS)


def test_each_example_line_parses_whole():
    assert [parsed(line).span.text for line in FORMS.values()] == list(FORMS.values())


def test_every_keyword_that_is_not_reserved_can_be_a_name(strict_parser):
    words = {terminal.pattern.value for terminal in strict_parser.terminals if terminal.pattern.value.isalpha()}
    for word in words - RESERVED:
        for line in (f"{word} = {word}", f"{word} += 1", f"{word}[{word}] -= {word}({word})"):
            assert isinstance(parsed(line), Assign)
        assert parsed(f"action {word}({word}: {word}) by {word}:").by.text == word
        assert parsed(f"choose {word}: {word} by {word} if possible").chooser.text == word
        assert parsed(f"route {word} from {word} to {word} via {word}").goal.text == word
        assert parsed(f"table {word} on {word} gives {word}:").subject.text == word
        assert parsed(f"{word} -> {word}").keys[0].text == word


def test_a_long_list_of_members_can_be_wrapped_in_brackets():
    line = parsed("type Cover = (open | partial\n    | full)")
    assert [member.text for member in line.members] == ["open", "partial", "full"]
