"""Verdicts as JUnit XML."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from flipgames.conformance.runner import Verdict


def junit_xml(verdicts: Sequence[Verdict]) -> bytes:
    suite = Element(
        "testsuite",
        name="flipgames conformance",
        tests=str(len(verdicts)),
        failures=str(sum(verdict.failure is not None for verdict in verdicts)),
        skipped=str(sum(verdict.skipped is not None for verdict in verdicts)),
    )
    for verdict in verdicts:
        group, _, name = verdict.name.rpartition("/")
        case = SubElement(
            suite, "testcase", classname=group, name=name, time=f"{verdict.seconds:.3f}"
        )
        if verdict.failure:
            SubElement(
                case, "failure", message=verdict.failure.splitlines()[0]
            ).text = verdict.failure
        if verdict.skipped:
            SubElement(case, "skipped", message=verdict.skipped)
    indent(suite)
    return bytes(tostring(suite, encoding="utf-8", xml_declaration=True))
