"""Scenes that change, goals' identities, flat worlds, and what a model cannot address."""

import json

import numpy as np
import pytest

from derender import load_script
from derender.reasoning import load_model
from derender.reasoning.scope import ScopeWarning
from derender.synth.dataset import DatasetSpec
from derender.synth.truth import state_of, true_entities
from tests.reasoning.scenery import joined, roughened, scripted, thing

PLANNERS = "bipack", "popki"
AGENT = {"agent": thing("agent", 1.2, -2.5)}
BALL = thing("object", -0.8, -2.0, shape="sphere", color="red")


def go(*targets, **rest):
    return [{"walk_to": target, "speed": 1.2, **rest} for target in targets]


def ratings(name, shown, *tests, **options):
    return [load_model(name).explain(shown, test, **options) for test in tests]


def journeys(rating):
    """The predicted paths that go anywhere, in the state's frame."""
    paths = [rating.episodes[-1].to_state.points(own) for own in rating.predicted if len(own) > 1]
    assert paths
    return paths


def prefers_first(name, shown, *tests, **options):
    first, second = ratings(name, shown, *tests, **options)
    assert not first.out_of_scope
    return second.surprise > 3 * first.surprise + 1


@pytest.mark.parametrize("name", PLANNERS)
@pytest.mark.parametrize("early", [True, False])
def test_a_goal_that_rolls_away_in_view_is_followed(name, early):
    rolls = {"roll": "ball", "to": [-0.8, -3.6], "speed": 1.5}
    opening = [rolls] if early else [*go([0.8, -2.4]), {"together": [rolls, *go([0.4, -2.3])]}]
    shown, *tests = scripted(
        AGENT | {"ball": BALL}, a=go("ball"), b=opening + go("ball"), c=opening + go([-0.6, -2.05])
    )
    assert prefers_first(name, [shown], *tests)
    with pytest.warns(ScopeWarning, match="assumes a static scene"):
        load_model("tomnet")([shown], tests[0])


@pytest.mark.parametrize("name", PLANNERS)
def test_a_wall_that_lifts_on_the_way_is_no_longer_gone_round(name):
    things = AGENT | {"ball": BALL | {"at": [-1.5, -2.5]}}
    things["wall"] = thing("wall", -0.5, -2.5, size=[0.1, 1.2, 2])
    opening, rest = [*go([0.7, -2.15]), {"lift": "wall"}], go([-0.3, -1.3], [-0.7, -1.3], "ball")
    shown, *tests = scripted(things, a=rest, b=opening + go("ball"), c=opening + rest)
    assert prefers_first(name, [shown], *tests)


@pytest.mark.parametrize("name", PLANNERS)
def test_a_goal_that_is_taken_away_leaves_the_other(name):
    things = AGENT | {"ball": BALL, "box": thing("object", -0.8, -3.4)}
    opening = [{"wait": 1}, {"vanish": "ball"}]
    box, *tests = scripted(
        things, a=({"ball": None}, go("box")), b=opening + go("box"), c=opening + go([-0.6, -2.05])
    )
    assert prefers_first(name, [box], *tests)


def test_popkis_order_flips_between_a_false_belief_and_a_true_one():
    shown, old, new = false = load_script("examples/false_belief.yaml").states().values()
    assert prefers_first("popki", [shown], old, new)
    assert "out of the agent's sight" in ratings("bipack", [shown], old)[0].out_of_scope

    def cleared(entities):
        return [e.model_copy(update={"transparent": e.id == "wall"}) for e in entities]

    shown, old, new = (s.with_entities(cleared(f.entities) for f in s.frames) for s in false)
    assert all(prefers_first(name, [shown], new, old) for name in PLANNERS)


def woodward(first, second, names=("goal_1", "goal_2")):
    """The two swap places. With numbered ids they swap those too, as derendering would."""
    (a, b), left, right = names, {"at": [-0.8, -1.8]}, {"at": [-0.8, -3.2]}
    one, other = {"kind": "object", **first}, {"kind": "object", **second}
    shown = {a: one | left, b: other | right}, go(a)
    a, b = (b, a) if a == "goal_1" else (a, b)
    swapped = {a: one | right, b: other | left}
    return scripted(AGENT, a=shown, b=(swapped, go(a)), c=(swapped, go(b)))


@pytest.mark.parametrize(
    ("name", "first", "second", "ids"),
    [
        *(
            (name, {"shape": "sphere", "color": "red"}, {"color": "orange"}, ("goal_1", "goal_2"))
            for name in (*PLANNERS, "tomnet")
        ),
        ("bipack", {"shape": "cone", "color": "red"}, {"color": "red"}, ("goal_1", "goal_2")),
        ("bipack", {"size": 0.35, "color": "red"}, {"color": "red"}, ("goal_1", "goal_2")),
        ("bipack", {"color": "red"}, {"color": "red"}, ("mine", "yours")),
    ],
)
def test_goals_of_one_label_are_told_apart(name, first, second, ids):
    shown, *tests = woodward(first, second, ids)
    assert len({e.label for e in shown.frames[0].entities}) == 2
    same, other = ratings(name, [shown], *tests)
    assert (other.surprise > 2 * same.surprise, same.notes) == (True, [])


