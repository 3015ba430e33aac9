import json
import re

import pytest

from tests.support.samples import ROOT


@pytest.mark.parametrize("name", ["openapi", "openapi-sdk", "asyncapi", "test-mode"])
def test_every_reference_leads_somewhere(name):
    text = (ROOT / f"schemas/{name}.json").read_text()
    document, references = json.loads(text), set(re.findall(r'"\$ref": "#/([^"]+)"', text))
    assert references
    for reference in references:
        target = document
        for key in reference.split("/"):
            assert key in target, reference
            target = target[key]
