"""`ruleslawyer explain`."""

import re
import textwrap
from typing import Annotated

import typer

from ruleslawyer.cli.console import console
from ruleslawyer.english import did_you_mean
from ruleslawyer.findings import SEVERITIES

_WIDEST = 100


def _codes(begun: str) -> list[str]:
    return [code for code in SEVERITIES if code.startswith(begun)]


def explain(
    code: Annotated[
        str | None,
        typer.Argument(
            help="A finding's code, such as gap, or `language` for a crib. Without one, the codes are listed.",
            autocompletion=_codes,
        ),
    ] = None,
) -> None:
    """Say what a finding means, with an example and how to mend it."""
    from ruleslawyer.reports.explanations import crib, explanations

    out, known = console(), explanations()
    width = max(20, min(out.width, _WIDEST))
    if code is None:
        for name, entry in known.items():
            out.print(textwrap.fill(f"{name:<19}{entry.summary}", width, subsequent_indent=" " * min(19, width // 4)))
        return
    # People paste the code as reports print it: `error[gap]:`.
    name = re.sub(r"^\w+\[|\]?:?$", "", code.strip().lower()).replace("_", "-")
    if name != "language" and name not in known:
        hint = did_you_mean(name, known) or " `ruleslawyer explain` lists them all."
        raise typer.BadParameter(f"No finding has the code `{code}`.{hint}")
    out.print(name, style="bold")
    text = known[name].text if name in known else crib()
    for at, part in enumerate(re.split(r"^```\w*$", text, flags=re.MULTILINE)):
        if at % 2:
            out.print("\n" + textwrap.indent(part.strip("\n"), "    "), style="cyan", soft_wrap=True)
        else:
            for paragraph in filter(None, part.strip().split("\n\n")):
                out.print("\n" + textwrap.fill(" ".join(paragraph.split()), width), soft_wrap=True)
