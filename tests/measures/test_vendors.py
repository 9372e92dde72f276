"""Exports with each vendor's columns and codes. `left` is at (120, 120) for the whole 2 s."""

import gzip
import json

import pytest

from derender import InputError, map_gaze
from tests.measures.scenery import two_cards

STATE = two_cards()
TIMES = range(0, 2000, 10)  # Milliseconds.


def table(*rows, delimiter="\t"):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


@pytest.fixture
def left(tmp_path):
    """The dwell rows of `left`, for an export's text."""

    def rows(text, **options):
        (tmp_path / "p1.tsv").write_text(text)
        return map_gaze(STATE, tmp_path / "p1.tsv", **options)[1][::2]

    return rows


def dwells(rows):
    return [row["dwell"] and round(row["dwell"], 2) for row in rows]


PRO_LAB = [
    *("Recording timestamp [ms]", "Sensor", "Participant name", "Event"),
    *(f"Gaze point {axis} [{unit}]" for unit in ("DACS px", "MCS norm") for axis in "XY"),
    "Presented Stimulus name",
]


def showing(start, x, times=TIMES, name="test"):
    yield start, "", "P1", "VideoStimulusStart"
    for time in times:
        yield start + time, "Eye Tracker", "P1", "", x, 120, "0,3", "0,4", name
        yield start + time + 4, "Mouse", "P1", "", "", "", "", "", name
    yield start + times[-1] + 10, "", "P1", "VideoStimulusEnd"


@pytest.mark.parametrize(
    "options",
    [{}, {"video": "Presented Stimulus name", "trial": "Participant name", "start": "first"}],
)
def test_pro_lab_has_a_trial_for_each_showing(left, options):
    before = [(time, "Eye Tracker", "P1", "", 120, 120) for time in TIMES]
    shown = *showing(5000, 120), *showing(7020, 10), *showing(9040, 120, TIMES[:50])
    after = [(9600 + time, "Eye Tracker", "P1", "", 120, 120, "", "", "test") for time in TIMES]
    rows = left(
        table(PRO_LAB, *before, *shown, *showing(12000, 120, name="cross"), *after), **options
    )
    assert dwells(rows) == [2, 0, 0.5]
    assert [(row["participant"], row["showing"]) for row in rows] == [("P1", n) for n in (1, 2, 3)]
    assert [row["tracked"] for row in rows] == [2, 2, 0.5] and len({r["trial"] for r in rows}) == 3


def test_one_state_serves_an_export_of_one_stimulus_whatever_that_is_called(left):
    assert dwells(left(table(PRO_LAB, *showing(50, 120, name="Trial A")))) == [2]
    with pytest.raises(InputError, match="none of the videos that it names has a state: 'A', 'B'"):
        left(table(PRO_LAB, *showing(0, 120, name="A"), *showing(3000, 120, name="B")))


def test_an_export_that_gives_its_screen_asks_for_it(left):
    titles = "RecordingTimestamp", "GazePointX (ADCSpx)", "GazePointY (ADCSpx)"
    text = table([*titles, "RecordingResolution"], *((t, 240, 240, "840 x 560") for t in TIMES))
    with pytest.raises(InputError, match="pass --screen 840x560"):
        left(text)
    assert dwells(left(text, screen=(840, 560))) == [2]


