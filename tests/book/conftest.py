from pathlib import Path
from textwrap import dedent

import pytest

from ruleslawyer.book.compose import compose
from ruleslawyer.book.edition import editions
from ruleslawyer.project.settings import Settings
from ruleslawyer.typecheck.load import read_manuscript

HARBOUR = Path(__file__).parent / "harbour.rules"


@pytest.fixture(scope="session")
def harbour():
    return compose(editions([read_manuscript(HARBOUR)], Settings()))


@pytest.fixture
def book_of(tmp_path):
    """The document for the text of a scenario."""

    def make(text, *, errata=False, **settings):
        path = tmp_path / f"scenario-{len(list(tmp_path.iterdir()))}.rules"
        path.write_text(dedent(text), encoding="utf-8")
        return compose(editions([read_manuscript(path)], Settings(**settings)), form="errata" if errata else "rules")

    return make
