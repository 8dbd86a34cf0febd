"""The `coverage` command."""

from pathlib import Path
from typing import Annotated

import typer

from ruleslawyer.cli.console import console, print_json
from ruleslawyer.cli.options import Format, Sources, TextOrJson
from ruleslawyer.cli.settings import ConfigFile
from ruleslawyer.findings import Report


def coverage(
    file: Annotated[Path, typer.Argument(help="A text, or a rules file that cites one.")],
    sources: Sources = None,
    config: ConfigFile = None,
    output: Format = TextOrJson.text,
) -> None:
    """List a text's sections and numbered sentences, with the rule that cites each."""
    from ruleslawyer.reports.coverage import print_coverage
    from ruleslawyer.reports.json import report_json
    from ruleslawyer.reports.text import print_finding
    from ruleslawyer.service import texts as service
    from ruleslawyer.service.workspace import Workspace

    texts, problems = service.coverage(Workspace.configured(config, sources=sources), file)
    report = Report(tuple(problems))
    if output == TextOrJson.json:
        findings = report_json(report)["findings"]
        print_json({"version": 1, "texts": [text.json() for text in texts], "findings": findings})
    else:
        out = console()
        for finding in problems:
            print_finding(finding, out)
        for text in texts:
            print_coverage(text, out)
    raise typer.Exit(report.status)
