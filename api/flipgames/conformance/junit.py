"""Verdicts as JUnit XML."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from flipgames.conformance.checks import Verdict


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
            # It quotes the server, and XML cannot hold every character.
            text = "".join(c if c.isprintable() or c == "\n" else "?" for c in verdict.failure)
            SubElement(case, "failure", message=text.splitlines()[0]).text = text
        if verdict.skipped:
            SubElement(case, "skipped", message=verdict.skipped)
    indent(suite)
    return bytes(tostring(suite, encoding="utf-8", xml_declaration=True))
