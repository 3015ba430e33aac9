"""The calendar of the daily contests."""

import time
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

DAY = timedelta(days=1)
GRACE_SECONDS = 60 * 60
"""A day closes this long after its midnight, so that whoever entered last can finish."""


class Calendar:
    def __init__(self, zone: str) -> None:
        self.name = zone
        self._zone = UTC if zone == "UTC" else ZoneInfo(zone)

    def today(self) -> date:
        return datetime.fromtimestamp(time.time(), self._zone).date()

    def end_of(self, day: date) -> float:
        return datetime.combine(day + DAY, datetime.min.time(), self._zone).timestamp()


def day_named(contest_id: str) -> date | None:
    try:
        day = date.fromisoformat(contest_id)
    except ValueError:
        return None
    return day if str(day) == contest_id and 1 < day.year < 9000 else None
