/** The keyboard, and the card that lists it. */

import { html, useLayoutEffect } from "vendor/preact";

const CARD = [
  ["Space", "Play or pause"],
  ["← →", "A frame back or on; with Shift, ten"],
  ["Home, End", "The first or the last frame"],
  ["N", "The next doubt"],
  ["↑ ↓", "The thing above or below"],
  ["J, K", "The next or the previous video"],
  ["B, I", "Draw a box round a missed thing, or a region to ignore"],
  ["E", "Draw a further box round the chosen thing, in this frame"],
  ["R", "Rename"],
  ["1 to 4", "It is an agent, an object, an obstacle or a screen"],
  ["M, X", "Merge with, or swap with, the thing that you click next"],
  ["S", "Split from this frame on"],
  ["Delete", "Remove"],
  ["Ctrl Z", "Undo; with Shift, redo"],
  ["A", "Accept, or take that back"],
  ["Escape", "Put the tool down"],
];

// A button that is clicked does not keep the focus, so Space then still plays.
addEventListener("click", ({ detail, target }) => {
  if (detail) /** @type {HTMLElement} */ (target).closest("button")?.blur();
});

/**
 * Keys are in lower case, such as "n", "shift+arrowleft" and "ctrl+z". Command counts as Ctrl.
 * @param {Record<string, () => unknown>} actions
 */
export function useKeys(actions) {
  useLayoutEffect(() => {
    /** @param {KeyboardEvent} event */
    function press(event) {
      const target = /** @type {HTMLElement} */ (event.target);
      if (target.matches("input, select")) return event.key === "Escape" && target.blur();
      if (event.key === " " && target.matches("button")) return;
      const shift = event.shiftKey && /^[a-z]+$/i.test(event.key) ? "shift+" : "";
      const action =
        actions[(event.ctrlKey || event.metaKey ? "ctrl+" : "") + shift + event.key.toLowerCase()];
      if (!action || event.altKey) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}

export function KeyCard() {
  return html`<button popovertarget="keys">Keys</button>
    <div id="keys" popover="auto"><dl>${CARD.map(([key, job]) => html`<dt>${key}</dt><dd>${job}</dd>`)}</dl></div>`;
}
