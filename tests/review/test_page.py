"""The main jobs, in a real browser."""

import csv
import io
import json
import shutil
import socket
import unicodedata

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from derender import load_state
from derender.io.footage import footage_digest
from derender.state.records import SceneRange
from derender.video.writer import write_video
from tests.builders import LANE, cube, doubted, named, save_video, state_of

expect.set_options(timeout=60_000)


def opened(page, address):
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith(address.split("?")[0]) or faults.append(r.url))
    page.set_viewport_size({"width": 1366, "height": 768})
    page.set_default_timeout(60_000)
    page.goto(address)
    return faults


def on_screen(page, pixel):
    return page.locator(".picture > svg").evaluate(
        "(svg, [x, y]) => { const p = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());"
        " return [p.x, p.y]; }",
        list(pixel),
    )


def lanes(page):
    return page.locator(".lane > button")


def saved(page):
    expect(page.get_by_role("status")).to_have_text("Saved")


def test_a_result_is_corrected_accepted_and_kept_by_a_rerun(page, serve, run, out, scene):
    (out / "hints.yaml").write_text("# My notes.\nversion: 1\n")
    faults = opened(page, serve(out)[0])
    expect(page.locator(".rows b")).to_have_text(["<b>x", "a"])
    page.get_by_role("link", name="a good").click()
    expect(page.locator("main h2")).to_have_text("a")
    expect(page.locator(".lane").nth(2).locator(".move")).to_have_count(1)
    expect(page.locator(".surprise polygon")).to_have_count(1)
    expect(page.locator(".lane.goal polygon title")).to_have_text(["goal"])

    page.mouse.click(*on_screen(page, scene.camera.project(np.array([-1.3, 0.1, LANE]))))
    page.keyboard.press("r")
    page.keyboard.type("<i>cup")
    page.keyboard.press("Enter")
    expect(lanes(page)).to_have_text(["agent", "<i>cup", "barrier"])
    page.get_by_label("Support").select_option("barrier")
    expect(page.get_by_role("status")).to_contain_text("it is not over barrier")
    page.get_by_label("Shape").select_option("sphere")
    saved(page)
    assert named(load_state(out / "a.json").frames[0], "<i>cup").shape == "sphere"

    lanes(page).last.click()
    page.keyboard.press("Delete")
    expect(lanes(page)).to_have_count(2)
    page.keyboard.press("Control+z")
    expect(lanes(page)).to_have_count(3)
    page.keyboard.press("Control+Shift+z")
    expect(lanes(page)).to_have_count(2)

    page.keyboard.press("a")
    expect(page.locator("header")).to_contain_text("1 of 2 reviewed")
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_label("The whole study").get_by_text("table.csv").click()
    rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
    assert {(r["id"], r["verdict"]) for r in rows if r["state"] == "a.json"} == {
        ("agent", "reviewed"),
        ("<i>cup", "reviewed"),
    }
    assert not faults

    assert (out / "hints.yaml").read_text().startswith("# My notes.\n")
    shown = (out / "a.json").read_text()
    rerun = "video", out.parent / "videos" / "a.mp4", "--out", out, "--fps", 20, "--csv"
    assert "reading the hints in" in run(*rerun, "--overwrite").stderr
    assert (out / "a.json").read_text() == shown
    assert json.loads(run("check", out, "--json").stdout)[-1]["verdict"] == "reviewed"


