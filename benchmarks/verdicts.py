"""How often a wrong result is marked `check`, and how often a right one is."""

from collections.abc import Mapping, Sequence

from derender import VideoState
from derender.evaluation.alignment import aligned_figures, score_aligned
from derender.io.tables import markdown_table

_GRADES = "Wrong", "Between", "Right"


def grade(figures: Mapping[str, float]) -> str:
    is_wrong = figures["iou"] < 0.4 or figures["found"] < 0.8
    return _GRADES[0 if is_wrong else 1 + (figures["iou"] >= 0.8)]


def judge(state: VideoState, truth: VideoState) -> tuple[str, bool]:
    """Its grade, and whether it is marked."""
    return grade(aligned_figures([score_aligned(state, truth)])), state.quality.verdict == "check"


def verdict_table(sets: Mapping[str, Sequence[tuple[str, bool]]]) -> str:
    rows = [["Marked `check`", *_GRADES]]
    for name, judged in sets.items():
        marks = ([marked for own, marked in judged if own == grade] for grade in _GRADES)
        rows.append([name, *(f"{sum(own)} of {len(own)}" for own in marks)])
    return markdown_table(rows)
