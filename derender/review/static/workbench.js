/** One state: its views, its timeline and its tools. */

import { html, useEffect, useRef, useState } from "vendor/preact";
import { ask, NoAnswer } from "./api.js";
import { Inspector } from "./inspector.js";
import { useKeys } from "./keys.js";
import { Picture } from "./picture.js";
import { usePlayer } from "./player.js";
import { Scene } from "./scene.js";
import { doubtsOf, ROLE_COLORS, sceneAt } from "./things.js";
import { Timeline } from "./timeline.js";

const DWELL_MS = 1000; // After which the server watches the video, to be ready for a correction.

/** @type {Record<Tool, string>} */
const PROMPTS = {
  select: "",
  add: "Drag a tight box round the missed thing.",
  extend: "Drag a tight box round this thing, as it is in this frame.",
  ignore: "Drag over the region to ignore.",
  merge: "Click the thing that is the same as this one.",
  swap: "Click the thing to swap with, from this frame on.",
};

const UNKNOWN =
  "The connection was lost. When it is back, the list of hints shows if this was saved.";

/** @param {{state: State, setState: (state: State) => void, progress: string}} props */
export function Workbench({ state, setState, progress }) {
  const player = usePlayer(state);
  const [chosen, setChosen] = useState(/** @type {string | null} */ (null));
  const [tool, setTool] = useState(/** @type {Tool} */ ("select"));
  const [busy, setBusy] = useState(false);
  const [message, setMessage] = useState({ text: "", isRefusal: false });
  const doubt = useRef(-1);
  const [ids, frame] = [
    state.things.map((thing) => thing.id),
    Math.min(player.frame, state.times.length - 1),
  ];
  const selected = chosen !== null && ids.includes(chosen) ? chosen : null;
  const isReviewed = state.verdict === "reviewed";

  useEffect(() => {
    const timer = setTimeout(
      () => ask(`states/${state.id}/prepare`, null).catch(() => {}),
      DWELL_MS,
    );
    return () => clearTimeout(timer);
  }, [state.pictures]);

  /** @param {string} verb @param {unknown} body */
  async function send(verb, body = null) {
    if (busy) return;
    setBusy(true);
    setTool("select");
    setMessage({ text: "", isRefusal: false });
    try {
      /** @type {State} */
      const fresh = await ask(`states/${state.id}/${verb}?revision=${state.revision}`, body);
      setState(fresh);
      setChosen((old) => fresh.subject ?? old);
      setMessage({ text: ["Saved", ...fresh.remarks].join("; "), isRefusal: false });
    } catch (error) {
      const reason = `Not changed. ${/** @type {Error} */ (error).message}`;
      setMessage({ text: error instanceof NoAnswer ? UNKNOWN : reason, isRefusal: true });
    }
    setBusy(false);
  }

  /** @type {Desk} */
  const desk = {
    scene: sceneAt(state, frame),
    ...{ state, frame, selected, tool, busy, send, seek: player.seek },
    edit: (edit) => send("edit", { frame, ...edit }),
    take: (next) => setTool(next === tool ? "select" : next),
    pick(id) {
      if (tool !== "merge" && tool !== "swap") setChosen(id);
      else if (selected && id && id !== selected)
        desk.edit({ action: tool, entity: selected, other: id });
    },
  };

  function nextDoubt() {
    const doubts = doubtsOf(state.findings);
    if (!doubts.length) return;
    doubt.current = (doubt.current + 1) % doubts.length;
    const { finding, frame, start, stop } = doubts[doubt.current];
    const when = stop - start > 1 ? `frames ${start} to ${stop - 1}` : `frame ${start}`;
    player.seek(frame);
    setChosen(finding.entity);
    const text = `${doubt.current + 1} of ${doubts.length}, ${when}: ${finding.message}`;
    setMessage({ text, isRefusal: false });
  }
  /** @param {number} way */
  const nextThing = (way) =>
    setChosen(ids.at((ids.indexOf(selected ?? "") + way) % ids.length) ?? null);
  /** @param {string} action @param {object} [values] */
  const onChosen = (action, values) => () =>
    selected && desk.edit({ action, entity: selected, values });

  useKeys({
    " ": player.toggle,
    arrowleft: () => player.step(-1),
    arrowright: () => player.step(1),
    "shift+arrowleft": () => player.step(-10),
    "shift+arrowright": () => player.step(10),
    home: () => player.seek(0),
    end: () => player.seek(state.times.length),
    arrowdown: () => nextThing(1),
    arrowup: () => nextThing(-1),
    n: nextDoubt,
    b: () => desk.take("add"),
    i: () => desk.take("ignore"),
    e: () => selected && desk.take("extend"),
    m: () => selected && desk.take("merge"),
    x: () => selected && desk.take("swap"),
    s: onChosen("split"),
    delete: onChosen("remove"),
    r: () => /** @type {HTMLInputElement | null} */ (document.querySelector("#name"))?.select(),
    ...Object.fromEntries(
      Object.keys(ROLE_COLORS).map((role, n) => [n + 1, onChosen("set", { role })]),
    ),
    "ctrl+z": () => state.canUndo && send("undo"),
    "ctrl+shift+z": () => state.canRedo && send("redo"),
    a: () => send("accept", !isReviewed),
    escape: () => (tool === "select" ? setChosen(null) : setTool("select")),
  });

  const status = busy ? `Saving and fitting… ${progress}` : PROMPTS[tool] || message.text;
  const isFixed = busy || Boolean(state.locked);
  return html`<main aria-busy=${busy}>
    <div class="bar">
      <h2 title=${state.name}>${state.name.replace(/\.json$/, "")}</h2>
      <span class="verdict ${state.verdict}">${state.verdict}</span>
      <span class="gap" />
      <button aria-pressed=${tool === "add"} disabled=${isFixed} onClick=${() => desk.take("add")}
        title="Draw a box round a missed thing (B)">Add a thing</button>
      <button aria-pressed=${tool === "ignore"} disabled=${isFixed} onClick=${() => desk.take("ignore")}
        title="Draw a region to ignore (I)">Ignore a region</button>
      <button disabled=${busy || !state.canUndo} onClick=${() => send("undo")} title="Ctrl Z">Undo</button>
      <button disabled=${busy || !state.canRedo} onClick=${() => send("redo")} title="Ctrl Shift Z">Redo</button>
      <button class=${isReviewed ? "" : "primary"} disabled=${busy} onClick=${() => send("accept", !isReviewed)}
        title="A">${isReviewed ? "Reopen" : "Accept"}</button>
    </div>
    <div class="views"><${Picture} desk=${desk} image=${player.image} /><${Scene} desk=${desk} /></div>
    <div class="bar">
      <button class="play" onClick=${player.toggle} title="Space">${player.playing ? "Pause" : "Play"}</button>
      <button onClick=${() => player.step(-1)} aria-label="A frame back" title="←">‹</button>
      <button onClick=${() => player.step(1)} aria-label="A frame on" title="→">›</button>
      <button disabled=${!state.findings.length} onClick=${nextDoubt} title="N">Next doubt</button>
      <span class="clock">frame <b id="frame">${frame}</b> of ${state.times.length} · ${state.times[frame]?.toFixed(2)} s</span>
      <p role="status" class=${message.isRefusal && status === message.text ? "warning" : ""}>${status}</p>
    </div>
    <${Timeline} desk=${desk} />
  </main>
  <${Inspector} desk=${desk} />`;
}