def test_a_video_is_derendered_first_and_played_exact_to_the_frame(page, serve, tmp_path):
    """Two squares go right, and a pale one that is missed stands still."""
    with write_video(video := tmp_path / "a.mp4", (320, 200), 10, crf=10) as append:
        for frame in range(24):
            image = np.full((200, 320, 3), 255, np.uint8)
            image[30:54, 20 + 8 * frame :][:, :24] = (220, 30, 30)
            image[150:174, 20 + 8 * frame :][:, :24] = (30, 30, 220)
            image[90:114, 150:174] = (238, 238, 222)
            append(image)
    faults = opened(page, serve(video, "--out", tmp_path / "out")[0])
    expect(lanes(page)).to_have_count(2)
    for key in ("ArrowRight", "Shift+ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#frame")).to_have_text("12")
    row = page.locator(".picture canvas").evaluate(
        "c => [...c.getContext('2d').getImageData(0, 42, 320, 1).data.filter((_, n) => n % 4 == 1)]"
    )
    assert np.argmax(np.less(row, 128)) == pytest.approx(116, abs=1)
    assert float(page.locator(".target").first.get_attribute("x")) == pytest.approx(116, abs=1.5)

    page.mouse.click(*on_screen(page, (128, 42)))
    upper = page.locator(".inspector h2").inner_text()
    page.keyboard.press("x")
    page.mouse.click(*on_screen(page, (128, 162)))
    saved(page)
    state = load_state(tmp_path / "out" / "a.json")
    tops = [named(state.frames[frame], upper).box2d[1] for frame in (11, 12)]
    assert tops == pytest.approx([30, 150], abs=2)

    page.keyboard.press("b")
    page.mouse.move(*on_screen(page, (146, 86)))
    page.mouse.down()
    page.mouse.move(*on_screen(page, (178, 118)))
    page.mouse.up()
    expect(lanes(page)).to_have_count(3)
    boxes = [each.box2d for each in load_state(tmp_path / "out" / "a.json").frames[0].entities]
    assert pytest.approx((150, 90, 174, 114), abs=2) in boxes

    page.keyboard.press("Escape")
    canvas = page.get_by_label("3D view")
    box = canvas.bounding_box()
    for x, y in np.ndindex(12, 12):  # Somewhere in the middle there is a thing.
        page.mouse.click(
            box["x"] + box["width"] * (x + 6) / 24, box["y"] + box["height"] * (y + 6) / 24
        )
        if page.locator(".inspector h2").count():
            break
    expect(page.locator(".lane.chosen")).to_have_count(1)
    page.keyboard.press("Space")
    expect(page.locator("#frame")).to_have_text("23")
    assert not faults


STILL = state_of(*[[("agent", 9, cube())]] * 20)


def plain_study(folder, level):
    """A state of a video that is one grey throughout."""
    folder.mkdir()
    video = save_video(folder / "a.mp4", np.full((20, 280, 420, 3), level, np.uint8))
    known = {"path": "a.mp4", "digest": footage_digest(video)}
    STILL.model_copy(update={"video": STILL.video.model_copy(update=known)}).save(folder / "a.json")
    return folder


def shows(page, level):
    page.wait_for_function(
        "level => { const c = document.querySelector('.picture canvas');"
        " const red = c?.width && c.getContext('2d').getImageData(5, 5, 1, 1).data[0];"
        " return Math.abs(red - level) < 9; }",
        arg=level,
    )


def greys(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("L"))


