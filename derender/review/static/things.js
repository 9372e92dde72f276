/** Small questions about a state. */

/** @type {Record<Role, string>} */
export const ROLE_COLORS = {
  agent: "#ffb020",
  object: "#35c7ff",
  obstacle: "#9be36a",
  screen: "#d79bff",
};

/**
 * @param {Thing} thing
 * @param {number} frame
 * @returns {Pose | undefined}
 */
export const poseAt = (thing, frame) => thing.poses[thing.rows[frame]];

/** @param {Thing} thing */
export const paintOf = (thing) => `rgb(${thing.color.join(",")})`;

/** @param {string} code */
export const inWords = (code) => code.replaceAll("_", " ");

/**
 * Each stretch of consecutive frames, with the frame after its last.
 * @param {number[]} frames In order.
 */
export function runsOf(frames) {
  /** @type {[number, number][]} */
  const runs = [];
  for (const frame of frames) {
    const last = runs.at(-1);
    if (last?.[1] === frame) last[1]++;
    else runs.push([frame, frame + 1]);
  }
  return runs;
}

/** @param {Finding} finding */
export const worstFrame = (finding) => finding.worst_frame ?? finding.frames[0] ?? 0;

/**
 * The first frame that shows anything.
 * @param {State} state
 */
export function firstFrame(state) {
  const first = state.times.findIndex((_, n) => state.things.some((t) => poseAt(t, n)?.visible));
  return Math.max(first, 0);
}
