// The page's own types. Those of the service are in protocol.d.ts. Only tsc reads these files.

interface Shape extends Point {
  radius?: number;
  label?: string;
}

// What the inspector's own server adds; see bindings/tools/inspector/relay.h.

interface Sample {
  time: number;
  phase: string;
  intensity: number;
  players: number[];
  hostile: number;
  kinds: Record<string, number>;
}
interface Undoing {
  undone_after: number;
}
interface Notice {
  method: string;
  params: Record<string, any>;
}
interface Journal<Entry> {
  next: number;
  entries: Entry[];
}
interface Answer {
  result?: unknown;
  error?: { message: string };
}
interface Exchange {
  status: "connected" | "silent" | "gone";
  visit: number;
  match: number;
  answers: Answer[] | Answer | null;
  samples: Journal<Sample>;
  decisions: Journal<Decision | Undoing>;
  notices: Journal<Notice>;
  lost: Diff[];
}

/** What the details card is about. The `id` of anything but an agent or a player is its name. */
interface Subject {
  type: "agent" | "player" | "rule" | "queue" | "phase" | "spot";
  id: Id;
  /** A spot has its place, and the latest verdict on it. Its `id` is the kind that it is for. */
  spot?: Position & { kind?: string };
  verdict?: SpotVerdict;
}

/** A part of the page. Each beat, all of them ask, in one batch, and then all of them show. */
interface View {
  /** `thorough` is true a few times a second, and after a change: the time for costly queries. */
  ask?(thorough: boolean): Promise<unknown>;
  show(state: State): void;
}

/** The 10th, 25th, 50th, 75th and 90th percentiles. One that lies past the time ahead is absent. */
interface Band {
  low?: number;
  lower?: number;
  median?: number;
  upper?: number;
  high?: number;
}

/** A share of the futures, with its 95% confidence interval. */
interface Chance {
  chance: number;
  low: number;
  high: number;
}

/** From lab/forecast.c. It has only `done` and `futures` until they are equal. */
interface Forecast {
  done: number;
  futures: number;
  played: number;
  error?: string;
  time: number;
  seconds: number;
  players: number;
  /** In words: one skill, or a range and where it comes from. */
  skill: string;
  peak_phase: string;
  intensity: (Band & { after: number })[];
  mean_intensity: Band;
  next_peak: Band;
  deaths: Band;
  peak: Chance;
  wipe: Chance;
  ending: Chance;
}
