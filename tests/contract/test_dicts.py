"""The dicts that the server builds say the same as the models that it publishes."""

import pytest
from pydantic import TypeAdapter
from typing_extensions import is_typeddict

from flipgames.contract import answers, dicts, frames, problems
from flipgames.engine import saves
from flipgames.games.gap_flip import dicts as gap_dicts
from flipgames.games.gap_flip import models as gap_models
from flipgames.games.gravity_flip import dicts as gravity_dicts
from flipgames.games.gravity_flip import models as gravity_models

MODELS = {**vars(answers), **vars(frames), **vars(problems)}
# One dict serves every form of problem, so it is held to the form with the most fields.
MODELS["Problem"] = frames.TaggedProblem
PAIRS = [
    (typed_dict, models[prefix + name.removesuffix("Dict")])
    for module, prefix, models in [
        (dicts, "", MODELS),
        (saves, "", vars(saves)),
        (gap_dicts, "GapFlip", vars(gap_models)),
        (gravity_dicts, "GravityFlip", vars(gravity_models)),
    ]
    for name, typed_dict in vars(module).items()
    if is_typeddict(typed_dict)
]


def shape(annotation):
    """The JSON types in a schema, with references followed and words left out."""
    root = TypeAdapter(annotation).json_schema()

    def walk(schema):
        if "$ref" in schema:
            return walk(root["$defs"][schema["$ref"].rpartition("/")[2]])
        if "anyOf" in schema:
            return {"anyOf": list(map(walk, schema["anyOf"]))}
        found = {key: schema[key] for key in ("type", "enum", "const", "required") if key in schema}
        if "items" in schema:
            found["items"] = walk(schema["items"])
        if "properties" in schema:
            found["fields"] = {name: walk(field) for name, field in schema["properties"].items()}
        return found

    return walk(root)


def fits(ours, published):
    """The server may be narrower than the contract, as with its closed outcomes and codes."""
    if not published or ours in ({}, {"type": "object"}):
        return True  # A game's own part, which has a pair of its own.
    if "anyOf" in ours:
        return all(fits(one, published) for one in ours["anyOf"])
    if "anyOf" in published:
        return any(fits(ours, one) for one in published["anyOf"])
    if "fields" in ours:
        fields = published.get("fields", {})
        return (
            list(ours["fields"]) == list(fields)
            and {*ours["required"]} >= {*published["required"]}
            and all(fits(field, fields[name]) for name, field in ours["fields"].items())
        )
    if "items" in ours:
        return "items" in published and fits(ours["items"], published["items"])
    return ours.items() >= published.items()


@pytest.mark.parametrize(("typed_dict", "model"), PAIRS, ids=lambda one: one.__name__)
def test_each_dict_has_its_models_fields(typed_dict, model):
    published = shape(model)
    if typed_dict is dicts.ProblemDict:
        published["fields"]["type"] = {"type": "string"}
    assert fits(shape(typed_dict), published)


def test_a_dict_that_differs_is_noticed():
    assert not fits(shape(dicts.HintDict), shape(answers.LevelCheck))
    assert not fits(shape(gravity_dicts.EffectDict), shape(gravity_models.GravityFlipFailure))
    assert not fits(shape(int | None), shape(int))
    assert not fits(shape(str), shape(gravity_models.Side))
