"""The shapes of the two networks, as configs and weight files hold them."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class SegmenterSpec(Strict):
    depth: Literal[18, 34, 50] = 18
    stages: Literal[3, 4] = 3
    channels: int = Field(default=64, ge=8, le=1024)
    hidden: int = Field(default=256, ge=8, le=4096)
    #: Frames are resized to the area of a 3:2 image of this width.
    width: int = Field(default=416, ge=64, le=2048)
    proposals: int = Field(default=64, ge=4, le=2000)


class HeadSpec(Strict):
    crop: int = Field(default=64, ge=32, le=256, multiple_of=32)
    #: Beyond the paper's 15 outputs: the focal length, the height above the ground, and the rig.
    extra_outputs: bool = True
