"""Plays both games through the Python client that openapi-generator writes beside this file."""

import sys

import openapi_client as api

client = api.ApiClient(api.Configuration(host=sys.argv[1]))
gravity, gap = api.GravityFlipApi(client), api.GapFlipApi(client)

run = gravity.gravity_flip_create_session()
while run.state.status == "playing":
    is_blocked = run.state.corridor[run.state.column] == run.state.side
    step = api.GravityFlipActionRequest(action=run.legal_actions[is_blocked])
    run = gravity.gravity_flip_act(run.id, step).session
copy = api.GravityFlipCreateRequest(save=gravity.gravity_flip_get_save(run.id))
print(gravity.gravity_flip_create_session(gravity_flip_create_request=copy).state.score)

rooms = gap.gap_flip_create_session()
while rooms.legal_actions:
    actions = gap.gap_flip_get_hint(rooms.id).actions or rooms.legal_actions[-1:]
    batch = api.GapFlipBatchRequest(actions=actions, expected_version=rooms.version)
    rooms = gap.gap_flip_batch(rooms.id, batch).session
generate = api.Generate(seed=2**53 - 1, difficulty="easy")
other = gap.gap_flip_create_session(
    gap_flip_create_request=api.GapFlipCreateRequest(generate=generate)
)
loaded = gap.gap_flip_load(other.id, api.GapFlipLoadRequest(save=gap.gap_flip_get_save(rooms.id)))
print(other.state.name, loaded.session.state.status)

undo = api.GapFlipAction(api.GapFlipUndo(type="undo"))
try:
    gap.gap_flip_act(rooms.id, api.GapFlipActionRequest(action=undo, expected_version=0))
except api.ApiException as error:
    print(error.data.code, error.data.session.version)