@pytest.mark.parametrize("title", ["ValidityLeft", "validity"])
def test_tobii_studios_validity_is_best_at_0(left, title):
    rows = ((t, 120, 120, [0, 1, 2, 4][t // 500]) for t in TIMES)
    titles = "RecordingTimestamp", "GazePointX (ADCSpx)", "GazePointY (ADCSpx)", title
    assert dwells(left(table(titles, *rows), valid=title)) == [1]


def test_codes_that_are_not_known_are_refused(left):
    with pytest.raises(InputError, match="status has the code 22"):
        left(
            table(["t", "x", "y", "status"], *((t, 120, 120, 22 * (t > 99)) for t in TIMES)),
            valid="status",
        )


def test_an_eye_at_minus_the_screens_size_is_lost_and_the_other_serves(left):
    titles = ["Timestamp", *(f"GazePoint{a}{eye}" for eye in ("Left", "Right") for a in "XY")]
    eye, lost = (120, 120), (-420, -280)
    rows = ((t, *(eye if t < 500 else lost), *(eye if t < 1000 else lost)) for t in TIMES)
    (row,) = left(table(titles, *rows))
    assert (row["dwell"], row["tracked"]) == (1, 1)


@pytest.mark.parametrize(
    "options",
    [{}, {"x": "RIGHT_GAZE_X", "y": "RIGHT_GAZE_Y", "trial": "TRIAL_INDEX", "unit": "ms"}],
)
def test_eyelink_has_either_eye_and_a_key_for_each_person(left, options):
    titles = "RECORDING_SESSION_LABEL", "TRIAL_INDEX", "TRIAL_START_TIME", "TIMESTAMP"
    titles += tuple(f"{eye}_GAZE_{axis}" for eye in ("RIGHT", "LEFT") for axis in "XY")
    trials = {("a", 1): (120, 120, ".", "."), ("a", 2): "....", ("b", 1): (".", ".", 120, 120)}
    rows = [(*key, 9000, 9000 + t, *eyes) for key, eyes in trials.items() for t in TIMES]
    found = left(table(titles, *rows), start="TRIAL_START_TIME", **options)
    assert [(row["trial"], row["dwell"]) for row in found] == [
        ("a/1", 2),
        ("a/2", None),
        ("b/1", 2),
    ]


@pytest.mark.parametrize(("name", "unit"), [("norm", (210, 140)), ("height", (280, 280))])
def test_psychopys_coordinates_are_from_the_middle(left, name, unit):
    rows = ((t / 1000, -90 / unit[0], 20 / unit[1]) for t in TIMES)
    text = table(("time", "gaze_x", "gaze_y"), *rows)
    assert dwells(left(text, coordinates=name)) == [2]
    for options, advice in (({}, "norm or height"), ({"fractions": True}, "check --coordinates")):
        with pytest.raises(InputError, match=advice):
            left(text, **options)


def test_a_gazepoint_folder_has_one_recording_for_each_person(tmp_path, caplog):
    titles = (
        "MEDIA_ID",
        "MEDIA_NAME",
        "TIME(2024/01/01 10:00:00.000)",
        "BPOGX",
        "BPOGY",
        "BPOGV",
        "",
    )
    rows = [(0, "test", t / 1000, 120 / 420, 120 / 280, int(t < 1500), "") for t in TIMES]
    for name in ("User 0_all_gaze.csv", "User 0_fixations.csv"):
        (tmp_path / name).write_text(table(titles, *rows, delimiter=","))
    (tmp_path / "Data_Summary_export.csv").write_text("Gazepoint Analysis,v6\n\nAOI Summary\n")
    (tmp_path / "notes.txt").write_text("Sleepy.\n")
    dwell = map_gaze(STATE, tmp_path)[1][::2]
    assert [(row["recording"], row["dwell"]) for row in dwell] == [("User 0_all_gaze.csv", 1.5)]
    assert caplog.text.count("passed over") == 3


def test_pupil_and_smi_need_only_their_start(left):
    titles = "world_timestamp", "gaze_timestamp", "x_norm", "y_norm", "confidence"
    rows = ((0, 80 + t / 1000, 120 / 420, 160 / 280, 0.9 if t < 1000 else 0.2) for t in TIMES)
    assert dwells(left(table(titles, *rows), start="first")) == [1]
    titles = ["RecordingTime [ms]", "Trial", "Stimulus", "Participant"]
    titles += [f"Point of Regard {eye} {axis} [px]" for eye in ("Right", "Left") for axis in "XY"]
    rows = ((7e6 + t, "Trial001", "test.avi", "P1", 90, 120, 150, 120) for t in TIMES)
    assert dwells(left(table(titles, *rows), start="first")) == [2]


@pytest.mark.parametrize("is_bids", [False, True])
def test_a_packed_file_is_read(tmp_path, is_bids):
    titles = [("timestamp", "x_coordinate", "y_coordinate")]
    text = table(*titles * (not is_bids), *((t, 120, 120) for t in TIMES))
    (tmp_path / "physio.tsv.gz").write_bytes(gzip.compress(text.encode()))
    if is_bids:
        (tmp_path / "physio.json").write_text(json.dumps({"Columns": titles[0]}))
    assert dwells(map_gaze(STATE, tmp_path)[1][::2]) == [2]
