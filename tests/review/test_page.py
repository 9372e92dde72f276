"""The main jobs, in a real browser."""

import csv
import json

import numpy as np
import pytest
from playwright.sync_api import expect

from derender import load_state
from derender.video.writer import write_video
from tests.builders import LANE, named

expect.set_options(timeout=60_000)


def opened(page, address):
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith(address.split("?")[0]) or faults.append(r.url))
    page.set_viewport_size({"width": 1200, "height": 700})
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
