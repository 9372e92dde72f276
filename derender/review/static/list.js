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

const PIECES = /[^/_\-. ]+[/_\-. ]*|[/_\-. ]+/g;
const ROOM = 44; // Letters of a name that its row shows whole.

/** Without case, accents or underscores. @param {string} text */
const plain = (text) => inWords(text).normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Those that have every word, in any order. @param {Row[]} rows @param {Filter} filter */
export function filtered(rows, { kind, words }) {
  const wanted = plain(words).split(/\s+/);
  const holds = (/** @type {string} */ text) => wanted.every((word) => text.includes(word));
  return rows.filter((row) => FILTERS[kind](row) && holds(plain(`${row.name} ${row.codes}`)));
}

/**
 * By id, each name. A long one loses the pieces that tell it from no other, as in a prefix tree.
 * @param {Row[]} rows
 */
function labelsOf(rows) {
  const names = rows.map((row) => [...(row.name.replace(/\.json$/, "").match(PIECES) ?? [])]);
  /** For each beginning, the pieces that follow it. @type {Map<string, Set<string>>} */
  const branches = new Map();
  for (const pieces of names) {
    for (const [n, piece] of [...pieces, ""].entries()) {
      const start = pieces.slice(0, n).join("");
      branches.set(start, (branches.get(start) ?? new Set()).add(piece));
    }
  }
  /** @param {string[]} pieces */
  function label(pieces) {
    if (pieces.join("").length <= ROOM || rows.length < 2) return pieces.join("");
    const differs = pieces.map((_, n) => branches.get(pieces.slice(0, n).join(""))?.size !== 1);
    // The word before a number is kept with it, as in trial_2.
    const isKept = (/** @type {number} */ n) =>
      differs[n] || (differs[n + 1] && /^\d/.test(pieces[n + 1]));
    return pieces
      .map((piece, n) => (isKept(n) ? piece : "…"))
      .join("")
      .replace(/…+/g, "…");
  }
  return new Map(rows.map((row, n) => [row.id, label(names[n])]));
}

/** @param {Event} event */
const blank = (event) =>
  /** @type {HTMLElement} */ (event.target).classList.toggle("missing", event.type === "error");

/**
 * @param {{all: Row[], rows: Row[], current: string, filter: Filter,
 *   setFilter: (filter: Filter) => void}} props
 */
export function List({ all, rows, current, filter, setFilter }) {
  useEffect(() => {
    document.querySelector(".list [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [current]);
  const labels = useMemo(() => labelsOf(all), [all]);
  const items = useMemo(
    () =>
      rows.map(
        (
          row,
        ) => html`<a key=${row.id} href="#${row.id}" aria-current=${row.id === current} title=${row.name}>
          <img src="api/states/${row.id}/thumbnail?${row.pictures}" loading="lazy" alt="" onError=${blank} onLoad=${blank} />
          <b>${labels
            .get(row.id)
            ?.match(PIECES)
            ?.map((piece) => html`${piece}<wbr />`)}</b>
          <small><span class="verdict ${row.verdict}">${row.verdict}</span> ${row.codes.map(inWords).join(", ")}</small>
        </a>`,
      ),
    [rows, current],
  );
  /** @param {Event} event */
  const search = (event) =>
    setFilter({ ...filter, words: /** @type {HTMLInputElement} */ (event.target).value });
  /** @param {KeyboardEvent} event */
  const clear = (event) => event.key === "Escape" && setFilter({ ...filter, words: "" });
  return html`<nav class="list" aria-label="Videos">
    <input type="search" placeholder="Filter by name or finding" aria-label="Filter" value=${filter.words}
      onInput=${search} onKeyDown=${clear} />
    <div class="filters">
      ${Object.entries(FILTERS).map(
        ([kind, holds]) => html`<button aria-pressed=${kind === filter.kind}
          onClick=${() => setFilter({ ...filter, kind })}><b>${all.filter(holds).length}</b>${kind}</button>`,
      )}
    </div>
    <div class="rows">${items}</div>
  </nav>`;
}
