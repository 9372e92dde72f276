/** Playing and stepping. A frame is shown only together with its own picture. */

import { useEffect, useMemo, useRef, useState } from "vendor/preact";
import { firstFrame } from "./things.js";

const AHEAD = 8;
const KEPT = 120;
const RETRY_MS = 700;

/** @param {State} state */
function loaderOf(state) {
  /** @type {Map<number, Promise<HTMLImageElement | null>>} */
  const kept = new Map();
  /** @param {number} frame */
  return (frame) => {
    let found = kept.get(frame);
    if (!found && state.hasVideo) {
      const image = new Image();
      image.src = `api/states/${state.id}/frames/${frame}?${state.pictures}`;
      found = image.decode().then(
        () => image,
        () => {
          kept.delete(frame);
          return null;
        },
      );
      kept.set(frame, found);
      if (kept.size > KEPT) kept.delete([...kept.keys()][0]);
    }
    return found ?? Promise.resolve(null);
  };
}

/** @param {State} state */
export function usePlayer(state) {
  const last = state.times.length - 1;
  const load = useMemo(() => loaderOf(state), [state.pictures, state.hasVideo]);
  const wanted = useRef(firstFrame(state));
  const [shown, setShown] = useState({
    frame: wanted.current,
    image: /** @type {HTMLImageElement | null | undefined} */ (undefined),
  });
  const [playing, setPlaying] = useState(false);

  /** @param {number} to */
  async function show(to) {
    const frame = Math.max(Math.min(to, last), 0);
    wanted.current = frame;
    const image = await load(frame);
    if (wanted.current === frame) setShown({ frame, image });
    for (let next = frame + 1; next <= Math.min(frame + AHEAD, last); next++) load(next);
  }

  useEffect(() => {
    show(wanted.current);
  }, [load]);

  useEffect(() => {
    const isLost = shown.image === null && state.hasVideo;
    const timer = isLost ? setTimeout(() => show(wanted.current), RETRY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);

  useEffect(() => {
    let stopped = !playing;
    async function play() {
      if (wanted.current === last) await show(firstFrame(state));
      let due = performance.now();
      while (!stopped && wanted.current < last) {
        const next = wanted.current + 1;
        const step = 1000 * (state.times[next] - state.times[next - 1]);
        due = Math.max(due + step, performance.now() - step);
        await new Promise((wake) => setTimeout(wake, due - performance.now()));
        if (!stopped) await show(next);
      }
      if (!stopped) setPlaying(false);
    }
    if (playing) play();
    return () => {
      stopped = true;
    };
  }, [playing]);

  /** @param {number} frame */
  function seek(frame) {
    setPlaying(false);
    show(frame);
  }
  return {
    ...shown,
    playing,
    seek,
    /** @param {number} frames */
    step: (frames) => seek(wanted.current + frames),
    toggle: () => setPlaying(!playing),
  };
}
