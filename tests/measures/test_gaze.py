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
        ("time\tx\ty\n0\t1,024\t9\n", "1,024 could have a decimal mark"),
        (PLAIN + "2;1;1\n", "line 102: '2;1;1' is not a number"),
        (PLAIN + "2.0,120,5,120\n", "line 102: 4 cells"),
        (GERMAN + "2.5;1;1\n", "line 102: '2.5' is not a number with the decimal mark ','"),
        (PLAIN + PLAIN, "line 103: the time decreases"),
        ("Time\tType\tPx\tPy\n", "no columns match 'x'; name one with --x. It has: Time, Type"),
        ("time,x [px],x [mm],y\n", "2 columns match 'x'"),
        (EXPORTS["tobii"][0], "no sample falls within the video"),
        ("time,x,y\n0,0.5,0.5\n0.01,0.5,0.5\n", "pass --coordinates fractions"),
        ("time,x,y\n", "no samples"),
        ("", "empty"),
        ("** CONVERTED FROM a.edf\nMSG\t10 TRIALID 1\n12\t1.0\t2.0\n", "export a Sample Report"),
        ("TRIAL_INDEX\tCURRENT_FIX_X\tCURRENT_FIX_Y\n", "it lists fixations"),
        ('trial,webgazer_data\n1,"[{""x"":1,""y"":2,""t"":0}]"\n', "a row for each sample"),
        ('t,x,y\n"[0, 1]","[5, 6]","[7, 8]"\n', "a row for each sample"),
        ("timestamp [ns],gaze x [px],gaze y [px],azimuth [deg]\n", "the scene camera's picture"),
        ("time,x [deg],y [deg]\n0,5,5\n", r"x \[deg\] is not in pixels"),
        (PLAIN.replace("320,", "960,"), "say how it was shown, with --screen"),
        (PLAIN.replace(",1", ",-1").replace(",220", ",-2"), "hardly any gaze is on the screen"),
        (b"PK\x03\x04\x00\x00", "not a text table"),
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
        assert all((row["dwell"] is None) == (row["tracked"] == 0) for row in dwell)
        assert all(0 <= (row["dwell"] or 0) <= row["tracked"] for row in dwell)


def test_a_folder_in_the_videos_name_must_be_its_own(tmp_path):
    def states_of(*cells):
        rows = [f"{line},{cell}" for cell in cells for line in PLAIN.splitlines()[1:]]
        dwell = mapped(tmp_path, "\n".join(["t,x,y,m", *rows]), tmp_path / "out", video="m")[1]
        return [row["state"] for row in dwell[::2]]

    for name, path in (("condA/a.json", "../../v/condA/a.mp4"), ("b.json", "../condA/b.mp4")):
        video = STATE.video.model_copy(update={"path": path})
        STATE.model_copy(update={"video": video}).save(tmp_path / "out" / name)
    others = "condB/a.mp4", "C:\\condB\\a.mp4", "condB/b.mp4"
    assert states_of(*others, "stimuli/condA/a.mp4", "b") == ["condA/a.json", "b.json"]
    (tmp_path / "out" / "b.json").with_name("e\u0301.json").write_text(STATE.model_dump_json())
    assert states_of("\xc9.mp4") == ["e\u0301.json"]
    assert states_of("a.mp4", "C:\\stimuli\\b.mp4") == ["condA/a.json", "b.json"]
    with pytest.raises(InputError, match="would share one state"):
        states_of("/lab/condA/b.mp4", "/lab/condB/b.mp4")


def test_trial_columns_and_kept_ones_come_last_but_for_the_look(tmp_path):
    lines = GERMAN.splitlines()[1:]
    rows = [f"{who};{line};{n};7,5" for who in ("#2", "P3") for n, line in enumerate(lines)]
    options = {"trial": "Who", "keep": ["age", "frame"]}
    samples, dwell = mapped(tmp_path, "\n".join(["who;t;x;y;frame;age", *rows]), **options)
    assert list(dwell[0])[8:] == [
        *("recording", "trial", "state", "verdict", "participant", "showing"),
        *("Who", "age", "frame_export", "look"),
    ]
    assert [(r["Who"], r["age"], r["frame_export"], r["dwell"]) for r in dwell[::2]] == [
        ("#2", "7.5", None, 0.5),
        ("P3", "7.5", None, 0.5),
    ]
    assert (samples[3]["frame"], samples[3]["frame_export"]) == (2, "3")


def test_a_decimal_comma_may_first_show_late(tmp_path):
    rows = [f"{n};120{',5' * (n > 30_000)};120" for n in range(0, 2_000_000, 50)]
    dwell = mapped(tmp_path, "\n".join(["time [us];x;y", *rows]))[1]
    assert dwell[0]["dwell"] == pytest.approx(2)


def test_bins_share_out_the_dwell(tmp_path):
    samples, dwell = mapped(tmp_path, PLAIN, bins=0.45)
    left, right = dwell[:5], dwell[5:]
    assert [row["bin_start"] for row in left] == [0, 0.45, 0.9, 1.35, 1.8]
    assert [row["dwell"] for row in left] == pytest.approx([0.45, 0.05, 0, 0, 0])
    assert [row["dwell"] for row in right] == pytest.approx([0, 0.2, 0.1, 0.3, 0.2])
    assert [row["tracked"] for row in left] == pytest.approx([0.45, 0.25, 0.45, 0.45, 0.2])
    assert [row["shown"] for row in left] == pytest.approx([0.45] * 4 + [0.2])
    assert [row["first_look"] for row in right] == [None, 0.7, 0.9, 1.5, 1.8]
    assert (samples[22]["bin_start"], samples[23]["bin_end"]) == (0, 0.9)


def test_bins_count_from_an_event_and_a_trial_without_it_has_none(tmp_path, caplog):
    state = STATE.with_entities(f.entities[: 1 + (f.index >= 21)] for f in STATE.frames)
    left = mapped(tmp_path, PLAIN, state, bins=0.5, lock="appear")[1][:5]
    assert [(row["bin_start"], row["dwell"]) for row in left] == [
        *((-1, 0.1), (-0.5, 0.4), (0, 0), (0.5, 0), (1, 0))
    ]
    dwell = mapped(tmp_path, PLAIN, state, bins=0.5, lock="contact")[1]
    assert [(row["bin_start"], row["dwell"]) for row in dwell] == [(None, None)] * 2
    assert "has no contact" in caplog.text


def test_a_trial_that_far_outlasts_its_video_is_named(tmp_path, caplog):
    mapped(tmp_path, "t,x,y,n\n" + "".join(f"{n / 50},120,120,7\n" for n in range(300)), trial="n")
    assert "the trial 7 at line 2 lasts 6.0 s" in caplog.text
