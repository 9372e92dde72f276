/** The panel in which the chosen thing is corrected; and the video's findings and hints. */

import { html, useRef } from "vendor/preact";
import { inWords, lookIn, paintOf, poseAt, ROLE_COLORS, worstFrame } from "./things.js";

const WORLDS = {
  generic: "3D: any scene with a floor",
  agent: "3D: one of AGENT's",
  above: "Flat, seen from above",
  side: "Flat, seen from the side",
};
const LENGTHS = /** @type {const} */ (["width", "height", "depth"]);

/** @param {Event} event */
const typed = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/** @param {string[]} words */
const named = (words) => Object.fromEntries(words.map((word) => [word, word]));

/**
 * @param {{label: string, value: string, options: Record<string, string>,
 *   set: (value: string | null) => void}} props
 */
function Choice({ label, value, options, set }) {
  return html`<label>${label}
    <select aria-label=${label} value=${value} onChange=${(/** @type {Event} */ e) => set(typed(e) || null)}>
      ${Object.entries(options).map(([key, words]) => html`<option value=${key}>${words}</option>`)}
    </select>
  </label>`;
}

/** @param {{desk: Desk, thing: Thing}} props */
function ThingForm({ desk, thing }) {
  const { state, frame, scene } = desk;
  const pose = poseAt(thing, frame) ?? lookIn(thing, scene);
  const rowOf = (/** @type {number | undefined} */ own) =>
    (own ?? state.start + scene.start) - state.start;
  const own = state.hints
    .flatMap((hint) => (hint.entity === thing.id ? (hint.data.things ?? []) : []))
    .filter((hint) => scene.start <= rowOf(hint.frame) && rowOf(hint.frame) < scene.stop);
  const moves = new Set(thing.rows.slice(scene.start, scene.stop)).size > 1;
  const isNow = (/** @type {ThingHint} */ hint) =>
    !moves || (rowOf(hint.frame) <= frame && frame <= rowOf(hint.until ?? hint.frame));
  const support = own.filter((hint) => hint.support && isNow(hint)).at(-1)?.support;
  const told = /** @type {ThingHint} */ (Object.assign({}, ...own, { support }));
  const last = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [x, height, z] = pose.size;
  const fitted = { width: Math.max(x, z), height, depth: Math.min(x, z) };
  const others = state.things.filter((other) => other !== thing).map((other) => other.id);
  const set = (/** @type {object} */ values) =>
    desk.edit({ action: "set", entity: thing.id, values });

  const until = () => last.current?.value && { until: Number(last.current.value) };

  /** @param {"role" | "shape" | "support"} key @param {string} found @param {string[]} options */
  const choice = (
    key,
    found,
    options,
  ) => html`<${Choice} label=${key[0].toUpperCase() + key.slice(1)}
    value=${told[key] ?? ""} options=${{ "": told[key] ? "as found" : `${found} (as found)`, ...named(options) }}
    set=${(/** @type {string | null} */ value) => set({ [key]: value, ...(key === "support" && until()) })} />`;

  /** @param {SubmitEvent} event */
  function resize(event) {
    event.preventDefault();
    const given = [...new FormData(/** @type {HTMLFormElement} */ (event.target))].filter(
      ([, v]) => v,
    );
    set({ size: given.length ? Object.fromEntries(given) : null });
  }
  return html`<h2><i class="swatch" style=${{ background: paintOf(pose) }} /><span>${thing.id}</span></h2>
    <label>Name <input id="name" defaultValue=${thing.id} maxlength="80" autocomplete="off"
      onChange=${(/** @type {Event} */ e) => typed(e).trim() && set({ name: typed(e).trim() })} /></label>
    ${choice("role", pose.role, Object.keys(ROLE_COLORS))}
    ${choice("shape", pose.shape, state.shapes)}
    ${choice("support", pose.support ?? "unknown", ["floor", "air", ...others])}
    ${
      moves &&
      html`<label title="For a range of frames, type its last one here, and then choose the support">Until
      <input ref=${last} type="number" min=${frame} max=${scene.stop - 1} aria-label="Until frame"
        placeholder="last frame of that support" /></label>`
    }
    <${Choice} label="Motion" value=${String(told.still ?? "")}
      options=${{ "": "as found", true: "stays still", false: "moves" }}
      set=${(/** @type {string | null} */ still) => set({ still })} />
    <form onSubmit=${resize} title="Width, height and depth in metres. Give any of them.">
      <span>Size</span>
      ${LENGTHS.map(
        (key) => html`<input name=${key} aria-label=${key} inputmode="decimal" autocomplete="off"
        defaultValue=${told.size?.[key] ?? ""} placeholder=${fitted[key].toFixed(2)} />`,
      )}
      <button>Set</button>
    </form>
    <div class="buttons">
      <button onClick=${() => desk.take("merge")} title="Merge this thing with another (M)">Merge…</button>
      <button onClick=${() => desk.take("swap")} title="Swap identities with another thing from this frame on (X)">Swap…</button>
      <button onClick=${() => desk.edit({ action: "split", entity: thing.id })}
        title="Treat this as a different thing from this frame on (S)">Split</button>
      <button onClick=${() => desk.take("extend")}
        title="Draw a box round this thing in a frame where tracking lost it (E)">Box…</button>
      <button class="danger" onClick=${() => desk.edit({ action: "remove", entity: thing.id })}
        title="It is no thing (Delete)">Remove</button>
    </div>`;
}

