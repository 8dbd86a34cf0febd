"""The way in: from a file or a text to a typed scenario. All of these raise `Refusal` for input that cannot be used."""

import os
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ruleslawyer import limits
from ruleslawyer.core.expressions import Expr
from ruleslawyer.core.notes import Notes
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.english import did_you_mean
from ruleslawyer.findings import Refusal
from ruleslawyer.model import is_tabletop
from ruleslawyer.nodes import record
from ruleslawyer.sources import Source, Unreadable, project_root, read_source
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.markdown import is_markdown
from ruleslawyer.syntax.parse import parse_expression, parse_file
from ruleslawyer.typecheck.assemble import assemble
from ruleslawyer.typecheck.context import Context, Errors, Failed, Summary
from ruleslawyer.typecheck.expressions import check_expression
from ruleslawyer.typecheck.includes import Contents, gather
from ruleslawyer.typecheck.recall import recall_names
from ruleslawyer.typecheck.scope import Scope


@record
class ParsedScenario:
    """A file and its includes, parsed. It gives a scenario for any choice of its rulings."""

    contents: Contents

    @property
    def ruling_names(self) -> tuple[str, ...]:
        """In the order in which they apply."""
        return tuple(line.head.name.text for line in self.contents.rulings if isinstance(line.head, t.Ruling))

    def scenario(self, *, as_written: bool = False, without: Collection[str] = ()) -> Scenario:
        names = self.ruling_names
        for name in without:
            if name not in names:
                message = f"There is no ruling called `{name}`.{did_you_mean(name, names)}"
                raise Refusal.of_file(self.contents.files[0].name, message)
        with _room_to_recurse():
            return assemble(self.contents, () if as_written else set(names) - set(without))

    def check_types(self) -> None:
        """With all its rulings. Lowering, which is most of the work of `scenario`, is left out."""
        with _room_to_recurse():
            assemble(self.contents, self.ruling_names, lower=False)

    def with_rulings(self, text: str) -> "ParsedScenario":
        """As if these stood at the end of its file, which is not parsed again. Their places count from their start."""
        contents = self.contents
        added = parse_file(Source(contents.files[0].name, text))
        lines = [*contents.lines, *((line, None) for line in added)]
        return ParsedScenario(Contents(contents.files, lines, [*contents.rulings, *added]))


class NoRules(Refusal):
    """A `.rules` file has nothing but comments and blank lines."""


def read_manuscript(
    path: Path,
    *,
    sources: tuple[Path, ...] = (),
    read: Callable[[Path], Source] | None = None,
    root: Path | None = None,
) -> ParsedScenario:
    """Includes must lie in `root` (by default the file's project) or in `sources`. `read` raises `Unreadable`."""
    read = read or _read_file
    tidy = Path(os.path.normpath(path))
    with suppress(OSError, ValueError):
        path = tidy if os.path.realpath(tidy) == os.path.realpath(path) else path
    try:
        source = Source(str(path), read(path).text)
    except Unreadable as error:
        raise Refusal.of_file(str(path), str(error)) from None
    return _manuscript(source, read, (root or project_root(path), *sources))


def load(
    path: Path, *, as_written: bool = False, without: Collection[str] = (), sources: tuple[Path, ...] = ()
) -> Scenario:
    return read_manuscript(path, sources=sources).scenario(as_written=as_written, without=without)


def load_text(
    text: str, name: str = "test.rules", *, as_written: bool = False, without: Collection[str] = ()
) -> Scenario:
    """`use` lines are read as if the text stood in a file called `name`."""
    source = Source(name, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    manuscript = _manuscript(source, _read_file, (project_root(Path(name)),))
    return manuscript.scenario(as_written=as_written, without=without)


def load_expression(text: str, scenario: Scenario | None = None, *, name: str = "--of") -> Expr:
    """It may roll, and use any name of the scenario."""
    node = parse_expression(Source(name, text))
    context = Context(Errors())
    scope, scenario = Scope(context, Summary(), check_expression), scenario or Scenario("", node.span, Notes(), ())
    recall_names(scope, scenario)
    with _room_to_recurse(), suppress(Failed):
        expression = scope.check(node)
        if not context.errors.findings:
            if not scenario.flow and not any(map(is_tabletop, walk(expression))):
                return expression
            from ruleslawyer.lower.scenario import lowered_expression

            return lowered_expression(expression, scenario, context.catalogue(node.span))
    raise Refusal(context.errors.findings)


def has_text(scenario: Scenario) -> bool:
    """Whether there is prose for its rules to cite."""
    return bool(scenario.source_lines) or any(is_markdown(file.name) for file in scenario.files)


def _read_file(path: Path) -> Source:
    return read_source(path, limits.RULES_FILE_BYTES)


def _manuscript(source: Source, read: Callable[[Path], Source], folders: tuple[Path, ...]) -> ParsedScenario:
    contents = gather(source, read, folders)
    if contents.lines:
        return ParsedScenario(contents)
    if is_markdown(source.name):
        raise Refusal.of_file(source.name, "This file holds no rules: it needs a fenced block marked `rules`.")
    raise NoRules.of_file(source.name, 'This file holds no rules. Begin with a line such as `scenario "My Raid"`.')


@contextmanager
def _room_to_recurse() -> Iterator[None]:
    """Checking takes several calls for each level of an expression, up to the limit on its depth."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, 25 * limits.EXPRESSION_DEPTH))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