def test_frames_are_those_of_this_study_and_come_back_after_a_cut(page, serve, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    for level in (40, 200):
        address, server = serve(plain_study(tmp_path / str(level), level), "--port", port)
        page.goto(address)
        shows(page, level)
        if level == 40:
            server.kill()
            server.wait()
    page.context.set_offline(True)
    page.keyboard.press("End")
    expect(page.get_by_text("This frame could not be loaded")).to_be_visible()
    page.context.set_offline(False)
    shows(page, 200)


def test_a_chosen_thing_shows_on_white_and_a_black_one_in_3d(page, serve, tmp_path):
    path = plain_study(tmp_path / "study", 255) / "a.json"
    state = load_state(path)
    black = [
        state.frames[0].entities[0].model_copy(update={"color": (0, 0, 0), "box2d": (1, 1, 9, 9)})
    ]
    state.with_entities([black] * 20).save(path)
    opened(page, serve(path.parent)[0])
    shows(page, 255)
    view = greys(page.get_by_label("3D view"))
    assert np.median(view) > 80 and np.mean(view < 30) > 0.02
    lanes(page).first.click()
    assert np.mean(greys(page.locator(".chosen path").last) < 60) > 0.05


def test_n_visits_each_stretch_and_space_presses_a_focused_button(page, serve, tmp_path):
    findings = {"code": "early", "frames": [2, 3, 12, 13]}, {"code": "late", "frames": [7]}
    doubted(STILL, *findings).save(tmp_path / "a.json")
    opened(page, serve(tmp_path)[0])
    expect(lanes(page)).to_have_count(1)
    for frame, code in ((2, "early"), (7, "late"), (12, "early"), (2, "early")):
        page.keyboard.press("n")
        expect(page.locator("#frame")).to_have_text(str(frame))
        expect(page.get_by_role("status")).to_contain_text(f"About {code}.")
    page.get_by_role("button", name="A frame on").focus()
    page.keyboard.press("Space")
    expect(page.locator("#frame")).to_have_text("3")
    expect(page.locator(".play")).to_have_text("Play")


def test_long_names_are_told_apart_found_and_gone_through_in_order(page, serve, tmp_path):
    stem = "Exp1_goal_attribution_in_infants_final_version/rendered_for_the_second_cohort"
    for number in range(200):
        group = unicodedata.normalize("NFD", "contrôle" if number % 2 else "expérience")
        STILL.save(tmp_path / stem / group / f"trial_{number // 2}" / "expected" / "scene_c.json")
    opened(page, serve(tmp_path)[0])
    expect(rows := page.locator(".rows b")).to_have_count(200)
    assert len(set(rows.all_inner_texts())) == 200
    assert rows.evaluate_all(
        "all => all.every(b => b.scrollWidth <= b.clientWidth && b.offsetHeight < 40)"
    )
    page.get_by_label("Filter").fill("17 contrôle")
    expect(rows).to_have_count(1)
    page.keyboard.press("Escape")
    expect(rows).to_have_count(200)
    third, fourth = (page.locator(".rows a").nth(n).get_attribute("title")[:-5] for n in (2, 3))
    rows.nth(2).click()
    expect(page.locator("main h2")).to_have_text(third)
    page.keyboard.press("a")
    expect(page.locator("header")).to_contain_text("1 of 200 reviewed")
    page.keyboard.press("j")
    expect(page.locator("main h2")).to_have_text(fourth)


def test_the_3d_view_has_the_current_scenes_things(page, serve, tmp_path):
    (entity,) = STILL.frames[0].entities
    lists = [[entity.model_copy(update={"color": (255 * (n < 10),) * 3})] for n in range(20)]
    scenes = [SceneRange(start=0, stop=10), SceneRange(start=10, stop=20)]
    STILL.with_entities(lists).model_copy(update={"scenes": scenes}).save(tmp_path / "a.json")
    opened(page, serve(tmp_path)[0])
    expect(page.get_by_role("button", name="Reset view")).to_be_visible()
    assert np.mean(greys(page.get_by_label("3D view")) < 20) < 0.005
    page.keyboard.press("End")
    expect(page.locator(".lane .swatch")).to_have_css("background-color", "rgb(0, 0, 0)")
    page.wait_for_timeout(300)
    assert np.mean(greys(page.get_by_label("3D view")) < 20) > 0.02


def test_the_page_recovers_from_a_typo_and_is_truthful_when_the_server_goes(page, serve, out):
    address, server = serve(out)
    opened(page, address)
    lanes(page).first.click()
    (out / "hints.yaml").write_text("ignor: []\n")
    expect(page.get_by_label("Shape")).to_be_disabled()
    (out / "hints.yaml").write_text("ignore: []\n")
    expect(page.get_by_label("Shape")).to_be_enabled()
    page.get_by_label("Until frame").fill("5")
    page.get_by_label("Support").select_option("floor")
    expect(page.locator(".hints span")).to_have_text(["agent is on the floor from frame 0 to 5"])
    server.kill()
    page.get_by_label("Shape").select_option("sphere")
    expect(page.get_by_role("status")).to_contain_text("The connection was lost")


def test_a_second_review_of_a_folder_of_videos_goes_on_with_the_study(page, serve, out):
    videos = out.parent / "videos"
    (videos / "<b>x.mp4").unlink()
    shutil.copy(out / "a.json", videos / "a.truth.json")  # A truth does not make it a study.
    address, server = serve(".", cwd=videos)
    opened(page, address)
    lanes(page).last.click()
    page.keyboard.press("Delete")
    saved(page)
    server.kill()
    shutil.copy(videos / "a.mp4", videos / "b.mp4")
    page.goto(serve(".", cwd=videos)[0])
    expect(page.locator(".rows b")).to_have_text(["a", "b"])
    assert [len(load_state(videos / "out" / f"{name}.json").ids) for name in "ab"] == [2, 3]
    assert [*videos.rglob("hints.yaml")] == [videos / "out" / "hints.yaml"]
