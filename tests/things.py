"""Scenes with one kind of thing each that is no plain, upright solid."""

from dataclasses import replace

import numpy as np

from derender import Box, Camera
from derender.geometry.rotation import matrix_from_euler
from derender.synth import prints
from derender.synth.lab.toys import creatures, furnishings, vehicles
from derender.synth.lab.toys.kit import Kit
from derender.synth.motion import Step
from derender.synth.physics import Rigid, simulate
from derender.synth.scene import Body, Finish, Surface
from tests.builders import LANE, SIZE, cube, goal, scene_of, walk, wall

CAMERA = Camera.from_euler((0.3, 1.3, -0.3), (28, 192, 0), SIZE, 470)
RED, BLUE, YELLOW = (215, 40, 40), (7, 121, 228), (225, 200, 30)
SCREEN = Body("screen", 11, "cube", (140, 100, 60), [Box((-0.2, 0.3, -2), (0.75, 0.6, 0.03))])


def filmed(*bodies, **look):
    scene = scene_of(*bodies, camera=CAMERA)
    floor = Surface("chequer", (175, 170, 155), 0.5, 0.9, 0, (135, 135, 128))
    return replace(scene, look=replace(scene.look, floor=floor, **look))


def standing(size, x, z, heading=0, level=0):
    return Box((x, level + size[1] / 2, z), size, matrix_from_euler(0, heading))


def ball(name, color, xs, z=LANE, label=1):
    return Body(name, label, "sphere", color, [cube(x, z=z) for x in xs], face="none")


def toy(build, name, color, longest, places, heading, label=1):
    build(kit := Kit(np.random.default_rng(3), color))
    size, parts = kit.assembled()
    poses = [standing(size * longest / size.max(), x, z, heading) for x, z in places]
    return Body(name, label, "cube", color, poses, parts=parts)


def stack(colors=(RED, YELLOW, BLUE)):
    size = np.full(3, 0.22)
    cubes = [
        Body(
            f"cube_{n}", 1, "cube", color, [standing(size, -0.3 + 0.02 * n, LANE, 20 * n, 0.22 * n)]
        )
        for n, color in enumerate(colors)
    ]
    return filmed(*cubes, walk(Step(0.3, LANE)))


def knocked_over():
    block = Body(
        "block", 4, "cube", YELLOW, [standing(np.array([0.1, 0.45, 0.22]), -0.2, LANE, 15)]
    )
    thrown = Body("ball", 1, "sphere", RED, [cube(0.75, 0.55)])
    rigids = Rigid(block, density=250), Rigid(thrown, np.array([-3.2, 0.7, 0.3]), rolling=0.2)
    return filmed(*simulate(rigids, [], 60))


def dropped():
    box = Box((-0.3, 0.8, LANE), (0.3, 0.15, 0.2), matrix_from_euler(25, 30, 35))
    falling = Rigid(Body("box", 1, "cube", RED, [box]), spin=np.array([1.0, 2, 3]))
    return filmed(*simulate([falling], [], 50), goal(0.4))


def toys():
    car = toy(vehicles.car, "car", RED, 0.45, np.linspace((0.6, -2), (-0.6, -2), 40), -90)
    bear = toy(creatures.bear, "bear", (150, 100, 50), 0.4, [(-0.9, -2.9)], 10)
    chequered = replace(
        ball("ball", YELLOW, [0.3], -2.9), finish=Finish(0.1, 0.4, prints.PICTURES[0])
    )
    return filmed(car, bear, chequered)


def table():
    desk = toy(furnishings.table, "table", (150, 100, 50), 0.8, [(-0.5, -2.8)], 20, label=10)
    on_top = standing(np.full(3, 0.18), -0.5, -2.8, 0, desk.last.size[1])
    return filmed(desk, Body("cube", 1, "cube", RED, [on_top]), walk(Step(0.3, LANE)))


def twins():
    xs = np.linspace(0.8, -1.2, 70)
    return filmed(ball("one", BLUE, xs), ball("other", BLUE, xs[::-1], LANE - 0.3), SCREEN)


def shelter():
    xs = np.interp(np.arange(90), (0, 30, 55, 85), (0, 0.75, 0.75, 0))
    return filmed(ball("one", BLUE, 0.6 - xs), ball("other", RED, xs - 1.15, LANE - 0.3), SCREEN)


def shrinking():
    sides = np.interp(np.arange(60), (20, 40), (0.34, 0.17))
    poses = [cube(-0.1, side / 2, LANE, side) for side in sides]
    return filmed(Body("agent", 9, "sphere", BLUE, poses), goal(-0.9))


def recoloured():
    agent = walk(Step(-0.6, LANE), shape="sphere", speed=0.03)
    before = replace(agent, poses=[*agent.poses[:30], None])
    return filmed(before, replace(agent, color=RED, poses=agent.poses[30:], start=30), goal(-1.1))


def streak():
    xs = np.interp(np.arange(50), (20, 24), (0.6, -0.9))
    return replace(filmed(ball("ball", RED, xs), goal(0, -3.2)), shutter=0.9)


def glossy():
    low = replace(wall([Box((0.2, 0.15, -3.2), (0.7, 0.3, 0.1))]), color=(130, 60, 150))
    return filmed(walk(Step(-0.3, LANE), shape="sphere", speed=0.04), goal(-0.9), low, mirror=0.35)


def leaving():
    return filmed(ball("ball", RED, np.linspace(0.3, -4.5, 70)), goal(0, -3.2))


def hanging():
    xs = np.interp(np.arange(60), (5, 45), (0.45, -0.7))
    block = Body("block", 4, "cylinder", YELLOW, [cube(x, 0.4, LANE) for x in xs], face="none")
    platform = wall([Box.between((-0.1, 0, LANE - 0.3), (0.8, 0.3, LANE + 0.3))])
    camera = Camera.from_euler((0, 0.8, -0.3), (13, 180, 0), SIZE, 470)
    return replace(filmed(block, platform), camera=camera)


def raised_screen(turn):
    """It stays up for longer than it stands, and turns by `turn` degrees at the top."""
    shares = np.interp(np.arange(100), (12, 27, 42), (0, 1, 2))
    poses = [
        Box((-0.2, 0.2 + 0.3 * min(s, 1), -2.4), (0.5, 0.4, 0.04), matrix_from_euler(turn * t))
        for s, t in zip(shares, (shares - 1).clip(0), strict=True)
    ]
    return filmed(replace(SCREEN, poses=poses), goal(0.5), goal(-0.9, name="other"))
