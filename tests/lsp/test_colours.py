import json
import re
from importlib.resources import files

from ruleslawyer.syntax.grammar import keywords


def test_the_textmate_grammar_knows_every_keyword():
    grammar = json.loads(files("ruleslawyer.grammar").joinpath("rules.tmLanguage.json").read_text(encoding="utf-8"))
    known = {word for each in grammar["patterns"] for word in re.findall("[a-z]{2,}", each.get("match", ""))}
    # The `a` of `2 at a time` is far more often a name.
    assert set(keywords()) - known == {"a"}
