"""Reading both kinds of stream as frames that are checked against their schema."""

import json
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.support.api import check_schema


def _checked(session, frame):
    prefix = "GapFlip" if "gap-flip" in session else "GravityFlip"
    return check_schema(f"{prefix}ServerFrame", frame)


class Socket:
    def __init__(self, connection, session):
        self.connection, self._session = connection, session

    def __iter__(self):
        return self

    def __next__(self):
        return _checked(self._session, json.loads(self.connection.recv(timeout=30)))

    def ask(self, frame):
        self.connection.send(frame if isinstance(frame, str | bytes) else json.dumps(frame))
        return news(self)


@contextmanager
def socket(api, session, route="ws", **options):
    url = str(api.base_url.join(f"{session}/{route}")).replace("http", "ws", 1)
    with connect(url, proxy=None, **options) as connection:
        yield Socket(connection, session)


@contextmanager
def events(api, session):
    def frames(lines):
        fields = {}
        for line in lines:
            if line:
                fields.update([line.split(": ", 1)])
                continue
            data = json.loads(fields["data"])
            frame = {"type": "session", "session": data} if fields["event"] == "session" else data
            assert frame["type"] == fields["event"]
            yield _checked(session, frame)

    with api.stream("GET", f"{session}/events") as response:
        assert response.status_code == 200
        yield frames(response.iter_lines())


def news(frames):
    """The next frame that is not a heartbeat."""
    for _, frame in zip(range(300), frames, strict=False):
        if frame["type"] != "heartbeat":
            return frame
    raise AssertionError("no news came")
