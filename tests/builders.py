"""Small scenes, videos and states for tests."""

import numpy as np

from derender import Box, Entity, FrameState, VideoState
from derender.geometry.rigs import RIGS
from derender.geometry.shapes import shape_points
from derender.models import description
from derender.models.description import Description, measures_of
from derender.state import VideoInfo
from derender.state.records import Finding, Quality
from derender.synth.filming import film
from derender.synth.looks import sample_look
from derender.synth.motion import Step, Walker
from derender.synth.scene import Body, Scene
from derender.video.writer import write_video

SIZE = (420, 280)
CLIP = "scenario_2_action_efficiency/type_2.1/test_set/Trial_0/expected"
LANE = -2.41
WALL = Box.between((-0.2, 0, -3.1), (0.05, 0.45, -1.7))


def cube(x=0.0, y=0.1, z=-2.5, side=0.2):
    return Box(np.array([x, y, z]), np.full(3, side))


def walk(*steps, shape="cube", wait=5, speed=0.06):
    walker = Walker(shape, np.full(3, 0.2), Step(0.9, LANE), -90, [])
    walker.wait(wait)
    for step in steps:
        walker.go(step, speed)
    walker.wait(5)
    return Body("agent", 9, shape, (7, 121, 228), walker.poses)


def goal(x=-1.3, z=LANE, name="goal", start=0):
    return Body(name, 3, "cube", (255, 87, 34), [cube(x, z=z)], start)


def wall(poses=(WALL,), start=0):
    return Body("barrier", 10, "cube", (56, 131, 74), list(poses), start)


def scene_of(*bodies, camera=None, rig="one_goal", seed=1):
    count = max(body.start + len(body.poses) for body in bodies) + 4
    look = sample_look(np.random.default_rng(seed), False)
    return Scene(camera or RIGS[rig].camera(SIZE), SIZE, list(bodies), count, look, 0.0)


def save_video(path, images, fps=35):
    images = list(images)
    with write_video(path, images[0].shape[1::-1], fps, crf=23) as append:
        for image in images:
            append(image)
    return path


def shoot(path, renderer, scene):
    return save_video(path, (shot.color.copy() for shot in film(renderer, scene)))


def state_of(*frames, camera=None):
    """Each frame is a list of (id, label, box) or (id, label, box, visible)."""
    return VideoState(
        video=VideoInfo(source="test", width=SIZE[0], height=SIZE[1], fps=35),
        camera=camera or RIGS["one_goal"].camera(SIZE),
        frames=[
            FrameState(index=i, time=i / 35, entities=[Entity.from_box(*row) for row in rows])
            for i, rows in enumerate(frames)
        ],
    )


def named(frame, name):
    return next((entity for entity in frame.entities if entity.id == name), None)


def centers(state, name="agent"):
    return np.array([named(frame, name).center for frame in state.frames])


def add_padding(state):
    """From the frames of state_info.json to those of scene_c.mp4."""
    real = [frame.entities for frame in state.frames]
    padded = [[]] * 35 + real[:1] * 35 + real + real[-1:] * 35
    frames = [FrameState(index=i, time=i / 35, entities=own) for i, own in enumerate(padded)]
    return state.model_copy(update={"frames": frames})


def decode_depth(image):
    """z-depth in metres, as ThreeDWorld documents it."""
    return image @ np.array([65536.0, 256.0, 1.0]) / 256**3 * 99.9


def doubted(state, *findings):
    """Each finding is a dict of fields, with a code at least. With none, the verdict is good."""
    own = [Finding(**{"message": f"About {f['code']}.", "frames": [0]} | f) for f in findings]
    quality = Quality(verdict="check" if own else "good", findings=own)
    return state.model_copy(update={"quality": quality})


def codes(state):
    """Those of its findings."""
    return {finding.code for finding in state.quality.findings}


def described(camera, box, shape="cube", support="floor", scale=0.05, **more):
    """What a head that never errs would say of a box, with this scale for every measure."""
    pixels = camera.project(box.place(shape_points(shape.replace("other", "cube"))))
    mask_box, row = np.append(pixels.min(0), pixels.max(0)), np.zeros(description.OUTPUT_COUNT)
    row[description.MEASURES] = measures_of(box, mask_box, camera, box.corners[:, 1].min())
    row[description.LOG_SCALES] = np.log(scale)
    row[description.SHAPE][description.SHAPE_NAMES.index(shape)] = 6
    row[description.SUPPORT][description.SUPPORTS.index(support)] = 6
    row[description.UPRIGHT] = 6 if box.world_from_box[1, 1] > 0.999 else -6
    return Description(row, mask_box, **more)