def test_twins_are_said_to_be_so(command, tmp_path):
    joined(*woodward({"color": "red"}, {"color": "red"})[:2]).save(path := tmp_path / "a.json")
    printed = command("surprise", "--test", path, "--json")
    assert "goal_1 and goal_2 cannot be told apart" in printed.err
    assert json.loads(printed.out)[0]["notes"]


@pytest.mark.parametrize("name", PLANNERS)
def test_other_agents_are_goals_and_obstacles(name):
    things = AGENT | {"ann": thing("agent", -0.8, -1.8), "bob": thing("agent", -0.8, -3.2)}
    swapped = {"ann": {"at": [-0.8, -3.2]}, "bob": {"at": [-0.8, -1.8]}}
    ann, bob = go("ann", who="agent"), go("bob", who="agent")
    between = {"ann": {"at": [-1.2, -2.5]}, "bob": {"at": [0, -2.5], "size": 0.5}}
    shown, *tests, crowded = scripted(
        things, a=ann, b=(swapped, ann), c=(swapped, bob), d=(between, ann)
    )
    assert prefers_first(name, [shown], *tests, agent="agent")
    (rating,) = ratings(name, [shown], crowded, agent="agent")
    assert (passing := [path for path in journeys(rating) if path[-1, 0] < -0.9])
    assert all(np.abs(path - (0, 0.25, -2.5)).max(axis=1).min() > 0.25 for path in passing)


@pytest.mark.parametrize("agent", [None, "agent_1"])
def test_the_rated_agent_is_known_by_its_looks_whatever_its_number(agent):
    own, goal = thing("agent", 1.2, -2.5, color="blue"), BALL | {"kind": "agent"}
    opening = [{"roll": "agent_1", "to": [-0.8, -3.6]}]
    tested = {"agent_1": goal, "agent_2": own, "ball": None}
    shown, *tests = scripted(
        {"agent_1": own, "ball": BALL},
        a=go("ball"),
        b=(tested, opening + go("agent_1", who="agent_2")),
        c=(tested, opening + go([-0.6, -2.05], who="agent_2")),
    )
    assert prefers_first("bipack", [shown], *tests, agent=agent)


@pytest.mark.parametrize("name", [*PLANNERS, "tomnet"])
def test_the_timeline_sums_to_the_surprise_and_rises_where_the_path_strays(name):
    steps = [*go([0.2, -2.5]), {"jump_to": [-0.4, -2.5], "height": 0.9}, *go("ball")]
    shown, test = scripted(AGENT | {"ball": BALL | {"at": [-1.3, -2.5]}}, a=go("ball"), b=steps)
    (rating,) = ratings(name, [], whole := joined(shown, test))
    heights = np.array([f.entities[0].center[1] if f.entities else 0 for f in whole.frames])
    assert rating.timeline.sum() == pytest.approx(rating.surprise)
    assert rating.timeline[heights > 0.12].sum() > 0.7 * rating.surprise
    assert not rating.timeline[: len(shown.frames)].any()


def test_popki_gets_generated_belief_trials_through_noise():
    spec, rng = DatasetSpec(kind="belief-trials", split="test", seed=7), np.random.default_rng(0)
    for index in range(5):
        states = [state_of(own, true_entities(own)) for own in spec.trial(index).values()]
        for own in (states, [roughened(state, rng) for state in states]):
            expected, surprising = ratings("popki", own[:1], *own[1:])
            assert surprising.surprise > expected.surprise + 1, index


@pytest.mark.parametrize("name", PLANNERS)
@pytest.mark.parametrize(("example", "unseen"), [("gergely", 2), ("detour", 1)])
def test_in_a_flat_world_plans_stay_in_the_picture_plane(name, example, unseen):
    shown, *tests = load_script(f"examples/{example}.yaml").states().values()
    assert prefers_first(name, [shown], *tests)
    (again,) = ratings(name, [shown], shown)
    spans = np.max([np.ptp(path, axis=0) for path in journeys(again)], axis=0)
    assert spans[unseen] < 0.02 < 0.4 < spans[3 - unseen]


def test_from_above_a_way_leads_along_narrow_lanes_and_not_out_of_the_picture():
    things = {"agent": thing("agent", -0.5, 0.8), "ball": BALL | {"at": [0.5, 0.8]}}
    things["long"] = thing("wall", 0, 0.2, size=[0.1, 0.1, 1.6])
    things["short"] = thing("wall", 0, -0.95, size=[1.5, 0.1, 0.2])
    camera = {"view": "above", "look_at": [0, 0], "width": 3}
    (state,) = scripted(things, camera, a=go([-0.2, -0.725], [0.2, -0.725], "ball"))
    (rating,) = ratings("bipack", [state], state)
    for path in journeys(rating):
        assert path[:, 2].min() == pytest.approx(-0.725, abs=0.04)
    assert "from above" in ratings("tomnet", [state], state)[0].out_of_scope
