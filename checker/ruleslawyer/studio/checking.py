"""A check as the page hears it: each finding as it is settled, the whole report, and then the ready rulings."""

import pickle
from collections.abc import Callable, Sequence
from pathlib import Path

from ruleslawyer.findings import Finding, Fix, Report
from ruleslawyer.reports.ids import finding_ids
from ruleslawyer.reports.ranking import grouped
from ruleslawyer.reports.summary import summary
from ruleslawyer.service.analysis import analyse
from ruleslawyer.studio.asking import Asked, Made, Tell, Told
from ruleslawyer.studio.shapes import finding_shape


def check(asked: Asked, tell: Tell, progress: Callable[[str], None]) -> Told:
    # The page has the cited texts from its outline, and to load the rules again would hold up the first finding.
    cited = [asked.folder.file(str(name)).relative_to(asked.folder.root) for name in asked.details.get("sources", ())]
    paths, teller = dict.fromkeys([asked.path, *cited]), _Teller(tell, asked.path)
    analysis = analyse(
        asked.workspace(), paths, baseline="ignore", progress=progress, found=teller.found, fixes_for=teller.reported,
        tried=teller.tried,
    )  # fmt: skip
    if not teller.has_reported:
        teller.reported(analysis.report)
    return {}


class _Teller:
    def __init__(self, tell: Tell, path: Path) -> None:
        self._tell, self._path = tell, path
        self._findings: tuple[Finding, ...] = ()
        self._names: dict[int, str] = {}
        self.has_reported = False

    def found(self, finding: Finding) -> None:
        order = self._order((*self._findings, finding))
        self._tell({**self._shape(finding), "order": order})

    def reported(self, report: Report) -> Sequence[Finding]:
        """Gives the first finding of each card, with the quickest to try first."""
        order, self.has_reported = self._order(report.findings), True
        for finding in report.findings:
            self._tell(self._shape(finding))
        self._tell({"order": order, "summary": summary(report)})
        return sorted((group[0] for group in grouped(report.findings)), key=lambda each: each.code != "ambiguous")

    def tried(self, finding: Finding, fixes: Sequence[Fix]) -> None:
        own = [{"title": x.title, "text": x.text, "sure": x.tried_in_full} for x in fixes if Path(x.file) == self._path]
        self._tell({"id": self._names[id(finding)], "fixes": own})

    def _order(self, findings: tuple[Finding, ...]) -> list[list[str]]:
        self._findings, self._names = findings, dict(zip(map(id, findings), finding_ids(findings), strict=True))
        return [[self._names[id(each)] for each in group] for group in grouped(findings)]

    def _shape(self, finding: Finding) -> Told:
        keep = {"keep": Made("", pickle.dumps(finding))} if finding.witness and finding.witness.example else {}
        return {"finding": finding_shape(finding, self._names[id(finding)]), **keep}
