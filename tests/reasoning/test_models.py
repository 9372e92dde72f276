import numpy as np
import pytest

from derender import Entity, FrameState, InputError, load_state
from derender.reasoning import load_model
from derender.state.layout import find_trials
from derender.synth.dataset import DatasetSpec, generate
from tests.builders import add_padding, cube
from tests.reasoning.scenery import START, elsewhere, joined, leap, path, scene, wall

MODELS = "bipack", "tomnet", "popki"


@pytest.fixture(scope="module")
def pairs(trials):
    """Each trial's states; and again bare, at a third of the rate, each in a frame of its own."""
    rng, true = (
        np.random.default_rng(0),
        [states_of(trial) for trial in find_trials(trials, "test")],
    )
    return true, [[elsewhere(rewritten(add_padding(s), bare, 3), rng) for s in t] for t in true]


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


@pytest.mark.parametrize(("name", "least"), [("bipack", 13), ("tomnet", 12)])
def test_ids_frame_rate_origin_heading_and_scale_do_not_matter(pairs, name, least):
    model = load_model(name)
    margins, others = (np.array([margin(model, states) for states in own]) for own in pairs)
    assert min((margins > 0).sum(), (others > 0).sum()) >= least
    assert others == pytest.approx(margins, rel=0.1, abs=0.05 * margins.std())


@pytest.mark.parametrize("name", ["bipack", "popki"])
def test_a_seed_fixes_the_rating(pairs, name):
    first, second = (margin(load_model(name, seed=3), pairs[0][0]) for _ in range(2))
    assert first == second


@pytest.mark.parametrize("name", ["bipack", "popki"])
def test_walking_through_a_wall_is_stranger_than_any_way_past_it(name):
    model, shown = load_model(name), [scene(leap(0.3), wall(0.1))]
    around = path(START, (0.3, -0.75), (-0.3, -0.75), (-1.1, -2.3))
    through, *others = (model(shown, scene(p, wall(0.4))) for p in (leap(0), leap(0.6), around))
    assert through > 1.5 * max(others)


@pytest.mark.parametrize("name", MODELS)
def test_the_favourite_of_five_goals_is_learnt_from_a_file_of_scenes(name):
    def visit(label, turn):
        angles = turn + 2 * np.pi * np.arange(5) / 5
        goals = [(n + 1, 1.5 * np.cos(a), 1.5 * np.sin(a) - 2.5) for n, a in enumerate(angles)]
        _, x, z = goals[label - 1]
        return scene(path((0, -2.5), (0.87 * x, 0.87 * (z + 2.5) - 2.5)), goals=goals)

    model, shown, tests = (
        load_model(name),
        [visit(4, 0), visit(4, 2)],
        [*map(visit, (1, 4), (1, 1))],
    )
    ratings = [model([joined(*shown)], test) for test in tests]
    assert ratings[0] > 2 * ratings[1]
    assert ratings == pytest.approx([model(shown, test) for test in tests], rel=0.01)
    assert ratings[0] == pytest.approx(model([], joined(*shown, tests[0])), rel=0.01)


@pytest.mark.parametrize("name", MODELS)
def test_a_needless_jump_is_surprising_with_no_familiarization(name):
    assert margin(load_model(name), [scene(leap(0)), scene(leap(0.8))]) > 0


def test_one_of_several_agents_must_be_named():
    model, alone = load_model("bipack"), scene(leap(0))
    both = scene(leap(0), more=[("idler", 9, cube(0, z=-1))])
    with pytest.raises(InputError, match=r"several agents \(agent, idler\).*--agent"):
        model([alone], both)
    with pytest.raises(InputError, match="no agent 'other'"):
        model([alone], both, agent="other")
    assert model([both], both, agent="agent") < model([alone], alone) + 3
    assert model([alone], both, agent="idler") > model([alone], alone) + 5


def test_an_agent_lost_in_a_wall_goes_on_as_the_like_one_that_comes_out():
    def split(color):
        def entities(own):
            first = own[0].model_copy(update={"color": (200, 0, 0)})
            if first.center[0] > 0:
                return [first, *own[1:]]
            lost = first.model_copy(update={"center": (0, 0.1, -2.5), "visible": False})
            return [lost, first.model_copy(update={"id": "new", "color": color}), *own[1:]]

        return rewritten(whole, entities)

    model, whole = load_model("bipack"), scene(leap(0), wall(0.4))
    assert model([], split((190, 5, 0))) == pytest.approx(model([], whole))
    with pytest.raises(InputError, match="several agents"):
        model([], split((0, 0, 200)))


@pytest.mark.parametrize("name", MODELS)
def test_other_labs_true_states_are_ordered_as_infants_order_them(real, name):
    model, read = load_model(name), lambda stem: load_state(real / f"{stem}.truth.json")
    shown = [read("infants/habituation")]
    low, high = (model(shown, read(f"infants/{stem}")) for stem in ("efficient", "inefficient"))
    assert high > 1.5 * low
    assert model([], read("maze/unexpected")) > 1.5 * model([], read("maze/expected"))


def test_each_shortcut_expects_what_it_is_named_for():
    high, low = scene(leap(0.8), wall(0.1)), scene(leap(0.3), wall(0.2))
    goals = (1, -1.2, -2.5), (2, 1.2, -1.7)
    far, near = (scene(path(START, (x, z)), goals=goals) for _, x, z in goals)
    for name, shown, expected, other in (
        ("shorter", high, low, high),
        ("lower", high, low, high),
        ("familiar", high, high, low),
        ("novel", high, low, high),
        ("bigger", high, low, high),
        ("nearer", far, near, far),
        ("farthest", far, far, near),
        ("rule", far, far, near),
        ("rule", high, low, high),
    ):
        assert margin(load_model(name), [shown, expected, other]) > 0, name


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
