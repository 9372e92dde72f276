"""What counts as an event. Lengths are in a thing's own size, so no scale is needed."""

from __future__ import annotations

from dataclasses import asdict, dataclass

from derender.errors import InputError

MAX_THRESHOLD = 1000


@dataclass(frozen=True)
class Thresholds:
    speed: float = 0.25  # Sizes a second, under which a thing is at rest.
    distance: float = 0.3  # Sizes that a move must cover.
    height: float = 0.15  # Sizes that a thing must rise, to be in the air.
    gap: float = 0.05  # Sizes within which two things touch.
    pause: float = 0.15  # Seconds of a break that ends a move or a contact.
    brief: float = 0.07  # Seconds that being hidden or in the air must last.

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not 0 <= value <= MAX_THRESHOLD:
                raise InputError(name, f"expected 0 to {MAX_THRESHOLD}, not {value}")

    def __str__(self) -> str:
        return ", ".join(f"{name} {value:g}" for name, value in asdict(self).items())
