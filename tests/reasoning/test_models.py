import json

import numpy as np
import pytest

from derender import Entity, FrameState, load_state
from derender.reasoning import load_model
from derender.state.layout import find_trials
from derender.synth.dataset import DatasetSpec, generate
from tests.builders import add_padding


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("trials")
    for split in ("train", "test"):
        list(generate(root, DatasetSpec(kind="even-trials", split=split, video=False, seed=7), 13))
    return root


@pytest.fixture(scope="module")
def plus(tmp_path_factory):
    root = tmp_path_factory.mktemp("plus")
    list(generate(root, DatasetSpec(kind="plus-trials", split="test", video=False, seed=7), 3))
    return [states_of(trial) for trial in find_trials(root, "test")]


def states_of(trial):
    return [
        load_state(c.folder) for c in (*trial.familiarization, trial.expected, trial.surprising)
    ]


def margin(model, states):
    return model(states[:-2], states[-1]) - model(states[:-2], states[-2])


def rewritten(state, entities, stride=1):
    frames = [
        FrameState(index=f.index, time=f.time, entities=entities(f.entities)) for f in state.frames
    ]
    return state.model_copy(update={"frames": frames[::stride]})


def bare(entities):
    """Only the required fields, in another order, under meaningless ids."""
    keys = {"label", "center", "size", "rotation", "visible"}
    return [Entity(id=f"e{n}", **e.model_dump(include=keys)) for n, e in enumerate(entities[::-1])]


@pytest.mark.parametrize(("name", "least"), [("bipack", 12), ("tomnet", 10)])
def test_ids_lead_in_and_frame_rate_do_not_matter(data, name, least):
    model, trials = load_model(name), [states_of(trial) for trial in find_trials(data, "test")]
    margins = [margin(model, states) for states in trials]
    others = [margin(model, [rewritten(add_padding(s), bare, 3) for s in t]) for t in trials]
    assert min(np.sum(np.array([margins, others]) > 0, axis=1)) >= least
    # BIPaCK samples ten paths, so one near tie can move a margin by much.
    assert (
        np.sum(
            np.abs(np.subtract(margins, others)) > 0.02 * np.std(margins) + 0.02 * np.abs(margins)
        )
        <= 1
    )


@pytest.mark.parametrize("name", ["bipack", "popki"])
def test_a_seed_fixes_the_rating(data, name):
    trial = find_trials(data, "test")[0]
    assert margin(load_model(name, seed=3), states_of(trial)) == margin(
        load_model(name, seed=3), states_of(trial)
    )


def test_popki_is_less_surprised_when_the_agent_could_not_see(plus):
    def clear(entities):
        return [e.model_copy(update={"transparent": True}) for e in entities]

    model = load_model("popki")
    sureness = [max(model.explain(t[:1], t[1]).preferences.values()) for t in plus]
    assert sureness == pytest.approx([1, 2 / 3, 1], abs=0.06)
    seen, unseen, remembered = (margin(model, states) for states in plus)
    assert 0 < unseen < min(seen, remembered)
    assert margin(model, [rewritten(plus[1][0], clear), *plus[1][1:]]) > 2 * unseen


def test_popki_tells_seeing_from_knowing(plus):
    hidden, dropped = (load_model("popki").explain(t[:1], t[1]).beliefs[0] for t in plus[1:])
    other = hidden.prefers[-1].argmin()
    assert not hidden.sees[:, other].any()
    assert hidden.knows[[0, -1], other] == pytest.approx([0.5, 1 / 3], abs=0.06)
    assert hidden.prefers[-1, other] == pytest.approx(1 / 3, abs=0.06)
    other = dropped.prefers[-1].argmin()
    assert (dropped.sees[0, other], dropped.sees[-1, other]) == (1, 0)
    assert dropped.knows[:, other] == pytest.approx(1)


def test_surprise_prints_json_in_order_and_plots(data, run, tmp_path):
    trial = find_trials(data, "test")[-1]
    tests = [str(trial.surprising.state_path), str(trial.expected.state_path)]
    shown = [clip.state_path for clip in trial.familiarization]
    options = "--model", "popki", "--familiarization", *shown, "--test", *tests
    rows = json.loads(run("surprise", *options, "--json", "--plot", tmp_path / "a.png").stdout)
    assert [row["test"] for row in rows] == tests
    assert rows[0]["surprise"] > rows[1]["surprise"]
    assert (tmp_path / "a.png").stat().st_size > 10_000


def test_surprise_reads_videos(run, sample):
    result = run("surprise", "--familiarization", sample, "--test", sample, "--json")
    assert 0 < json.loads(result.stdout)[0]["surprise"] < 20


@pytest.mark.parametrize(("missing", "labels"), [("agent", {9}), ("goal", set(range(9)))])
def test_a_state_with_no_agent_or_goal_is_refused(data, run, tmp_path, missing, labels):
    clip = find_trials(data, "test")[0].expected
    state = rewritten(load_state(clip.folder), lambda es: [e for e in es if e.label not in labels])
    state.save(tmp_path / "x.json")
    result = run(
        "surprise", "--familiarization", clip.folder, "--test", tmp_path / "x.json", status=1
    )
    assert result.stderr == f"error: {tmp_path}/x.json: there is no {missing} in it\n"


def test_a_users_model_plugs_in_sees_no_names_and_is_resumed(data, run, tmp_path):
    (tmp_path / "mine.py").write_text(
        "def rate(familiarization, test):\n"
        f"    open({str(tmp_path / 'calls')!r}, 'a').write(test.video.source + ' ')\n"
        "    return len(test.frames)\n"
    )
    name, trials = f"{tmp_path}/mine.py:rate", find_trials(data, "test")
    longer = [len(b.frames) > len(a.frames) for *_, a, b in map(states_of, trials)]
    for _ in range(2):
        result = run("benchmark", data, "--model", name, "--out", tmp_path, "--json")
        assert json.loads(result.stdout)[name]["all"]["accuracy"] == round(np.mean(longer), 4)
        with (tmp_path / "ratings.jsonl").open("a") as stream:
            stream.write('\n["torn')
    assert (tmp_path / "calls").read_text().split() == ["video"] * 26


def test_a_generalization_split_trains_and_tests_both_models(data, run, tmp_path):
    options = "--model", "bipack", "--model", "tomnet", "--steps", 5, "--out", tmp_path, "--json"
    summary = json.loads(run("benchmark", data, "--split", "leave-scenario-out", *options).stdout)
    assert summary["bipack"]["all"]["accuracy"] > 0.8
    assert summary["tomnet"]["all"]["pairs"] == 13
    assert len(list(tmp_path.glob("leave-scenario-out-*"))) == 8
