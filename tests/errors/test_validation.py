import pickle

import pytest
from pydantic import ValidationError

from flipgames.contract.api_models import api_models
from flipgames.errors.refusal import Fault, Refusal
from flipgames.errors.validation import faults_in
from tests.support.samples import GAP, MIRROR


def faults(model, document):
    with pytest.raises(ValidationError) as caught:
        getattr(api_models(GAP), model).model_validate(document)
    return [(fault.pointer, fault.detail) for fault in faults_in(document, caught.value.errors())]


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ([], ("", "Expected a JSON object.")),
        ({}, ("/actions", "This field is required.")),
        ({"actions": 1}, ("/actions", "Expected a JSON array.")),
        ({"actions": ["undo"] * 1001}, ("/actions", "Too many items; the most is 1000.")),
        (
            {"actions": ["undo", {"type": "flip", "token": "A"}]},
            ("/actions/1/axis", "This field is required."),
        ),
        (
            {"actions": [{"type": "flip", "token": 1, "axis": "vertical"}]},
            ("/actions/0/token", "Input should be a valid string."),
        ),
    ],
)
def test_a_fault_has_a_place_and_plain_words(document, expected):
    assert faults("batch_request", document) == [expected]


def test_a_pointer_is_escaped_printable_and_short():
    unknown = {"a/b~c": 1, "\x1b[2J": 1, "x" * 9999: 1}
    pointers = [pointer for pointer, _ in faults("batch_request", {"actions": [], **unknown})]
    assert pointers == ["/a~1b~0c", "/?[2J", "/" + "x" * 40]


def test_only_the_first_ten_faults_are_named():
    assert len(faults("check_request", {"levels": [{}] * 50})) == 10


@pytest.mark.parametrize("par", [True, "3", 1.5, 0, float("inf")])
def test_an_integer_is_as_json_schema_means_it(par):
    assert faults("check_request", {"levels": [{**MIRROR, "par": par}]})[0][0] == "/levels/0/par"
    assert repr(GAP.models.level(**MIRROR, par=3.0).par) == "3"


def test_a_refusal_survives_a_trip_from_a_worker():
    refusal = pickle.loads(pickle.dumps(Refusal("code", "Why.", [Fault(("a",), "b")], {"id": 1})))
    assert (refusal.code, str(refusal), refusal.session) == ("code", "Why.", {"id": 1})
    assert refusal.faults == [Fault(("a",), "b")]


def test_a_missing_field_is_placed_inside_its_own_object():
    assert faults("check_request", {"levels": [{"start": ["A."]}]})[0][0] == "/levels/0/goal"
