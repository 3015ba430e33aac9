"""Plays both games through the client that openapi-python-client generates beside this file."""

import sys

from generated import AuthenticatedClient, models
from generated.api.gap_flip import gap_flip_act, gap_flip_create_session, gap_flip_get_hint
from generated.api.gravity_flip import gravity_flip_act, gravity_flip_create_session

# The generator takes an optional key for a required one. A server without a key ignores it.
client = AuthenticatedClient(base_url=sys.argv[1], token="any", raise_on_unexpected_status=True)

run = gravity_flip_create_session.sync(client=client)
assert isinstance(run, models.GravityFlipSession)
while run.state.status == "playing":
    blocked = run.state.corridor[run.state.column] == run.state.side
    step = models.GravityFlipActionRequest(action=run.legal_actions[blocked].value)
    stepped = gravity_flip_act.sync(run.id, client=client, body=step)
    assert isinstance(stepped, models.GravityFlipResult)
    run = stepped.session
print(run.state.score)

rooms = gap_flip_create_session.sync(client=client, body=models.GapFlipCreateRequest())
assert isinstance(rooms, models.GapFlipSession)
while rooms.legal_actions:
    hint = gap_flip_get_hint.sync(rooms.id, client=client)
    assert isinstance(hint, models.GapFlipHint)
    action = hint.actions[0] if hint.actions else rooms.legal_actions[-1]
    flip = models.GapFlipActionRequest(action=action, expected_version=rooms.version)
    flipped = gap_flip_act.sync(
        rooms.id, client=client, body=flip, idempotency_key=str(rooms.version)
    )
    assert isinstance(flipped, models.GapFlipResult)
    rooms = flipped.session
print(rooms.state.status)

problem = gap_flip_get_hint.sync("none", client=client)
assert isinstance(problem, models.Problem)
print(problem.code)
