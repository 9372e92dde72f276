/** The study's videos, the worst first. */

import { html, useEffect, useMemo } from "vendor/preact";
import { inWords } from "./things.js";

/** @type {Record<string, (row: Row) => boolean>} */
const FILTERS = {
  All: () => true,
  "To check": (row) => row.verdict === "check",
  Good: (row) => row.verdict === "good",
  Reviewed: (row) => row.verdict === "reviewed",
};

/** @param {Row[]} rows @param {{kind: string, words: string}} filter */
export function filtered(rows, { kind, words }) {
  const holds = (/** @type {Row} */ row) =>
    inWords(`${row.name} ${row.codes}`).toLowerCase().includes(inWords(words).toLowerCase().trim());
  return rows.filter((row) => FILTERS[kind](row) && holds(row));
}

/** @param {Event} event */
const blank = (event) => /** @type {HTMLElement} */ (event.target).classList.add("missing");

/**
 * @param {{all: Row[], rows: Row[], current: string, filter: {kind: string, words: string},
 *   setFilter: (filter: {kind: string, words: string}) => void}} props
 */
export function List({ all, rows, current, filter, setFilter }) {
  useEffect(() => {
    document.querySelector(".list [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [current]);
  const items = useMemo(
    () =>
      rows.map(
        (
          row,
        ) => html`<a key=${row.id} href="#${row.id}" aria-current=${row.id === current} title=${row.name}>
          <img src="api/states/${row.id}/thumbnail" loading="lazy" alt="" onError=${blank} />
          <b>${row.name.replace(/\.json$/, "")}</b>
          <small><span class="verdict ${row.verdict}">${row.verdict}</span> ${row.codes.map(inWords).join(", ")}</small>
        </a>`,
      ),
    [rows, current],
  );
  /** @param {Event} event */
  const search = (event) =>
    setFilter({ ...filter, words: /** @type {HTMLInputElement} */ (event.target).value });
  return html`<nav class="list" aria-label="Videos">
    <input type="search" placeholder="Filter by name or finding" aria-label="Filter" onInput=${search} />
    <div class="filters">
      ${Object.entries(FILTERS).map(
        ([kind, holds]) => html`<button aria-pressed=${kind === filter.kind}
          onClick=${() => setFilter({ ...filter, kind })}><b>${all.filter(holds).length}</b>${kind}</button>`,
      )}
    </div>
    <div class="rows">${items}</div>
  </nav>`;
}
