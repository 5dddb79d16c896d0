"""Time zones, as people name them."""

import zoneinfo
from datetime import UTC, datetime, timedelta
from functools import cache


def matching_timezones(text: str) -> list[str]:
    """`new york` finds America/New_York."""
    wanted = _comparable(text)
    return [name for name in _timezones() if wanted in _comparable(name)]


def find_timezone(text: str) -> str | None:
    wanted, found = _comparable(text), matching_timezones(text)
    exact = [name for name in found if _comparable(name) == wanted]
    cities = [name for name in found if _comparable(name).endswith(f"/{wanted}")]
    names = exact or cities
    # A city may have several names for the one zone, as Istanbul has.
    return names[0] if len({_offsets(name) for name in names}) == 1 else None


def _offsets(name: str) -> tuple[timedelta | None, ...]:
    zone, year = zoneinfo.ZoneInfo(name), datetime.now(UTC).year
    return tuple(datetime(year, month, 1, tzinfo=zone).utcoffset() for month in range(1, 13))


def _comparable(name: str) -> str:
    return "_".join(name.lower().split())


@cache
def _timezones() -> list[str]:
    # Etc/GMT+2 is two hours *behind* Greenwich, and EST never has summer time. Cities are safe.
    cities = (n for n in zoneinfo.available_timezones() if "/" in n and not n.startswith("Etc/"))
    return ["UTC", *sorted(cities)]
