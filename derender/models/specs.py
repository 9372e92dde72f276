"""The shapes of the two networks, as configs and weight files hold them."""

from __future__ import annotations

from typing import Literal

from pydantic import Field, model_validator

from derender.io.files import Strict

#: The blocks in each stage of a ResNet, by its depth.
BLOCKS = {18: (2, 2, 2, 2), 34: (3, 4, 6, 3), 50: (3, 4, 6, 3)}
PIXEL_MEAN, PIXEL_DEVIATION = (123.675, 116.28, 103.53), (58.395, 57.12, 57.375)  # ImageNet's.
ANCHOR_RATIOS = (0.45, 1.0, 2.2)
POOLED_SIDE = 72  # Boxes of this side, up to twice it, are pooled at stride 8.
MASK_SIDE = 28
MAX_INSTANCES = 24
#: The IoU above which two boxes are one thing: if both are agents or goals, and otherwise.
SAME_IF_SMALL, SAME_ANYWAY = 0.5, 0.75


class SegmenterSpec(Strict):
    library: Literal["torchvision", "detectron2"] = "torchvision"
    depth: Literal[18, 34, 50] = 18
    stages: Literal[3, 4] = 3
    channels: int = Field(default=64, ge=8, le=1024)
    hidden: int = Field(default=256, ge=8, le=4096)
    #: Frames are resized to the area of a 3:2 image of this width.
    width: int = Field(default=416, ge=64, le=2048)
    proposals: int = Field(default=64, ge=4, le=2000)

    @property
    def anchor_sides(self) -> list[tuple[float, ...]]:
        """At strides 8, 16 and 32."""
        usual = (13, 26), (50, 90), (160, 280)
        return [tuple(side * self.width / 416 for side in pair) for pair in usual]


class HeadSpec(Strict):
    crop: int = Field(default=64, ge=32, le=256, multiple_of=32)
    depth: Literal[18, 34] = 34
    stages: Literal[3, 4] = 4
    #: Residual layers between the paper's two fully connected ones.
    blocks: int = Field(default=0, ge=0, le=16)
    #: Beyond the paper's 15 outputs: the focal length, the height above the ground, and the rig.
    extra_outputs: bool = True
    #: It also describes each mask, for the scene fit: see `description`. It needs `extra_outputs`.
    describes: bool = False

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> HeadSpec:
        if self.describes and not self.extra_outputs:
            raise ValueError("describes needs extra_outputs")
        return self
