"""Trials of possible and impossible events, numbered 7.1 to 7.7. Each design writes a script.

In every other trial of a type the pair is crossed: the possible video now has what a shortcut
would take for the sign of the impossible one.
"""

from __future__ import annotations

from dataclasses import dataclass

from numpy.random import Generator

from derender.synth.casting import Data, Design, at, move, script, two_objects

_HEIGHT, _AWAY = 1.0, 3.2
_OUTSIDE = 2.3  # An x that is out of the picture.
_FRONT = 0.3  # How much nearer a screen is than the things.
_HOLD = {"wait": 0.7}


@dataclass
class _Play:
    """One object, which travels towards +x or -x. Every x here is along its way."""

    rng: Generator

    def __post_init__(self) -> None:
        self.way, self.speed = int(self.rng.choice((1, -1))), self.rng.uniform(0.8, 1.2)
        self.thing, self.other = two_objects(self.rng)

    def at(self, x: float, z: float = 0.0) -> list[float]:
        return at(self.way * x, z)

    def go(self, x: float, name: str = "object_1", haste: float = 1.0) -> Data:
        return move(
            name, self.thing if name == "object_1" else self.other, self.at(x), haste * self.speed
        )

    def leave(self, name: str = "object_1") -> list[Data]:
        return [self.go(_OUTSIDE, name, 1.5), {"vanish": name}]

    def screen(self, x: float = 0.0, width: float = 1.1) -> Data:
        size = [width, self.rng.uniform(0.55, 0.65), 0.02]
        return {"kind": "screen", "size": size, "at": self.at(x, _FRONT)}

    def reveal(self, *screens: str) -> list[Data]:
        """Screens fall towards the camera."""
        return [{"wait": 0.2}, {"together": [{"topple": name} for name in screens]}, _HOLD]

    def script(self, things: Data, expected: Data, surprising: Data) -> Data:
        things = {"object_1": self.thing | {"at": self.at(-_OUTSIDE + 0.4)}} | things
        return script(self.rng, _HEIGHT, _AWAY, things, expected=expected, surprising=surprising)


def _permanence(rng: Generator, number: int) -> Data:
    """It goes behind a screen, which falls on nothing. The possible one is there, or came out."""
    play = _Play(rng)
    hides, reveal = play.go(rng.uniform(-0.15, 0.15)), play.reveal("screen")
    possible = [hides, *play.leave()] if number % 2 else [hides]
    return play.script(
        {"screen": play.screen()},
        {"steps": [*possible, *reveal]},
        {"steps": [hides, {"vanish": "object_1"}, *reveal]},
    )


def _appearance(rng: Generator, number: int) -> Data:
    """A screen rises on an empty place, and falls on a thing. The possible one shows none, or
    one that went there."""
    play, x = _Play(rng), rng.uniform(-0.15, 0.15)
    flat = {"swing": "screen", "lean": 88, "seconds": 0.6}
    opening, reveal = [flat, {"wait": 0.4}, flat | {"lean": 0}], play.reveal("screen")
    possible = [{"appear": "object_1"}, play.go(x, haste=1.5)]
    return play.script(
        {"screen": play.screen(), "object_2": play.other | {"at": play.at(1.1, -0.3)}},
        {"steps": [*opening, *possible, *reveal]}
        if number % 2
        else {"things": {"object_1": None}, "steps": [*opening, *reveal]},
        {"steps": [*opening, {"appear": "object_1", "at": play.at(x)}, *reveal]},
    )


