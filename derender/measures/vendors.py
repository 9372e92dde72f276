"""What is particular to each eye-tracker's export. docs/analysis.md says how each was checked.

A column is found by a pattern for its title, in lower case, with no spaces or underscores, and with
round brackets. In a pattern for an eye, {} stands for x or y.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

_PIXELS = r"(\((dacs|adcs|rcs)?px\))?"
_UNIT = r"(\(.*)?"
#: Tobii Studio's validity runs from 0, which is sure, to 4, which is lost.
VALIDITY_CODES, LOST_CODE = "validity(left|right)(eye)?", 2


@dataclass(frozen=True)
class Vendor:
    """An empty pattern matches no column."""

    sign: str  # A title by which its exports are known.
    time: str
    #: The best first: one pattern for both eyes together, or one for each eye.
    eyes: Sequence[Sequence[str]]
    valid: str = ""  # It goes with the first of `eyes`, as `coordinates` and `origin` do.
    coordinates: str = "pixels"
    origin: str = "top-left"
    unit: str | None = None
    participant: str = ""
    trial: str = ""
    video: str = ""
    event: str = ""  # Its cells may be among `STARTS` and `ENDS`.
    sensor: str = ""  # Only rows that have `EYE_TRACKER` there are samples.
    resolution: str = ""  # One column or two, with the screen's width and height.


VENDORS = {
    "Tobii": Vendor(
        sign=r"recordingtimestamp.*|gazepoint.*",
        time=rf"recordingtimestamp{_UNIT}",
        eyes=[
            [rf"gazepoint{{}}{_PIXELS}"],
            [rf"gazepoint({eye}{{0}}|{{0}}{eye}){_PIXELS}" for eye in ("left", "right")],
        ],
        valid=VALIDITY_CODES,
        participant="participantname",
        trial="recordingname",
        video="presentedstimulusname|medianame",
        event="(studio)?event",
        sensor="sensor",
        resolution=rf"recordingresolution(width|height)?{_UNIT}",
    ),
    "EyeLink": Vendor(
        sign="recordingsessionlabel|trialindex|trialstarttime",
        time="timestamp",
        eyes=[["leftgaze{}", "rightgaze{}"], ["averagegaze{}"]],
        unit="ms",
        participant="recordingsessionlabel",
        trial="trialindex",
    ),
    "Gazepoint": Vendor(
        sign="bpogx",
        time=rf"time{_UNIT}",
        eyes=[["bpog{}"]],
        valid="bpogv",
        coordinates="fractions",
        unit="s",
        trial="mediaid",
        video="medianame",
    ),
    "Pupil": Vendor(
        sign="xnorm",
        time="gazetimestamp",
        eyes=[["{}norm"]],
        valid="confidence",
        coordinates="fractions",
        origin="bottom-left",
        unit="s",
    ),
    "SMI": Vendor(
        sign=r"([lr]por|pointofregard).*",
        time=rf"(recording)?time{_UNIT}",
        eyes=[[rf"({eye[0]}por|pointofregard{eye}){{}}{_PIXELS}" for eye in ("left", "right")]],
        participant="participant",
        trial="trial",
        video="stimulus",
    ),
}
#: For any other file, and for a column that a vendor's pattern does not find.
USUAL = Vendor(
    sign="",
    time=rf"(t|time(stamp)?([mun]?s(ec)?)?|(recording|gaze)timestamp){_UNIT}",
    eyes=[
        [rf"(gaze(point)?)?{{}}(coordinate)?{_UNIT}"],
        [rf"({eye}gaze{{0}}|gaze{eye}{{0}}|gaze{{0}}{eye}){_UNIT}" for eye in ("left", "right")],
    ],
)

STARTS, ENDS = {"videostimulusstart", "moviestart"}, {"videostimulusend", "movieend"}
EYE_TRACKER = "eye tracker"
#: Files that lie beside the samples, and are not further recordings.
SUMMARIES = re.compile(r"([ _-]fixations|^data.summary.*)\.csv$", re.IGNORECASE)
#: By a pattern for a line of the file: exports that hold no table of samples on a screen.
UNUSABLE = {
    r"^(\*\* CONVERTED FROM|MSG\t\d+ )": "it is an EyeLink ASC file; export a Sample Report from "
    "Data Viewer, with TIMESTAMP, TRIAL_INDEX and each eye's GAZE_X and GAZE_Y",
    r"\bCURRENT_FIX_X\b": "it lists fixations; export a Sample Report from Data Viewer",
    r"\bnorm_pos_x\b|gaze x \[px\].*azimuth": "its gaze is in the scene camera's picture, or is of "
    "fixations; map the screen as a surface, and export the gaze on that",
    r'(^|[\t;,])\s*"?(\[\s*[-\d[({]|\{"*\w)': "its cells hold lists or JSON; "
    "write a table with a row for each sample, and columns for the time, x and y",
}


def plain(title: str) -> str:
    """A title as the patterns expect it."""
    return re.sub(r"[\s_]|^#+", "", title.strip().casefold()).replace("[", "(").replace("]", ")")


def vendor_of(titles: Sequence[str]) -> Vendor:
    own = [*map(plain, titles)]
    known = (each for each in VENDORS.values() if any(re.fullmatch(each.sign, t) for t in own))
    return next(known, USUAL)
