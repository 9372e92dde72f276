"""Flat animations drawn with OpenCV, which share nothing with the generator."""

import cv2
import numpy as np

SIZE, BLACK, WHITE = (400, 300), (0, 0, 0), (255, 255, 255)


def paper(color=WHITE):
    return np.full((*SIZE[::-1], 3), color, np.uint8)


def fill(image, points, color):
    fixed = np.round((np.asarray(points) - 0.5) * 16).astype(np.int32)
    cv2.fillPoly(image, [fixed], color, cv2.LINE_AA, 4)
    return image


def ring(middle, radius, corners=48, turn=0.0, inner=1.0):
    """A disc, a regular polygon or a star, turned clockwise by some degrees."""
    angles = np.radians(turn) + np.arange(corners) * 2 * np.pi / corners
    radii = radius * np.where(np.arange(corners) % 2, inner, 1)
    return middle + radii[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])


def bar(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def along(count, *stops):
    """Places for each frame, from (frame, x, y)."""
    frames, *axes = np.transpose(stops)
    return np.column_stack([np.interp(np.arange(count), frames, axis) for axis in axes])


WALLS = [(40, 60, 200, 64), (40, 196, 200, 200), (40, 60, 44, 200), (196, 60, 200, 110)]
WALLS += [(196, 170, 200, 200)]
HOUSE_PATH = along(70, (5, 330, 240), (30, 290, 140), (36, 290, 140), (62, 110, 140))


def house():
    """After Heider and Simmel: a door swings open, and a triangle turns and goes in."""
    for frame, place in enumerate(HOUSE_PATH):
        image = paper()
        for wall in WALLS:
            fill(image, bar(*wall), BLACK)
        swing = np.radians(np.interp(frame, (5, 25), (0, 110)))
        way, aside = np.array([(np.sin(swing), np.cos(swing)), (np.cos(swing), -np.sin(swing))])
        fill(image, (198, 110) + np.array(bar(-2, 0, 2, 60)) @ (aside, way), BLACK)
        fill(image, ring((340, 60), 11), BLACK)
        yield fill(image, ring(place, 20, 3, np.interp(frame, (30, 45), (0, -90))), BLACK)


CROSSING = [
    along(60, (0, *start), (59, *end))
    for start, end in (
        ((40, 60), (340, 240)),
        ((40, 240), (340, 64)),
        ((360, 30), (100, 34)),
        ((60, 280), (380, 270)),
    )
]


def crossing():
    """Four white discs on black, of which two pass through each other."""
    for places in zip(*CROSSING, strict=True):
        image = paper(BLACK)
        for place in places:
            fill(image, ring(place, 12), WHITE)
        yield image


def launch():
    """After Michotte."""
    for frame in range(50):
        image = paper()
        for x, color in (
            (np.interp(frame, (5, 25), (50, 170)), (220, 30, 30)),
            (np.interp(frame, (25, 45), (200, 320)), (30, 30, 220)),
        ):
            fill(image, bar(x - 15, 135, x + 15, 165), color)
        yield image


def jump():
    """After Gergely: a small circle jumps a wall to reach a large one."""
    for frame in range(70):
        image = fill(paper((190, 220, 250)), bar(0, 250, 400, 300), (60, 140, 60))
        fill(fill(image, bar(192, 190, 208, 250), BLACK), ring((355, 226), 24), (250, 210, 0))
        x, share = np.interp(frame, (5, 60), (50, 316)), np.clip((frame - 22) / 26, 0, 1)
        yield fill(image, ring((x, 235 - 400 * share * (1 - share)), 15), (220, 30, 30))


STEPS = [(0, 0), (0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (3, 2), (4, 2), (4, 2)]


def grid_world():
    """A face steps through a gap in a wall to a star, beside a counter."""
    for number, cell in enumerate(STEPS):
        image = paper()
        image[::50, :301], image[:, :301:50] = 150, 150
        for wall in ((147, 0, 153, 100), (147, 150, 153, 300)):
            fill(image, bar(*wall), BLACK)
        fill(image, ring((275, 125), 20, 10, inner=0.45), (250, 190, 0))
        fill(image, ring(middle := 25 + 50 * np.array(cell), 17), (40, 110, 240))
        for side in (-7, 7):
            fill(
                fill(image, ring(middle + (side, -4), 6), WHITE),
                ring(middle + (side, -4), 3),
                BLACK,
            )
        for text, row in (("steps", 60), (str(12 - number), 90)):
            cv2.putText(image, text, (320, row), 0, 0.6, BLACK, 1, cv2.LINE_AA)
        yield image


def slide():
    image = fill(fill(paper(), ring((90, 200), 30), (230, 60, 60)), bar(250, 170, 320, 240), BLACK)
    return [cv2.putText(image, "Which one is Sam's?", (50, 70), 0, 0.9, BLACK, 2)] * 45


def emerging():
    """An outlined disc comes slowly into the picture, past a red one."""
    for place in along(90, (0, -34, 150), (60, 40, 150), (89, 200, 150)):
        image = fill(paper(BLACK), ring((320, 70), 30), (220, 40, 40))
        yield fill(fill(image, ring(place, 32), WHITE), ring(place, 28), (90, 90, 90))
