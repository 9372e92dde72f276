/** A lane for the findings, one for surprise, one for each thing, and one for each agent's goal. */

import { html, useEffect, useMemo, useState } from "vendor/preact";
import { ask } from "./api.js";
import { inWords, lookIn, paintOf, ROLE_COLORS, runsOf } from "./things.js";

const KEYS = {
  hidden: "hidden",
  move: "moves",
  air: "in the air",
  contact: "touches",
  appear: "appears or vanishes",
};

/** @param {State} state @param {string} kind @param {number[]} run @param {string} title */
function bar(state, kind, [start, stop], title) {
  const share = (/** @type {number} */ frames) => `${(100 * frames) / state.times.length}%`;
  const when = stop - start > 1 ? `frames ${start} to ${stop - 1}` : `frame ${start}`;
  const style = { left: share(start), width: share(stop - start) };
  return html`<i class=${kind} style=${style} title="${title}, ${when}" />`;
}

/** @param {State} state @param {Thing} thing */
function barsOf(state, thing) {
  const where = (/** @type {boolean} */ visible) =>
    runsOf(
      thing.rows.flatMap((row, frame) => (thing.poses[row]?.visible === visible ? [frame] : [])),
    );
  const events = state.events.filter(
    (event) => event.type !== "hidden" && [event.entity, event.other].includes(thing.id),
  );
  return [
    ...where(true).map((run) => bar(state, "shown", run, "in view")),
    ...where(false).map((run) => bar(state, "hidden", run, "hidden")),
    ...events.map(({ type, entity, other, start, stop }) => {
      const title = other ? `${entity} touches ${other}` : type;
      return bar(state, type, [start, Math.max(stop, start + 1)], title);
    }),
  ];
}

/**
 * What a model says of a state; null until it has answered, and only a `note` if it fails.
 * @param {State} state @param {string} question
 */
function useAnswer(state, question) {
  const [found, setFound] = useState(/** @type {any} */ (null));
  useEffect(() => {
    let wanted = true;
    setFound(null);
    ask(`states/${state.id}/${question}`)
      .catch((error) => ({ note: error.message }))
      .then((answer) => wanted && setFound(answer));
    return () => {
      wanted = false;
    };
  }, [state.id, state.revision]);
  return found;
}

/**
 * The goals' probabilities, stacked, each in its goal's colour.
 * @param {Record<string, number[]>} goals @param {(id: string) => string} paint
 */
function goalBands(goals, paint) {
  let below = Object.values(goals)[0].map(() => 0);
  const edge = (/** @type {number[]} */ heights) =>
    heights.flatMap((height, frame) => [`${frame},${-height}`, `${frame + 1},${-height}`]);
  const bands = Object.entries(goals).map(([id, shares]) => {
    const above = below.map((height, frame) => height + shares[frame]);
    const points = [...edge(above), ...edge(below).reverse()].join(" ");
    below = above;
    return html`<polygon points=${points} style=${{ fill: paint(id) }}><title>${id}</title></polygon>`;
  });
  return html`<svg viewBox="0 -1 ${below.length} 1" preserveAspectRatio="none">${bands}</svg>`;
}

/** @param {{state: State}} props */
function SurpriseCurve({ state }) {
  /** @type {Surprise | null} */
  const found = useAnswer(state, "surprise");
  if (!found?.timeline) return html`<small>${found?.note}</small>`;
  const points = found.timeline.map((value, frame) => `${frame},${-value} ${frame + 1},${-value}`);
  const top = found.timeline.reduce((a, b) => Math.max(a, b), found.scale);
  const count = found.timeline.length;
  return html`<svg viewBox="0 ${-top} ${count} ${top}" preserveAspectRatio="none">
      <polygon points="0,0 ${points.join(" ")} ${count},0" />
    </svg><small>${found.note}</small>`;
}

/** @param {{desk: Desk}} props */
export function Timeline({ desk }) {
  const { state, frame, scene, selected } = desk;
  const looks = useMemo(() => state.things.map((thing) => lookIn(thing, scene)), [scene]);
  const bars = useMemo(() => state.things.map((thing) => barsOf(state, thing)), [state]);
  const doubts = useMemo(
    () =>
      state.findings.flatMap((f) =>
        runsOf(f.frames).map((run) => bar(state, "doubt", run, inWords(f.code))),
      ),
    [state],
  );
  /** @type {Record<string, Record<string, number[]>> | undefined} */
  const goals = useAnswer(state, "goals")?.agents;
  const bands = useMemo(() => {
    const paints = new Map(state.things.map((thing, row) => [thing.id, paintOf(looks[row])]));
    const paint = (/** @type {string} */ id) => paints.get(id) ?? "gray";
    return new Map(Object.entries(goals ?? {}).map(([id, own]) => [id, goalBands(own, paint)]));
  }, [goals, looks]);
  useEffect(() => {
    document.querySelector(".lane.chosen")?.scrollIntoView({ block: "nearest" });
  }, [selected]);

  /** @param {PointerEvent} event */
  function scrub(event) {
    const track = /** @type {HTMLElement} */ (event.currentTarget);
    if (event.type === "pointerdown") track.setPointerCapture(event.pointerId);
    else if (!track.hasPointerCapture(event.pointerId)) return;
    const { left, width } = track.getBoundingClientRect();
    desk.seek(Math.floor(((event.clientX - left) / width) * state.times.length));
  }
  const now = { left: `${(100 * (frame + 0.5)) / state.times.length}%` };
  /** @param {unknown} content */
  const track = (content) => html`<div class="track" onPointerDown=${scrub} onPointerMove=${scrub}>
    ${content}<b style=${now} /></div>`;

  return html`<section class="timeline" aria-label="Timeline">
    <div class="lanes">
      <div class="lane findings"><span>Findings</span>${track(doubts)}</div>
      <div class="lane surprise"><span title="Of the physics model">Surprise</span>
        ${track(html`<${SurpriseCurve} state=${state} />`)}</div>
      ${state.things.map(
        (
          thing,
          row,
        ) => html`<div key=${thing.id} class="lane ${thing.id === selected ? "chosen" : ""}"
            style=${{ "--role": ROLE_COLORS[looks[row].role] }}>
          <button onClick=${() => desk.pick(thing.id)} title="${thing.id}: ${looks[row].role}">
            <i class="swatch" style=${{ background: paintOf(looks[row]) }} />${thing.id}</button>
          ${track(bars[row])}
        </div>${
          bands.has(thing.id) &&
          html`<div class="lane goal"><span title="The probability of each goal of ${thing.id}">
            its goal</span>${track(bands.get(thing.id))}</div>`
        }`,
      )}
    </div>
    <p class="key">
      ${Object.entries(KEYS).map(([kind, words]) => html`<span><span class="track"><i class=${kind} /></span>${words}</span>`)}
    </p>
  </section>`;
}
