"""What the user wrote in hints.yaml outlives the page's changes."""

import random
from contextlib import suppress

import pytest

from derender import InputError
from derender.io.hints import Point, VideoHints
from derender.review.changes import Change
from derender.review.hints_file import HintsFile

WRITTEN = """\
# Study 2
version: 1
size: {of: no, width: 1.0e-1} # Measured.
videos:
  'trial_3/*.mp4':
    ignore: 0,0,120,40
  a.mp4:
    things:
      # The helper.
      - at: 310,220
        frame: 0040
        name: 0010_02
      - {at: [5, 6], role: Agent} # Unsure.
"""


def changed(tmp_path, text, change, pattern="a.mp4"):
    (file := HintsFile(tmp_path)).path.write_text(text)
    old = file.read().videos.get(pattern, VideoHints())
    file.apply([Change(state="", pattern=pattern, old=old, new=(new := change(old)))])
    assert file.read().videos.get(pattern, VideoHints()) == new
    return file.path.read_text()


@pytest.mark.parametrize("name", ["no", "007", "1e3", "a: b", "#1", "null", "2024-01-05", "猫"])
def test_a_new_hint_is_one_more_line(tmp_path, name):
    more = VideoHints(things=[{"at": [1, 2], "name": name, "still": False}])
    text = changed(tmp_path, WRITTEN, lambda old: old | more)
    assert text.splitlines()[:-1] == WRITTEN.splitlines()


def test_a_changed_hint_keeps_its_spelling_and_its_comments(tmp_path):
    def change(old):
        return VideoHints(
            things=(old.things[0].model_copy(update={"shape": "cone"}), old.things[1])
        )

    assert changed(tmp_path, WRITTEN, change) == WRITTEN.replace(
        "_02\n", "_02\n        shape: cone\n"
    )


@pytest.mark.parametrize(
    "text", ["", "# Only this.\n", "videos:\n  a.mp4:\n", "\ufeffignore: []\r\n"]
)
def test_a_file_may_hold_next_to_nothing(tmp_path, text):
    written = changed(tmp_path, text, lambda _: VideoHints(world="above"))
    assert ("# Only this." in written) == ("#" in text)


def test_hints_that_share_an_anchor_are_never_changed_together(tmp_path):
    text = "videos:\n  a.mp4:\n    things: [&c {at: [1, 2]}]\n  b.mp4:\n    things: [{<<: *c}]\n"
    with suppress(InputError):
        changed(tmp_path, text, lambda _: VideoHints(things=[{"at": [1, 2], "role": "agent"}]))
    assert HintsFile(tmp_path).read().videos["b.mp4"].things == (Point(at=(1, 2)),)


def test_any_run_of_changes_reads_back(tmp_path):
    rng, text = random.Random(0), WRITTEN
    points = [Point(at=(n % 3, 1.5), size=[n + 1, 2, 3] if n % 2 else None) for n in range(6)]
    for _ in range(40):
        things, regions = rng.sample(points, rng.randrange(4)), [(0, 0, 9, 9)] * rng.randrange(2)
        new = VideoHints(things=things, ignore=regions)
        text = changed(tmp_path, text, lambda _, new=new: new, rng.choice(["a.mp4", "1.mp4"]))
    assert text.startswith(WRITTEN[: WRITTEN.index("  a.mp4")])


def test_no_comment_is_lost_with_the_hints_beside_it(tmp_path):
    text = WRITTEN + '      - {at: [7, 8], name: "a #1"}\n      # Below.\n# The end.\n'
    left = changed(tmp_path, text, lambda _: VideoHints())
    comments = [line[line.index("# ") :] for line in left.splitlines() if "#" in line]
    assert comments == [line[line.index("# ") :] for line in text.splitlines() if "# " in line]
