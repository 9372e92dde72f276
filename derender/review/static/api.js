/** Talking to the server. */

import { useEffect, useState } from "vendor/preact";

const POLL_MS = 700;
const GONE = "The server does not answer. If it has stopped, run derender review again.";

/** No answer came, so what was asked for may or may not have been done. */
export class NoAnswer extends Error {}

/**
 * GET, or with a body POST. A refusal is thrown with the server's reason.
 * @param {string} path
 * @param {unknown} [body]
 */
export async function ask(path, body) {
  const headers = { "Content-Type": "application/json" };
  const options = body === undefined ? {} : { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new NoAnswer(GONE);
  });
  if (response.ok) return response.json();
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const reason = isJson ? (await response.json()).detail : await response.text();
  throw new Error(typeof reason === "string" ? reason : "The server did not understand that.");
}

/** The study as it is now, and why it cannot be had, if it cannot. */
export function useStudy() {
  const [study, setStudy] = useState(/** @type {Study | null} */ (null));
  const [trouble, setTrouble] = useState("");
  useEffect(() => {
    let last = "";
    async function poll() {
      try {
        const fresh = await ask("study");
        if (JSON.stringify(fresh) !== last) setStudy(fresh);
        last = JSON.stringify(fresh);
        setTrouble("");
      } catch (error) {
        setTrouble(/** @type {Error} */ (error).message);
      }
      setTimeout(poll, document.hidden ? 5 * POLL_MS : POLL_MS);
    }
    poll();
  }, []);
  return { study, trouble };
}