/** @param {{desk: Desk}} props */
function Hints({ desk }) {
  const { hints, alike } = desk.state;
  /** @param {Hint} hint */
  const share = (hint) =>
    confirm(`Give this hint to the ${alike} other videos that share this camera?`) &&
    desk.send("share", hint.data);
  return html`<ul class="hints">
    ${hints.map(
      (hint) => html`<li><span>${hint.words}</span>
        ${
          alike > 0 &&
          html`<button onClick=${() => share(hint)}
          title="Apply to the ${alike} other videos that share this camera">To all</button>`
        }
        <button aria-label="Take back this hint" title="Take back this hint"
          onClick=${() => desk.edit({ action: "forget", values: hint.data })}>×</button></li>`,
    )}
  </ul>`;
}

/** @param {{desk: Desk}} props */
export function Inspector({ desk }) {
  const { state } = desk;
  const thing = state.things.find((each) => each.id === desk.selected);
  const world = state.hints.find((hint) => hint.data.world)?.data.world ?? "";
  /** @param {Finding} finding */
  function visit(finding) {
    desk.seek(worstFrame(finding));
    desk.pick(finding.entity);
  }
  return html`<aside class="inspector">
    ${state.locked && html`<p class="warning">${state.locked}</p>`}
    <fieldset disabled=${desk.busy || Boolean(state.locked)}>
      ${
        thing
          ? html`<${ThingForm} key="${thing.id} ${state.revision} ${desk.busy}" desk=${desk} thing=${thing} />`
          : html`<p class="muted">Click a thing in the video, in the 3D view or on the timeline, to correct it.</p>`
      }
    </fieldset>
    <h3>Findings</h3>
    ${!state.findings.length && html`<p class="muted">None. Play it through before you accept it.</p>`}
    ${state.findings.map(
      (finding) => html`<button class="finding" onClick=${() => visit(finding)}>
        <b>${inWords(finding.code)}</b> ${finding.message}</button>`,
    )}
    <fieldset disabled=${desk.busy || Boolean(state.locked)}>
      <h3>Hints <button onClick=${() => desk.edit({ action: "refit" })}
        title="Fit it again, after you have edited hints.yaml by hand">Refit</button></h3>
      <${Hints} desk=${desk} />
      <${Choice} label="World" value=${world} options=${{ "": world ? "as found" : `${state.world ?? "unknown"} (as found)`, ...WORLDS }}
        set=${(/** @type {string | null} */ value) => desk.edit({ action: "world", values: { world: value } })} />
    </fieldset>
    ${state.warnings.map((warning) => html`<p class="muted">Note: ${warning}.</p>`)}
  </aside>`;
}
