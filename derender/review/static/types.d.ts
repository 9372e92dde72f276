// What the server sends, as derender/review/views.py makes it.

type Rectangle = [left: number, top: number, right: number, bottom: number];
type Triple = [number, number, number];
type Role = "agent" | "object" | "obstacle" | "screen";

interface Row {
  id: string;
  name: string;
  verdict: "check" | "unchecked" | "good" | "reviewed";
  codes: string[];
  revision: string;
  /** It changes with the video, and goes into the addresses of its pictures. */
  pictures: string;
}

interface Study {
  name: string;
  states: Row[];
  activity: string;
  share: number;
  waiting: number;
  notices: string[];
  /** It changes when a file of hints does. */
  hints: string;
  /** What a download of the study would lack. */
  leftOut: string[];
}

interface Pose {
  center: Triple;
  size: Triple;
  rotation: [number, number, number, number];
  visible: boolean;
  box2d: Rectangle | null;
  support: string | null;
  outline: number[][][] | null;
  corners: number[][] | null;
  role: Role;
  shape: string;
  color: Triple;
}

interface Thing {
  id: string;
  poses: Pose[];
  /** For each frame, its pose, or -1 where it is absent. */
  rows: number[];
}

interface Finding {
  code: string;
  message: string;
  frames: number[];
  worst_frame: number | null;
  box2d: Rectangle | null;
  entity: string | null;
}

interface Happening {
  type: string;
  entity: string;
  other: string | null;
  start: number;
  stop: number;
}

interface ThingHint {
  box?: Rectangle;
  frame?: number;
  name?: string;
  role?: Role;
  shape?: string;
  size?: { width?: number; height?: number; depth?: number };
  support?: string;
  until?: number;
  still?: boolean;
  remove?: boolean;
}

interface Hint {
  data: { things?: ThingHint[]; ignore?: Rectangle[]; world?: string };
  words: string;
  entity?: string | null;
}

/** A scene, and the way in which its camera looks. */
interface Span {
  start: number;
  stop: number;
  forward: Triple;
}

interface State extends Row {
  size: [number, number];
  start: number;
  times: number[];
  world: string | null;
  scenes: Span[];
  things: Thing[];
  findings: Finding[];
  events: Happening[];
  warnings: string[];
  hasVideo: boolean;
  alike: number;
  shapes: string[];
  hints: Hint[];
  locked: string | null;
  canUndo: boolean;
  canRedo: boolean;
  remarks: string[];
  /** The thing that the last change was about. */
  subject: string | null;
}

interface Surprise {
  timeline: number[] | null;
  /** The least that the lane has room for. */
  scale: number;
  note: string;
}

// The page's own.

interface Filter {
  kind: string;
  words: string;
}

interface Edit {
  action: string;
  entity?: string;
  other?: string;
  values?: object;
}

/** What the next drag or click means. */
type Tool = "select" | "add" | "extend" | "ignore" | "merge" | "swap";

/** What each part of the page is given. */
interface Desk {
  state: State;
  frame: number;
  scene: Span;
  selected: string | null;
  tool: Tool;
  busy: boolean;
  seek(frame: number): void;
  pick(id: string | null): void;
  take(tool: Tool): void;
  edit(edit: Edit): void;
  send(verb: string, body?: unknown): void;
}
