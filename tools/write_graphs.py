#!/usr/bin/env python
"""Write the ONNX graphs of a folder of weights, as the training commands do at their end."""

import argparse
from pathlib import Path

from derender.data.frames import sample_frames
from derender.io.resources import HEAD_FILE, SEGMENTER_FILE
from derender.models.graph_files import CALIBRATION_FRAMES, write_graphs
from derender.models.specs import HeadSpec
from derender.state.layout import find_clips

#: Those of releases 120adda, 5b3e4e2 and fb1732b.
OLDER_HEADS = HeadSpec(), HeadSpec(depth=18, stages=3, blocks=2), HeadSpec(stages=3, blocks=2)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path)
    parser.add_argument("--data", type=Path, help="its validation frames calibrate int8")
    arguments = parser.parse_args()
    weights, data = arguments.weights, arguments.data
    clips = find_clips(data, "validation") if data else []
    frames = sample_frames(clips, CALIBRATION_FRAMES, data / "frames") if clips else ()
    write_graphs(weights / SEGMENTER_FILE, "maskrcnn", (frame.image() for frame in frames))
    if (weights / HEAD_FILE).exists():
        write_graphs(weights / HEAD_FILE, "head", other_shapes=OLDER_HEADS)
