/** The 3D view. */

import { html, useEffect, useRef, useState } from "vendor/preact";
import { Stage } from "./stage.js";

const CLICK = 4; // Pixels. A longer drag turns the view.

/** @param {{desk: Desk}} props */
export function Scene({ desk }) {
  const { state, frame, scene, selected } = desk;
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const pressed = useRef([0, 0]);
  const [stage, setStage] = useState(/** @type {Stage | null | undefined} */ (undefined));

  useEffect(() => {
    try {
      const made = new Stage(/** @type {HTMLCanvasElement} */ (canvas.current));
      setStage(made);
      return () => made.dispose();
    } catch {
      setStage(null);
    }
  }, []);
  useEffect(() => stage?.load(state, scene), [stage, state.revision, scene.start]);
  // A known size may rescale the whole scene.
  const span = Math.round(
    3 * Math.log(Math.max(0.01, ...state.things.map((t) => t.poses[0].size[1]))),
  );
  useEffect(() => stage?.home(scene), [stage, state.world, span, scene.start]);
  useEffect(() => stage?.pose(frame, selected), [stage, state.revision, frame, selected]);

  /** @param {PointerEvent} event */
  function release({ offsetX, offsetY }) {
    const [x, y] = pressed.current;
    if (stage && Math.hypot(offsetX - x, offsetY - y) < CLICK) desk.pick(stage.thingAt(x, y));
  }
  /** @param {PointerEvent} event */
  function press({ offsetX, offsetY }) {
    pressed.current = [offsetX, offsetY];
  }
  return html`<div class="view scene">
    <canvas ref=${canvas} aria-label="3D view" onPointerDown=${press} onPointerUp=${release} />
    ${stage === null && html`<p class="note">This browser has no WebGL, so there is no 3D view.</p>`}
    ${
      stage &&
      html`<button onClick=${() => stage.home(scene)} title="Drag to orbit, scroll to zoom">
      Reset view</button>`
    }
  </div>`;
}
