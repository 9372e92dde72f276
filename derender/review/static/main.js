/** The page: a study's list, beside the state that the address names. */

import { html, render, useEffect, useMemo, useRef, useState } from "vendor/preact";
import { ask, useStudy } from "./api.js";
import { KeyCard, useKeys } from "./keys.js";
import { filtered, List } from "./list.js";
import { Workbench } from "./workbench.js";

const FILES = {
  "table.csv": "Table of every frame",
  "events.tsv": "Events",
  "events.json": "Events' sidecar",
  "aoi.csv": "Areas of interest",
  "summary.csv": "Summary",
};

/** @param {{current: string, leftOut: string[]}} props */
function Downloads({ current, leftOut }) {
  /** @param {string} title @param {string} path */
  const links = (title, path) => html`<section aria-label=${title}><h3>${title}</h3>
    ${Object.entries(FILES).map(
      ([kind, words]) => html`<a href="api/${path}/download/${kind}" download>
      ${words} <small>${kind}</small></a>`,
    )}</section>`;
  return html`<button popovertarget="files">Download</button>
    <div id="files" popover="auto">
      ${links("The whole study", "study")}${current && links("This video", `states/${current}`)}
      ${leftOut.length > 0 && html`<p class="warning">The study's files leave out: ${leftOut.join("; ")}.</p>`}
    </div>`;
}

/**
 * The state of this row. It is fetched again when the row or `version` changes.
 * @param {Row | undefined} row
 * @param {string} version
 */
function useShown(row, version) {
  const [state, setState] = useState(/** @type {State | null} */ (null));
  const [failure, setFailure] = useState("");
  const answers = useRef(0); // The answer to a change is newer than what was asked for before it.
  useEffect(() => {
    let wanted = true;
    setFailure("");
    const asked = answers.current;
    if (row) {
      ask(`states/${row.id}`).then(
        (fresh) =>
          wanted && (asked === answers.current || fresh.id !== state?.id) && setState(fresh),
        (error) => wanted && setFailure(error.message),
      );
    }
    return () => {
      wanted = false;
    };
  }, [row?.id, row?.revision, row?.verdict, row?.pictures, version]);
  return {
    state: state?.id === row?.id ? state : null,
    /** @param {State} fresh The answer to a change, which may come after the user has moved on. */
    setState(fresh) {
      answers.current++;
      setState((old) => (old?.id === fresh.id ? fresh : old));
    },
    failure,
  };
}

/** Rows keep their places when they are corrected or accepted, until a new one comes. @param {Row[] | undefined} rows */
function useSteadyOrder(rows) {
  const places = useRef(/** @type {Map<string, number>} */ (new Map())).current;
  return useMemo(() => {
    if (rows?.some((row) => !places.has(row.id))) {
      for (const [place, row] of rows.entries()) places.set(row.id, place);
    }
    return [...(rows ?? [])].sort((a, b) => Number(places.get(a.id)) - Number(places.get(b.id)));
  }, [rows]);
}

function App() {
  const { study, trouble } = useStudy();
  const [current, setCurrent] = useState(location.hash.slice(1));
  const [filter, setFilter] = useState({ kind: "All", words: "" });
  const [dismissed, setDismissed] = useState(/** @type {string[]} */ ([]));
  const all = useSteadyOrder(study?.states);
  const rows = useMemo(() => filtered(all, filter), [study, filter]);
  const row = all.find((each) => each.id === current);
  const { state, setState, failure } = useShown(row, `${study?.hints} ${trouble}`);

  useEffect(() => addEventListener("hashchange", () => setCurrent(location.hash.slice(1))), []);
  useEffect(() => {
    if (!current && all.length) location.replace(`#${all[0].id}`);
  }, [all.length]);

  /** From the current row, even if it no longer passes the filter. @param {number} way */
  function go(way) {
    const shown = all.filter((each) => each.id === current || rows.includes(each));
    const next = shown[shown.findIndex((each) => each.id === current) + way];
    if (next) location.hash = next.id;
  }
  useKeys({ j: () => go(1), k: () => go(-1) });

  if (!study) return html`<p class="note">${trouble || "Reading the study…"}</p>`;
  const reviewed = all.filter((each) => each.verdict === "reviewed").length;
  const notices = [trouble, ...study.notices].filter((each) => each && !dismissed.includes(each));
  const progress = study.activity && study.share ? `${Math.round(100 * study.share)}%` : "";
  const waiting = study.waiting > 1 ? ` (${study.waiting - 1} waiting)` : "";
  return html`<header>
      <h1>derender <span>${study.name}</span></h1>
      <span class="muted">${reviewed} of ${all.length} reviewed</span>
      <span class="gap" />
      ${study.activity && html`<span class="activity muted">${study.activity}${waiting}</span><progress value=${study.share} />`}
      <${Downloads} current=${row?.id ?? ""} leftOut=${study.leftOut} /><${KeyCard} />
    </header>
    <${List} all=${all} rows=${rows} current=${current} filter=${filter} setFilter=${setFilter} />
    ${
      state
        ? html`<${Workbench} key=${state.id} state=${state} setState=${setState} progress=${progress} />`
        : html`<main><p class="note">${failure || (row ? "Opening…" : study.activity || "Choose a video.")}</p></main>`
    }
    ${
      notices.length > 0 &&
      html`<div class="notices" role="alert">
      <ul>${notices.map((each) => html`<li>${each}</li>`)}</ul>
      <button onClick=${() => setDismissed([...dismissed, ...notices])}>Dismiss</button></div>`
    }`;
}

render(html`<${App} />`, document.body);
