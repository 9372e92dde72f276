"""Two conditions side by side: the means of their summaries, and whether they share a scale."""

from __future__ import annotations

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from derender.errors import InputError
from derender.measures.study import Row
from derender.measures.summary import ENTITY_MEASURES, METRES, SCENE_MEASURES
from derender.state.looks import is_automatic

UNITS = ENTITY_MEASURES | SCENE_MEASURES
COMPARE_COLUMNS = (
    *("entity", "measure", "unit", "a", "b", "difference"),
    *("sd_a", "sd_b", "n_a", "n_b", "doubted_a", "doubted_b", "comparable"),
)
log = logging.getLogger(__name__)

Key = tuple[str | None, str]  # What an entity is paired by, or None for the scene; and a measure.


@dataclass
class Condition:
    """A value for each scene, of each measure of each entity."""

    values: dict[Key, list[float]] = field(default_factory=lambda: defaultdict(list))
    doubted: dict[Key, int] = field(default_factory=lambda: defaultdict(int))
    scales: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, rows: Iterable[Row], pairing: Callable[[Row], str]) -> Condition:
        """From the rows of a summary."""
        condition, scene = cls(), None
        for row in rows:
            keys: list[Key] = [(pairing(row), name) for name in ENTITY_MEASURES]
            if scene != (scene := (row["state"], row["scene"])):
                keys += [(None, name) for name in SCENE_MEASURES if row[name] is not None]
            for key in keys:
                condition.values[key].append(row[key[1]])
                condition.doubted[key] += row["verdict"] == "check"
            condition.scales.add(row["scale"])
        return condition


@dataclass(frozen=True)
class Comparison:
    a: Condition
    b: Condition

    @property
    def is_metric(self) -> bool:
        return self.a.scales | self.b.scales <= {METRES}

    @property
    def shares_scale(self) -> bool:
        return len(self.a.scales | self.b.scales) <= 1

    def unit(self, measure: str) -> str:
        return UNITS[measure] if self.is_metric else UNITS[measure].replace("m", "a.u.")

    def rows(self) -> Iterator[Row]:
        """The values of `COMPARE_COLUMNS`. The difference is b less a."""
        for key in sorted(self.a.values | self.b.values, key=lambda key: key[0] is None):
            sides = [side.values.get(key, []) for side in (self.a, self.b)]
            a, b = (round(float(np.mean(own)), 6) if own else None for own in sides)
            spreads = (round(float(np.std(own, ddof=1)), 6) if own[1:] else None for own in sides)
            values = (
                *(
                    *key,
                    self.unit(key[1]),
                    a,
                    b,
                    None if a is None or b is None else round(b - a, 6),
                ),
                *(*spreads, *map(len, sides), self.a.doubted[key], self.b.doubted[key]),
                self.shares_scale or "m" not in UNITS[key[1]],
            )
            yield dict(zip(COMPARE_COLUMNS, values, strict=True))


def _pairing(a: Sequence[Row], b: Sequence[Row]) -> Callable[[Row], str]:
    """Things are paired by a name that the user gave in both conditions, or else by look.

    Where things of one look have different roles in one scene, the role tells them apart.
    """
    names = {row["entity"] for row in a} & {row["entity"] for row in b}
    names = {name for name in names if not is_automatic(name)}
    scenes: dict[tuple[int, str, int, str], Counter[str]] = defaultdict(Counter)
    for side, row in ((n, row) for n, rows in enumerate((a, b)) for row in rows):
        if row["entity"] not in names:
            scenes[side, row["state"], row["scene"], row["look"]][row["category"]] += 1
    mixed = {key[-1] for key, roles in scenes.items() if len(roles) > 1}
    if alike := sorted({key[-1] for key, roles in scenes.items() if max(roles.values()) > 1}):
        advice = "name them in the review page to tell them apart"
        log.warning("things that look alike are averaged: %s; %s", ", ".join(alike), advice)

    def key_of(row: Row) -> str:
        role = f" ({row['category']})" * (row["look"] in mixed)
        return str(row["entity"] if row["entity"] in names else row["look"] + role)

    return key_of


def compared(a: Iterable[Row], b: Iterable[Row]) -> Comparison:
    """From the rows of two summaries."""
    a, b = list(a), list(b)
    pairing = _pairing(a, b)
    comparison = Comparison(Condition.of(a, pairing), Condition.of(b, pairing))
    if not (comparison.a.values and comparison.b.values):
        raise InputError("compare", f"{'B' if comparison.a.values else 'A'} has no entities")
    if not comparison.shares_scale:
        log.warning(
            "the scenes do not share a scale, so their lengths and speeds cannot be compared;"
            " derender them together with --same-camera, or each with a --size"
        )
    return comparison