def _continuity(rng: Generator, number: int) -> Data:
    """It goes behind one screen and comes out of another, without crossing the gap. The possible
    one crosses it, or jumps as far unseen behind a single wide screen."""
    play, gap = _Play(rng), rng.uniform(0.55, 0.65)
    screens = {f"screen_{k}": play.screen(x, 0.6) for k, x in ((1, -gap), (2, gap))}
    skips = [play.go(-gap), {"vanish": "object_1"}, {"wait": 2 * gap / play.speed}]
    skips += [{"appear": "object_1", "at": play.at(gap)}, play.go(1.35)]
    wide = {"screen_1": play.screen(0, 2 * gap + 0.6), "screen_2": None}
    possible = (
        {"things": wide, "steps": [play.go(1.35), *play.reveal("screen_1")]}
        if number % 2
        else {"steps": [play.go(1.35), *play.reveal(*screens)]}
    )
    return play.script(screens, possible, {"steps": [*skips, *play.reveal(*screens)]})


def _solidity(rng: Generator, number: int) -> Data:
    """It goes behind a screen towards a wall, and is found past it. The possible one is found
    before it, or in the same place with the wall farther on."""
    play, x = _Play(rng), rng.uniform(-0.1, 0.05)
    wall = {"kind": "wall", "size": [0.08, 0.85, 0.6], "at": play.at(x, -0.1)}
    reveal = play.reveal("screen")
    possible = (
        {
            "things": {"barrier": {"at": play.at(x + 0.5, -0.1)}},
            "steps": [play.go(x + 0.35), *reveal],
        }
        if number % 2
        else {"steps": [play.go(x - 0.15), *reveal]}
    )
    things = {"screen": play.screen(0, 1.3), "barrier": wall}
    return play.script(things, possible, {"steps": [play.go(x + 0.35), *reveal]})


def _support(rng: Generator, number: int) -> Data:
    """It slides off a platform and stays up. The possible one falls, or has a longer platform."""
    play, height, end = _Play(rng), rng.uniform(0.35, 0.55), rng.uniform(0.35, 0.55)

    def platform(edge: float) -> Data:
        return {"kind": "platform", "size": [edge + 1, height, 0.5], "at": play.at((edge - 1) / 2)}

    slides, hold = play.go(end, haste=0.7), {"wait": 1.2}
    possible = (
        {"things": {"barrier": platform(end + 0.25)}, "steps": [slides, hold]}
        if number % 2
        else {"steps": [play.go(0.11, haste=0.7), {"fall": "object_1"}, hold]}
    )
    things = {"barrier": platform(0), "object_1": play.thing | {"at": play.at(-0.8)}}
    return play.script(things, possible, {"steps": [slides, hold]})


def _constancy(rng: Generator, number: int) -> Data:
    """It comes out from behind a screen in another size or shape. The possible one does not."""
    play = _Play(rng)
    shape = "cone" if play.thing["shape"] in ("cube", "cylinder") else "cube"
    after: Data = {"shape": shape} if number // 2 % 2 else {"size": rng.uniform(0.33, 0.38)}
    out = play.go(1.15) | {"slide": "object_1"}
    out.pop("roll", None)
    hides, ending = out | {"to": play.at(0)}, play.reveal("screen")
    return play.script(
        {"screen": play.screen()},
        {"things": {"object_1": after if number % 2 else {}}, "steps": [hides, out, *ending]},
        {"steps": [hides, {"change": "object_1", **after}, out, *ending]},
    )


def _contact(rng: Generator, number: int) -> Data:
    """It stops short of another, which moves off. In the possible one they touch, or the other
    stays."""
    play, x = _Play(rng), rng.uniform(-0.1, 0.2)
    short, launched = play.go(x - 0.2 - rng.uniform(0.3, 0.45)), play.go(x + 0.9, "object_2")
    possible = [short, _HOLD] if number % 2 else [play.go(x - 0.2), launched, _HOLD]
    things = {"object_2": play.other | {"at": play.at(x)}}
    return play.script(things, {"steps": possible}, {"steps": [short, launched, _HOLD]})


_KINDS = _permanence, _appearance, _continuity, _solidity, _support, _constancy, _contact
DESIGNS: dict[str, Design] = {f"7.{number}": design for number, design in enumerate(_KINDS, 1)}
