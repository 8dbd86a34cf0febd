"""Findings and checks as JUnit XML: a suite for each file, and a test case for each question."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ruleslawyer.findings import REFUSALS, Finding, Report
from ruleslawyer.reports.ids import checkout_path
from ruleslawyer.reports.plain import in_full, printable


def report_junit(report: Report) -> str:
    """Errors and warnings fail, input that cannot be used is an error, and notes and accepted findings are skipped."""
    cases: dict[str, list[Element]] = {checkout_path(name): [] for name in report.files}
    for finding in report.findings:
        kind = "error" if finding.code in REFUSALS else "skipped" if finding.severity == "note" else "failure"
        cases.setdefault(checkout_path(finding.file), []).append(_of_finding(finding, kind, finding.message))
    for finding in report.accepted:
        case = _of_finding(finding, "skipped", f"Accepted: {finding.message}")
        cases.setdefault(checkout_path(finding.file), []).append(case)
    for check in report.checks:
        if check.verdict in ("proved", "sampled", "bounded"):
            case = _element("testcase", name=f"{check.code} {check.subject}")
            SubElement(case, "system-out").text = check.verdict
            cases.setdefault(checkout_path(check.file) if check.file else "ruleslawyer", []).append(case)
    root = Element("testsuites", name="ruleslawyer")
    taken: Counter[tuple[str, str]] = Counter()
    root.extend(
        [_suite(file, within or [Element("testcase", name="no findings")], taken) for file, within in cases.items()]
    )
    _count(root)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="us-ascii").decode()}\n'


def _of_finding(finding: Finding, kind: str, message: str) -> Element:
    case = _element("testcase", name=f"{finding.code} {finding.subject}".strip(), line=str(finding.line))
    result = (
        _element(kind, message=message) if kind == "skipped" else _element(kind, message=message, type=finding.code)
    )
    result.text = printable(f"{finding.file}:{finding.line}:{finding.column}: {in_full(finding)}")
    case.append(result)
    return case


def _suite(file: str, cases: list[Element], taken: Counter[tuple[str, str]]) -> Element:
    suite, file = _element("testsuite", name=file), printable(file)
    for case in cases:
        # GitLab shows only the first of the cases that share a class and a name.
        name = wanted = case.attrib["name"]
        while taken[file, name]:
            taken[file, wanted] += 1
            name = f"{wanted} ({taken[file, wanted]})"
        taken[file, name] = 1
        case.attrib |= {"name": name, "classname": file, "file": file}
    suite.extend(cases)
    _count(suite)
    return suite


def _count(group: Element) -> None:
    for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        group.set(attribute, str(len(list(group.iter(tag)))))


def _element(tag: str, **attributes: str) -> Element:
    return Element(tag, {key: printable(value) for key, value in attributes.items()})
