/** The video with its boxes. Things are picked here, and regions are drawn. */

import { html, useLayoutEffect, useRef, useState } from "vendor/preact";
import { poseAt, ROLE_COLORS, worstFrame } from "./things.js";

const EDGES = [4, 2, 1].flatMap((bit) =>
  [0, 1, 2, 3, 4, 5, 6, 7].filter((a) => !(a & bit)).map((a) => [a, a | bit]),
);
const LEAST_SIDE = 3; // Pixels of a drawn box.
const MOST_LABELS = 8; // With more things, only the chosen one is named.

/** @param {Pose} pose */
function pathOf({ outline, corners }) {
  if (outline) return outline.map((polygon) => `M${polygon.join("L")}Z`).join("");
  return corners ? EDGES.map(([a, b]) => `M${corners[a]}L${corners[b]}`).join("") : "";
}

/** @param {Rectangle} box */
const placed = ([x, y, right, bottom]) => ({ x, y, width: right - x, height: bottom - y });

/** @param {Pose} pose */
const areaOf = ({ box2d }) => (box2d ? placed(box2d).width * placed(box2d).height : 0);

/** @param {{thing: Thing, pose: Pose, desk: Desk, letters: number}} props */
function Mark({ thing, pose, desk, letters }) {
  const isChosen = thing.id === desk.selected;
  const isNamed = isChosen || desk.state.things.length <= MOST_LABELS;
  const box = pose.box2d;
  return html`<g class="mark ${isChosen ? "chosen" : ""} ${pose.visible ? "" : "hidden"}"
      style=${{ color: ROLE_COLORS[pose.role] }} data-thing=${thing.id}>
    <path class="halo" d=${pathOf(pose)} /><path d=${pathOf(pose)} />
    ${box && html`<rect class="target" ...${placed(box)}><title>${thing.id}</title></rect>`}
    ${
      box &&
      isNamed &&
      html`<text x=${box[0]} y=${Math.max(box[1] - letters / 2, letters)}
      font-size=${letters}>${thing.id}</text>`
    }
  </g>`;
}

/** @param {{desk: Desk, image: HTMLImageElement | null | undefined}} props */
export function Picture({ desk, image }) {
  const { state, frame, tool } = desk;
  const [width, height] = state.size;
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const [drag, setDrag] = useState(/** @type {number[][] | null} */ (null));
  const [letters, setLetters] = useState(12);
  const draws = ["add", "extend", "ignore"].includes(tool);

  useLayoutEffect(() => {
    const area = canvas.current;
    if (!area) return;
    [area.width, area.height] = image ? [image.width, image.height] : [0, 0];
    if (image) area.getContext("2d")?.drawImage(image, 0, 0);
    setLetters(12 * Math.max(width / area.clientWidth, height / area.clientHeight));
  }, [image]);

  /** In the file's pixels. @param {PointerEvent} event */
  function pixelOf(event) {
    const matrix = /** @type {SVGSVGElement} */ (event.currentTarget).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix);
    return [x, y].map((value, axis) => Math.round(Math.max(Math.min(value, state.size[axis]), 0)));
  }

  /** @param {number[][]} ends @returns {Rectangle} */
  const between = ([[x, y], [u, v]]) => [
    Math.min(x, u),
    Math.min(y, v),
    Math.max(x, u),
    Math.max(y, v),
  ];

  /** @param {PointerEvent} event */
  function press(event) {
    if (draws) {
      /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
      return setDrag([pixelOf(event), pixelOf(event)]);
    }
    const mark = /** @type {Element} */ (event.target).closest("[data-thing]");
    desk.pick(mark?.getAttribute("data-thing") ?? null);
  }

  /** @param {PointerEvent} event */
  function release(event) {
    if (!drag) return;
    const box = between([drag[0], pixelOf(event)]);
    setDrag(null);
    if (Math.min(placed(box).width, placed(box).height) >= LEAST_SIDE) {
      desk.edit({
        action: tool,
        entity: tool === "extend" ? (desk.selected ?? "") : "",
        values: { box },
      });
    }
  }

  // The smallest come last, so that they can be picked in front of a wall.
  const marks = state.things
    .flatMap((thing) => [poseAt(thing, frame) ?? []].flat().map((pose) => ({ thing, pose })))
    .sort((a, b) => areaOf(b.pose) - areaOf(a.pose));
  const ignored = state.hints.flatMap((hint) => hint.data.ignore ?? []);
  const doubts = state.findings.flatMap((f) =>
    worstFrame(f) === frame && f.box2d ? [f.box2d] : [],
  );
  return html`<div class="view picture">
    <canvas ref=${canvas} />
    ${image === null && html`<p class="note">${state.hasVideo ? "This frame could not be loaded. Trying again…" : "The video was not found, or has been replaced."}</p>`}
    <svg viewBox="0 0 ${width} ${height}" class=${draws ? "draws" : ""} role="img" aria-label="Video"
        onPointerDown=${press} onPointerUp=${release}
        onPointerMove=${(/** @type {PointerEvent} */ e) => drag && setDrag([drag[0], pixelOf(e)])}>
      <svg width=${width} height=${height}>
        ${ignored.map((box) => html`<rect class="ignored" ...${placed(box)} />`)}
        ${marks.map((m) => html`<${Mark} key=${m.thing.id} ...${m} desk=${desk} letters=${letters} />`)}
        ${doubts.map((box) => html`<rect class="doubt" ...${placed(box)} />`)}
        ${drag && ["halo", "drawn"].map((kind) => html`<rect class=${kind} ...${placed(between(drag))} />`)}
      </svg>
    </svg>
  </div>`;
}
