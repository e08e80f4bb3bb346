"""The time zones to choose from. The full list also has old aliases, bare offsets and "Factory"."""

from functools import cache
from importlib.resources import files
from itertools import groupby

_Choice = tuple[str, str]


def choices(*, keeping: str) -> list[_Choice | tuple[str, list[_Choice]]]:
    """Returns places by region, after the zone to keep if it is not among them."""
    kept = [(keeping, keeping.replace("_", " "))] if keeping and keeping not in _places() else []
    regions = groupby(_places(), key=lambda zone: zone.partition("/")[0])
    return [
        *kept,
        *(
            (region, [(zone, _label(zone)) for zone in sorted(zones, key=_label)])
            for region, zones in regions
        ),
    ]


@cache
def _places() -> list[str]:
    lines = (files("tzdata") / "zoneinfo" / "zone.tab").read_text("utf-8").splitlines()
    return sorted(line.split("\t")[2] for line in lines if not line.startswith("#"))


def _label(zone: str) -> str:
    """Returns "Buenos Aires, Argentina" for America/Argentina/Buenos_Aires."""
    return ", ".join(reversed(zone.split("/")[1:])).replace("_", " ")
