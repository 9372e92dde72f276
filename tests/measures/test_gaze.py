import numpy as np
import pytest

from derender import InputError, map_gaze
from tests.measures.scenery import two_cards

STATE = two_cards()
#: At 50 a second: 0.5 s on `left`, 0.2 s lost, 0.8 s where `right` first is, 0.5 s where it goes.
SAMPLES = [
    (n / 50, *point)
    for n, point in enumerate(
        [(120.5, 120)] * 25 + [(None, None)] * 10 + [(320, 120)] * 40 + [(220, 120.25)] * 25
    )
]
DWELL = {"left": (0.5, 0, 1), "right": (0.8, 0.7, 2)}


def export(header, row, lost=None, samples=SAMPLES):
    lines = (row(t, x, y) if x else (lost or row)(t, "", "") for t, x, y in samples)
    return "\n".join([header, *lines]) + "\n"


def dwell_of(rows):
    return {r["entity"]: (round(r["dwell"], 3), r["first_look"], r["looks"]) for r in rows}


PLAIN = export("time,x,y", "{},{},{}".format)
GERMAN = PLAIN.replace(",", ";").replace(".", ",")
EXPORTS = {
    "plain": (PLAIN, {}),
    "german": ("Studie 1;;\n\n" + GERMAN.replace("\n", "\r\n") + ";;\nEnde\n", {}),
    "spaces": (export("Time X Y", "{}  {}  {}".format, lambda t, *_: f"{t} NaN NaN"), {}),
    "milliseconds": (
        export('"Timestamp", "gaze_x", "gaze_y"', lambda t, x, y: f"{t * 1000:.0f},{x},{y}"),
        {},
    ),
    "tobii": (
        export(
            "Recording timestamp [μs]\tSensor\tGaze point X [DACS px]\tGaze point Y [DACS px]",
            lambda t, x, y: (
                f"{5e6 + t * 1e6:.0f}\tEye Tracker\t{x}\t{y}\n{5e6 + t * 1e6 + 9:.0f}\tMouse\t\t"
            ),
        ),
        {"start": 5e6},
    ),
    "eyelink": (
        export(
            "TRIAL_START_TIME\tTIMESTAMP\tRIGHT_GAZE_X\tRIGHT_GAZE_Y",
            lambda t, x, y: f"7000\t{7000 + t * 1000:.0f}\t{x or '.'}\t{y or '.'}",
        ).encode("utf-16"),
        {"x": "RIGHT_GAZE_X", "y": "RIGHT_GAZE_Y", "start": "TRIAL_START_TIME"},
    ),
    "smi": (
        export(
            "## [BeGaze]\n## Sample Rate:\t50\n##\nTime\tType\tTrial\tL POR X [px]\tL POR Y [px]\n"
            "9000000000\tMSG\t1\t# Message: start",
            lambda t, x, y: f"{9e9 + t * 1e6:.0f}\tSMP\t1\t{x or '0.00'}\t{y or '0.00'}",
        ),
        {"x": "L POR X", "y": "L POR Y", "start": "first"},
    ),
    "gazepoint": (
        export(
            "TIME(2024/01/01 10:00:00.000),TIMETICK(f=10000000),BPOGX,BPOGY,BPOGV,",
            lambda t, x, y: (
                f"{t:.5f},1,{(x or 120) / 420:.5f},{(y or 120) / 280:.5f},{int(bool(x))},"
            ),
        ),
        {"x": "BPOGX", "y": "BPOGY", "valid": "BPOGV", "fractions": True},
    ),
    "pupil": (
        export(
            "world_timestamp,gaze_timestamp,x_norm,y_norm,confidence",
            lambda t, x, y: (
                f"0,{t - 80},{(x or 120) / 420},{1 - (y or 120) / 280},{0.9 if x else 0.2}"
            ),
        ),
        {"x": "x_norm", "y": "y_norm", "valid": "confidence", "start": -80}
        | {"fractions": True, "origin": "bottom-left"},
    ),
    "centred": (
        export("t,x,y", lambda t, x, y: f"{t},{2 * x - 420},{280 - 2 * y}", "{},{},{}".format),
        {"origin": "center", "screen": (1000, 560)},
    ),
    "thousands": (
        export("time (ms)\tx\ty", lambda t, x, y: f"{t * 1000:,.0f}\t{x}\t{y}"),
        {},
    ),
}


