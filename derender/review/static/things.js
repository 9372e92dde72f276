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

/** The scene that has this frame, or else the last before it. @param {State} state @param {number} frame */
export const sceneAt = (state, frame) =>
  state.scenes.filter((scene) => scene.start <= frame).at(-1) ?? state.scenes[0];

/**
 * A pose with its role, shape and colour in a scene, since an id may be another thing's in the next.
 * @param {Thing} thing
 * @param {Span} scene
 */
export const lookIn = (thing, scene) =>
  thing.poses[thing.rows.slice(scene.start, scene.stop).find((row) => row >= 0) ?? 0];

/** @param {Pose} pose */
export const paintOf = (pose) => `rgb(${pose.color.join(",")})`;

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

/** Each marked stretch, with the frame to show of it, in order of time. @param {Finding[]} findings */
export function doubtsOf(findings) {
  const stops = findings.flatMap((finding) => {
    const [worst, runs] = [worstFrame(finding), runsOf(finding.frames)];
    return (runs.length ? runs : [[worst, worst + 1]]).map(([start, stop]) => {
      const frame = start <= worst && worst < stop ? worst : start;
      return { finding, frame, start, stop };
    });
  });
  return stops.sort((a, b) => a.frame - b.frame);
}

/**
 * The first frame that shows anything.
 * @param {State} state
 */
export function firstFrame(state) {
  const first = state.times.findIndex((_, n) => state.things.some((t) => poseAt(t, n)?.visible));
  return Math.max(first, 0);
}
