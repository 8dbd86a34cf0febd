"""Reading a scenario through the settings, which may give an editor's text or an old revision for a file."""

import re
from pathlib import Path

from ruleslawyer import limits
from ruleslawyer.core.declarations import BoardDef
from ruleslawyer.core.reads import reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.interpreter.pinning import pin, settable
from ruleslawyer.project.misnamed import declares_something, is_saved_as_text
from ruleslawyer.project.settings import Settings
from ruleslawyer.sources import Source, Unreadable, decode
from ruleslawyer.syntax.markdown import rules_blocks
from ruleslawyer.typecheck.load import ParsedScenario, read_manuscript


def holds_rules(path: Path, settings: Settings) -> bool:
    """Whether it is a rules file, or Markdown with fenced `rules` blocks."""
    if path.suffix.lower() not in (".md", ".markdown") and not is_saved_as_text(path):
        return path.suffix.lower() == ".rules"
    try:
        text = decode(settings.read(path, limits.PROSE_FILE_BYTES))
    except Unreadable:
        return False
    if is_saved_as_text(path):
        return declares_something(text)
    if not re.search(r"(```|~~~)[ \t]*rules", text, re.IGNORECASE):
        return False
    return bool(rules_blocks(Source(str(path), text)))


def parse_scenario(path: Path, settings: Settings) -> ParsedScenario:
    def read(file: Path) -> Source:
        return Source(str(file), decode(settings.read(file, limits.RULES_FILE_BYTES)))

    return read_manuscript(path, sources=settings.sources, read=read)


def load_scenario(path: Path, settings: Settings) -> Scenario:
    return parse_scenario(path, settings).scenario(as_written=settings.as_written)


def pins_for(scenario: Scenario, settings: Settings) -> Pins:
    names = settable(scenario)
    given = {name: text for name, text in {**settings.standing_values, **settings.values}.items() if name in names}
    return pin(scenario, given, settings.board if uses_board(scenario) else None)


def uses_board(scenario: Scenario) -> bool:
    return bool(scenario.all(BoardDef)) or reads(scenario, *scenario.declarations).board