def mapped(folder, text, state=STATE, **options):
    (folder / "p1.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return map_gaze(state, folder / "p1.csv", **options)


@pytest.mark.parametrize("name", EXPORTS)
def test_each_form_of_export_gives_the_same_dwell_times(tmp_path, name):
    text, options = EXPORTS[name]
    dwell = mapped(tmp_path, text, **options)[1]
    assert dwell_of(dwell) == DWELL
    assert (dwell[0]["tracked"], dwell[0]["shown"]) == pytest.approx((1.8, 2))


def test_each_sample_has_its_frame_entity_and_status(tmp_path):
    text = "time,x,y\n-0.1,120,120\n0.1,120,120\n0.2,,\n0.3,145,120\n0.4,500,9\n1,220,120\n2,9,9\n"
    rows = mapped(tmp_path, text, unit="s")[0]
    assert [(row["frame"], row["entity"], row["status"]) for row in rows] == [
        (None, None, "no_video"),
        (3, "left", "entity"),
        (7, None, "lost"),
        (10, None, "background"),
        (14, None, "off_screen"),
        (35, "right", "entity"),
        (None, None, "no_video"),
    ]
    assert mapped(tmp_path, text, unit="s", margin=6)[0][3]["entity"] == "left"
    assert mapped(tmp_path, text, unit="s", margin=200)[0][3]["entity"] == "left"  # The nearer.


def test_missing_rows_are_not_time_spent_looking(tmp_path):
    text = export("time,x,y", "{},{},{}".format, samples=[row for row in SAMPLES if row[1]])
    assert dwell_of(mapped(tmp_path, text)[1]) == DWELL


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,x,y\n" + "".join(f"{n},9,9\n" for n in range(70)), "seconds or milliseconds"),
        ("time\tx\ty\n0\t1,024\t9\n", "1,024 may be a fraction or thousands"),
        (PLAIN + "2;1;1\n", "line 102: '2;1;1' is not a number"),
        (PLAIN + "2.0,120,5,120\n", "line 102: 4 cells"),
        (GERMAN + "2.5;1;1\n", "line 102: '2.5' is not a number with the decimal mark ','"),
        (PLAIN + PLAIN, "line 103: the time goes back"),
        (EXPORTS["smi"][0], "no columns match 'x'; name one with --x. It has: Time, Type"),
        ("time,x [px],x [mm],y\n", "2 columns match 'x'"),
        (EXPORTS["tobii"][0], "no sample falls within the video"),
        ("time,x,y\n0,0.5,0.5\n0.01,0.5,0.5\n", "pass --fractions"),
        ("time,x,y\n", "no samples"),
        ("", "empty"),
        (b"PK\x03\x04\x00\x00", "not a table in text"),
    ],
)
def test_what_is_ambiguous_or_broken_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"p1\.csv: .*{cause}"):
        mapped(tmp_path, text)


def test_trials_find_their_states_by_the_videos_name(tmp_path, caplog):
    STATE.save(tmp_path / "out" / "long.json")
    two_cards(20).save(tmp_path / "out" / "short.json")
    lines = PLAIN.splitlines()[1:]
    trials = [("1", "C:\\stimuli\\Long.mp4"), ("2", "cross.png"), ("3", "short"), ("4", "short")]
    rows = [f"{line},{number},{video}" for number, video in trials for line in lines]
    text = "\n".join(["time,x,y,trial,media", *rows])
    dwell = mapped(tmp_path, text, tmp_path / "out", video="media", trial="trial")[1]
    assert [(row["trial"], row["state"], row["dwell"]) for row in dwell[1::2]] == [
        ("1", "long.json", 0.8),
        ("3", "short.json", 0),
        ("4", "short.json", 0),
    ]
    assert "cross.png" in caplog.text
    with pytest.raises(InputError, match="any of 2 states"):
        mapped(tmp_path, PLAIN, tmp_path / "out")


def test_damage_gives_rows_or_an_input_error(tmp_path):
    rng, state = np.random.default_rng(0), two_cards(2)
    for _ in range(100):
        data = bytearray(PLAIN[:120].encode())
        for place in rng.integers(len(data), size=3):
            data[place] = rng.choice(list(b'09e-.,;"\n#\xff '))
        try:
            dwell = mapped(tmp_path, bytes(data), state)[1]
        except InputError:
            continue
        assert all(0 <= row["dwell"] <= row["tracked"] for row in dwell)
