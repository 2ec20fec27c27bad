// The service's protocol; see docs/reference/protocol.md and docs/reference/queries.md.
// Written by bindings/api/generate. Do not edit.

type Data = null | boolean | number | string | Data[] | { [key: string]: Data };

type FactChanges = Record<string, FactChange>;
/** `null` goes back to the default. */
type FactChange = boolean | number | string | null;
interface CellInput {
  x: number;
  y: number;
  floor?: number;
  blocked?: boolean;
  opaque?: boolean;
  no_spawn?: boolean;
  water?: boolean;
  no_floor?: boolean;
}
/** Replaces a tile of a mesh with a baked level in base64, or removes it. */
interface TileInput {
  name: string;
  contents?: string;
}
/** The same for a named area. */
interface ShapeInput {
  name: string;
  contents?: string;
}
interface AreaInput {
  name: string;
  open: boolean;
}
interface LinkInput {
  name: string;
  open: boolean;
}
/** A new player needs `x` and `y`. A `view` of `null` is all around. */
interface PlayerInput {
  id: Id;
  x?: number;
  y?: number;
  z?: number;
  facing?: number;
  alive?: boolean;
  facts?: FactChanges;
  view?: PlayerView | null;
}
interface PlayerView {
  cone?: number;
  width?: number;
  height?: number;
  offset_x?: number;
  offset_y?: number;
  pitch?: number;
  vertical_cone?: number;
}
/** It needs `x` and `y`, unless it has only `facts`. */
interface AgentInput {
  id: number;
  x?: number;
  y?: number;
  z?: number;
  facts?: FactChanges;
}
interface EventInput {
  name: string;
  player?: number;
  agent?: number;
  amount?: number;
  x?: number;
  y?: number;
  z?: number;
}
interface KillInput {
  id: number;
  by?: number;
}
/** Answers a check. `correct` needs a position. */
interface AnswerInput {
  check: number;
  verdict: "accept" | "refuse" | "refuse_around" | "correct";
  x?: number;
  y?: number;
  z?: number;
  radius?: number;
}
type Command =
  SpawnCommand | DespawnCommand | PhaseCommand | SignalCommand | OrderCommand | CheckCommand;
interface SpawnCommand {
  type: "spawn";
  id: number;
  slot: number;
  kind: string;
  x: number;
  y: number;
  z: number;
  queue?: string;
  rule?: string;
  tag?: string;
  variant?: string;
  facing: number;
  data?: Data;
}
interface DespawnCommand {
  type: "despawn";
  id: number;
  reason: string;
}
/** `from` is `null` for the first. */
interface PhaseCommand {
  type: "phase";
  from: string | null;
  to: string;
  reason: string;
}
interface SignalCommand {
  type: "signal";
  name: string;
  data: Data;
}
interface OrderCommand {
  type: "order";
  id: number;
  name: string;
  data: Data;
}
/** `check` is the id to answer with. */
interface CheckCommand {
  type: "check";
  check: number;
  purpose: "spawn" | "despawn";
  kind: string;
  x: number;
  y: number;
  z: number;
  radius: number;
  height: number;
  size: number;
  forced: boolean;
  player: Id;
  agent?: number;
  reason?: string;
}
interface Level {
  cell_size: number;
  origin_x: number;
  origin_y: number;
  width: number;
  height: number;
  floors: number;
  origin_z: number;
  floor_height: number;
  hash: string;
  cells: Cells;
  markers: Marker[];
  zones: Zone[];
  links: LevelLink[];
}
/** With `cells_only`. */
interface LevelCells {
  cell_size: number;
  origin_x: number;
  origin_y: number;
  width: number;
  height: number;
  floors: number;
  origin_z: number;
  floor_height: number;
  hash: string;
  cells: Cells;
}
/**
 * The part asked for, cut to the level; by default all of floor 0. `flags` is base64, one
 * byte a cell, row by row, with this match's changes: 1 blocked, 2 opaque, 4 no spawn, 8
 * door.
 */
interface Cells {
  x: number;
  y: number;
  floor: number;
  width: number;
  height: number;
  flags: string;
}
/** The match's spots as they are now. `cells_only` leaves out the lists. */
interface SpotLevel {
  space: "spots";
  spacing: number;
  hash: string;
  spots?: Spot[];
  markers?: Marker[];
  zones?: Zone[];
  links?: LevelLink[];
}
interface MeshLevel {
  space: "mesh";
  spacing: number;
  hash: string;
  polygons: number;
  triangles: number;
  bounds: number[][];
  highest_ground: number;
  markers: Marker[];
  zones: Zone[];
  links: LevelLink[];
}
/**
 * With `part`: `count` of them from `first`, at most 65,536. `corners` is base64 of nine
 * little-endian floats for each triangle, measured from the low corner of `bounds`. Polygons
 * come cut into triangles, with a byte of `flags` for each, in which 16 is water and 128 an
 * island. With `cells_only` it has neither.
 */
interface MeshPart {
  space: "mesh";
  spacing: number;
  hash: string;
  corners?: string;
  flags?: string;
}
interface Marker {
  tag: string;
  name: string;
  x: number;
  y: number;
  z: number;
  properties?: Record<string, Data>;
}
interface Zone {
  tag: string;
  name: string;
  floor: number;
  points: number[][];
  properties?: Record<string, Data>;
}
interface LevelLink {
  from: number[];
  to: number[];
  length: number;
  name?: string;
  users?: "players" | "agents";
  one_way?: boolean;
  closed?: boolean;
}
interface Spot {
  id: Id;
  x: number;
  y: number;
  z?: number;
  clearance?: number;
  headroom?: number;
  flow?: number;
  tags?: string;
  water?: boolean;
  neighbours?: Id[];
}
/** `null` is no way. */
type Walk = number | null;
interface Served {
  match: number;
  attached: boolean;
  rules?: string;
  level?: string;
}
/** `{}`. */
type Nothing = Record<string, never>;
interface Stop {
  time: number;
  stopped: boolean;
}
/**
 * Bots have `pinned`, the held facts, and their own problems. A recording has `start`, `end`
 * and `ended`, and any damage or difference met so far.
 */
interface LocalSession {
  errors: Problem[];
  warnings: Problem[];
  pinned?: Pin[];
  start?: number;
  end?: number;
  ended?: boolean;
}
interface Pin {
  player?: Id;
  name: string;
}
interface Moment {
  match: number;
  time: number;
}
/**
 * `facts` are the world's, and `phases` are in order. `stopped_at` names the breakpoint that
 * paused it.
 */
interface State {
  time: number;
  phase?: string;
  phase_time: number;
  intensity: number;
  flow: number;
  held: boolean;
  paused: boolean;
  speed: number;
  breakpoints: string[];
  stopped_at?: string;
  diverged?: Divergence;
  seed: string;
  facts: Facts;
  players: Player[];
  agents: Agent[];
  queues: Queue[];
  requests: SpawnRequest[];
  rules: Rule[];
  params: Param[];
  phases: string[];
  errors: Problem[];
  warnings: Problem[];
  notices?: NoticeCount[];
}
/** In a replay that has differed from its recording. */
interface Divergence {
  step: number;
  time: number;
  resimulated: boolean;
  message: string;
}
interface Player {
  id: Id;
  x: number;
  y: number;
  z: number;
  facing: number;
  alive: boolean;
  intensity: number;
  flow: number;
  idle: number;
  facts: Facts;
}
interface Agent {
  id: Id;
  slot: number;
  kind: string;
  hostile: boolean;
  x: number;
  y: number;
  z: number;
  age: number;
  queue?: string;
  rule?: string;
  tag?: string;
  variant?: string;
}
/** `starved` is the seconds in all that it waited for a cell. */
interface Queue {
  name: string;
  alive: number;
  cap?: number;
  spawned: number;
  starved: number;
  code: string;
  reason: string;
}
/** Spawns asked for by hand and still waiting. */
interface SpawnRequest {
  kind: string;
  count: number;
  rule?: string;
  code: string;
  reason: string;
}
interface Rule {
  name: string;
  type: "intensity" | "behaviour" | "module";
  enabled: boolean;
  fired: number;
  failures: number;
  output?: number;
  file: string;
  line: number;
  code: string;
  reason: string;
}
interface Param {
  name: string;
  value: Data;
  default: Data;
  min?: number;
  max?: number;
  step?: number;
  help?: string;
  changed: boolean;
  file: string;
  line: number;
}
interface Problem {
  file: string;
  line: number;
  message: string;
  rule?: string;
  traceback?: string;
}
interface NoticeCount {
  kind: string;
  count: number;
  message: string;
}
/** `events` are the names that rules are triggered by. */
interface Settings {
  step: number;
  units_per_metre: number;
  area: AreaSettings;
  phases: Declared[];
  kinds: Kind[];
  facts: DefaultFacts;
  events: string[];
  level?: Declaration;
  sim?: Declaration;
  targets?: Declaration;
}
/** In JSON, no limit is `null`. */
interface AreaSettings {
  min: number;
  radius: number;
  sight: number | null;
  walk: number;
  despawn: number | null;
  unseen_for: number;
  lookahead: number;
  turn_margin: number;
  grace?: number;
}
interface Declared {
  name: string;
  file: string;
  line: number;
}
interface Kind {
  name: string;
  file: string;
  line: number;
  hostile: boolean;
  paced: boolean;
  keep: boolean;
  size: number;
  cost: number;
  limit?: number;
}
interface DefaultFacts {
  player: Facts;
  world: Facts;
  agent: Facts;
}
/**
 * The table given to `director.level`, `director.sim` or `director.targets`, for the tool
 * that reads it.
 */
interface Declaration {
  file: string;
  line: number;
  data: Data;
}
interface Why {
  text: string;
  reasons: Reason[];
}
interface Reason {
  subject: string;
  code: string;
  text: string;
}
interface AgendaItem {
  name: string;
  type: string;
  ready: boolean;
  text: string;
}
/** From cell `x`, `y`, one character a cell. `legend` says what each character means. */
interface Area {
  x: number;
  y: number;
  floor: number;
  width: number;
  height: number;
  cell_size: number;
  origin_x: number;
  origin_y: number;
  rows: string[];
  legend: Record<string, string>;
}
/** `points` is x, y, z of each in turn, 16,384 in all at most. */
interface SpotGroup {
  symbol: string;
  verdict: string;
  points: number[];
}
/**
 * `seen_by` is the players who see it. `reasons` are sentences that say why, such as what
 * blocks its way.
 */
interface SpotVerdict {
  x: number;
  y: number;
  z: number;
  verdict: string;
  seen_by: Id[];
  reasons: string[];
}
interface Decision {
  serial: number;
  time: number;
  code: string;
  subject?: string;
  agent?: Id;
  text: string;
}
interface RuleTotal {
  name: string;
  fired: number;
  just_fired?: boolean;
}
/** A measure that the rules have given a value with `director.measure`. */
interface MeasureTotal {
  name: string;
  value: number;
  total: boolean;
}
/** `latest` is when the event was last posted, however long ago. `sum` is of its amounts. */
interface Posted {
  latest: number;
  count: number;
  sum: number;
}
interface PlayerHistory {
  id: Id;
  events: Record<string, Posted>;
}
/**
 * The facts that the host has set, the data of its spawn, and its latest order. An order of
 * more than 4 KB is not kept.
 */
interface AgentHistory {
  id: Id;
  facts: Facts;
  data?: Data;
  order?: string;
  order_data?: Data;
}
/** `contents` is base64. */
interface RuleFile {
  path: string;
  contents: string;
}
/**
 * `text` is Lua to paste into any rule file, and is all that 1.0 gives. `amendment` is the
 * same inside `director.amend`, which `text` uses only if it must. `variables` is Lua that
 * assigns the console variables that they use.
 */
interface Diff {
  text: string;
  amendment?: string;
  conflicts?: Conflict[];
  tweaks?: Tweak[];
  variables?: string;
}
/** Where a file changes the same thing. */
interface Conflict {
  name: string;
  file: string;
  line: number;
  amends: boolean;
  message: string;
}
/** What was done by hand, as the params of the service's `set`, `eval` or `enable`. */
type Tweak = SetTweak | EvalTweak | EnableTweak;
interface SetTweak {
  name: string;
  value: Data;
}
interface EvalTweak {
  code: string;
}
interface EnableTweak {
  name: string;
  on: boolean;
}
/** It has 64 bits, so in JavaScript keep a large one as its digits. */
type Id = number | string;
type Fact = boolean | number | string;
type Facts = Record<string, Fact>;
interface Point {
  x: number;
  y: number;
}
interface Position {
  x: number;
  y: number;
  z: number;
}
interface Place {
  file: string;
  line: number;
}
interface Verdict {
  code: string;
  reason: string;
}
interface Grid {
  cell_size: number;
  origin_x: number;
  origin_y: number;
}
interface CellWindow {
  x: number;
  y: number;
  floor: number;
  width: number;
  height: number;
}

interface Methods {
  /** Applies the inputs, and adds `dt` seconds. `dropped` is the seconds lost after a hitch. */
  tick: {
    params: {
      dt: number;
      players?: PlayerInput[];
      left?: number[];
      agents?: AgentInput[];
      killed?: KillInput[];
      removed?: number[];
      failed?: number[];
      events?: EventInput[];
      facts?: FactChanges;
      cells?: CellInput[];
      links?: LinkInput[];
      answers?: AnswerInput[];
      tiles?: TileInput[];
      shapes?: ShapeInput[];
      areas?: AreaInput[];
      match?: number;
    };
    result: {
      time: number;
      phase: string;
      intensity: number;
      commands: Command[];
      dropped?: number;
    };
  };
  /** Applies the inputs, and no time passes. */
  stage: {
    params: {
      players?: PlayerInput[];
      left?: number[];
      agents?: AgentInput[];
      killed?: KillInput[];
      removed?: number[];
      failed?: number[];
      events?: EventInput[];
      facts?: FactChanges;
      cells?: CellInput[];
      links?: LinkInput[];
      answers?: AnswerInput[];
      tiles?: TileInput[];
      shapes?: ShapeInput[];
      areas?: AreaInput[];
      match?: number;
    };
    result: Nothing;
  };
  /** Counts an agent that the game made itself. */
  adopt: {
    params: {
      kind: string;
      x: number;
      y: number;
      z?: number;
      match?: number;
    };
    result: {
      id: number;
      slot: number;
    };
  };
  /** Its `errors` include files that could not be read. */
  state: {
    params: {
      match?: number;
    };
    result: State;
  };
  /** Takes a name, or an agent's id. */
  why: {
    params: {
      name?: string | number;
      match?: number;
    };
    result: Why;
  };
  /** Any query. */
  query: {
    params: {
      topic: string;
      argument?: Data;
      match?: number;
    };
    result: Data;
  };
  /** With `readable`, `text` is the values printed as Lua. */
  eval: {
    params: {
      code: string;
      readable?: boolean;
      match?: number;
    };
    result: {
      values: Data[];
      output: string;
      text?: string;
    };
  };
  /**
   * Sets a param or a setting, and `null` takes it back. The name `*` with `null` takes back
   * every setting and console definition.
   */
  set: {
    params: {
      name: string;
      value: Data;
      match?: number;
    };
    result: Nothing;
  };
  /** `on` is true by default, here and below. */
  enable: {
    params: {
      name: string;
      on?: boolean;
      match?: number;
    };
    result: Nothing;
  };
  /** Moves the live tweaks to a file; see below. */
  keep: {
    params: {
      match?: number;
    };
    result: {
      file: string;
      text: string;
      conflicts: Conflict[];
    };
  };
  /** Adds a notice of the game's own. */
  notice: {
    params: {
      kind: string;
      message: string;
      match?: number;
    };
    result: Nothing;
  };
  pause: {
    params: {
      on?: boolean;
      match?: number;
    };
    result: Nothing;
  };
  /** Pauses, and lets one step run in each of the next ticks. */
  step: {
    params: {
      steps?: number;
      match?: number;
    };
    result: Nothing | Stop;
  };
  speed: {
    params: {
      speed: number;
      match?: number;
    };
    result: Nothing;
  };
  /** Pauses when that rule fires, that phase begins or that module does something. */
  break: {
    params: {
      name: string;
      on?: boolean;
      match?: number;
    };
    result: Nothing;
  };
  /** `null` on the open plane. */
  level: {
    params: {
      floor?: number;
      x?: number;
      y?: number;
      width?: number;
      height?: number;
      cells_only?: boolean;
      part?: "triangles" | "polygons";
      first?: number;
      count?: number;
      match?: number;
    };
    result: Level | SpotLevel | MeshLevel | MeshPart | LevelCells | null;
  };
  /**
   * Begins a new level, keeping the agents with those ids. `level` is a JSON level, the text
   * of a level file, or `null` for the open plane.
   */
  set_level: {
    params: {
      level: Record<string, Data> | string | null;
      keep?: number[];
      match?: number;
    };
    result: Nothing;
  };
  /** Replaces a rectangle. `rows` and `heights` are one floor's, as in a JSON level. */
  set_cells: {
    params: {
      x: number;
      y: number;
      floor?: number;
      rows?: string[];
      heights?: number[][];
      match?: number;
    };
    result: Nothing;
  };
  /** Moves the origin by that many cells. */
  move_grid: {
    params: {
      x: number;
      y: number;
      match?: number;
    };
    result: Nothing;
  };
  /** Measures flow with the cells as they are now. */
  recompute_flow: {
    params: {
      match?: number;
    };
    result: Nothing;
  };
  /**
   * In this order: `clear` removes all spots, `remove` those with these ids, and `set` adds or
   * replaces spots.
   */
  spots: {
    params: {
      set?: Spot[];
      remove?: Id[];
      clear?: boolean;
      match?: number;
    };
    result: Nothing;
  };
  /** Gives the walk from each of these spots to a player. */
  walks: {
    params: {
      player: Id;
      spots: Id[];
      walks: Walk[];
      match?: number;
    };
    result: Nothing;
  };
  /**
   * With `checks` it sends `check` commands. Paths are relative to the server's working
   * folder. Send a large seed as a string of digits.
   */
  open: {
    params: {
      rules: string;
      level?: string;
      seed?: number | string;
      checks?: boolean;
      check_cost?: number;
      check_timeout?: number;
    };
    result: {
      match: number;
    };
  };
  /** A match outlives the client that opened it. */
  close: {
    params: {
      match?: number;
    };
    result: Nothing;
  };
  matches: {
    params: Nothing;
    result: {
      matches: Served[];
    };
  };
  /** Reads the rules and the level again. */
  reload: {
    params: {
      match?: number;
    };
    result: {
      ok: boolean;
      errors: Problem[];
    };
  };
  /** In base64. */
  save: {
    params: {
      match?: number;
    };
    result: {
      save: string;
    };
  };
  restore: {
    params: {
      save: string;
      match?: number;
    };
    result: Nothing;
  };
  /** The text of a memory file. Store it as text, so that numbers stay exact. */
  memory: {
    params: {
      profile?: string;
      match?: number;
    };
    result: {
      memory: string;
    };
  };
  /** Without `memory` it is emptied. */
  set_memory: {
    params: {
      memory?: string;
      profile?: string;
      match?: number;
    };
    result: Nothing;
  };
  /** Equal for matches with the same future. */
  hash: {
    params: {
      match?: number;
    };
    result: {
      hash: string;
    };
  };
  /** Each method's params, the host's own methods too. */
  methods: {
    params: Nothing;
    result: {
      version: string;
      methods: Record<string, string>;
    };
  };
  /** See access. */
  auth: {
    params: {
      token: string;
    };
    result: Nothing;
  };
  /** Plays that long at once, or up to a breakpoint. */
  run: {
    params: {
      seconds: number;
      match?: number;
    };
    result: Stop;
  };
  /** Goes back, under the rules and tweaks of now. */
  rewind: {
    params: {
      seconds: number;
      match?: number;
    };
    result: Stop;
  };
  seek: {
    params: {
      time: number;
      match?: number;
    };
    result: Stop;
  };
  move: {
    params: {
      player: Id;
      x: number;
      y: number;
      z?: number;
      match?: number;
    };
    result: Nothing;
  };
  /**
   * Holds a fact of a bot or of the world, and `null` lets it go. Text is refused for a fact
   * that is a number.
   */
  pin: {
    params: {
      player?: Id;
      name: string;
      value: FactChange;
      match?: number;
    };
    result: Nothing;
  };
  session: {
    params: {
      match?: number;
    };
    result: LocalSession;
  };
  /**
   * Asks for a match's notifications, by default all of them, in place of any asked for
   * before.
   */
  subscribe: {
    params: {
      topics?: string[];
      match?: number;
    };
    result: Nothing;
  };
  unsubscribe: {
    params: {
      match?: number;
    };
    result: Nothing;
  };
}

interface Queries {
  /** The match now. */
  state: {
    argument: null;
    result: State;
  };
  /**
   * Takes a rule, queue, phase, kind, item set or module by name; `"intensity"`; `"phase"`; an
   * agent's id; or nothing, for the whole match.
   */
  why: {
    argument: string | number | null;
    result: Why;
  };
  /** Each rule, and whether it would fire now. */
  agenda: {
    argument: null;
    result: AgendaItem[];
  };
  /** The cells about a player. */
  area: {
    argument: {
      player?: Id;
      kind?: string;
      radius?: number;
    };
    result: Area;
  };
  /**
   * The candidates about the living players, grouped by verdict. Unlike `area`, it shows rooms
   * over rooms.
   */
  spots: {
    argument: {
      kind?: string;
    };
    result: SpotGroup[];
  };
  /** The verdict on one place. */
  spot: {
    argument: {
      x: number;
      y: number;
      z?: number;
      kind?: string;
    };
    result: SpotVerdict;
  };
  /** Recent decisions, oldest first. Takes the last `serial` already seen, or nothing. */
  log: {
    argument: number | null;
    result: Decision[];
  };
  /** What the rules declare. */
  settings: {
    argument: null;
    result: Settings;
  };
  /**
   * A cheap part of `state`, to ask for in every step. `starved` is the seconds that all
   * queues have waited for a place.
   */
  totals: {
    argument: null;
    result: {
      starved: number;
      rules: RuleTotal[];
      measures: MeasureTotal[];
    };
  };
  /**
   * What has been posted, and what each agent has been told: what is needed, beside `state`,
   * to carry on a restored match. Takes the seconds to count events over, up to the default of
   * 600. Players and agents are in the order of `state`.
   */
  history: {
    argument: number | null;
    result: {
      events: Record<string, Posted>;
      players: PlayerHistory[];
      agents: AgentHistory[];
    };
  };
  /**
   * What a tool needs, beside a save, to copy the match elsewhere. `level` is the baked level,
   * in base64.
   */
  setup: {
    argument: null;
    result: {
      config: Record<string, Data>;
      rules: RuleFile[];
      level?: string;
    };
  };
  /** The live tweaks. */
  diff: {
    argument: null;
    result: Diff;
  };
  /** For completion. */
  names: {
    argument: null;
    result: {
      rules: string[];
      queues: string[];
      phases: string[];
      kinds: string[];
      params: string[];
      settings: string[];
      facts: string[];
      events: string[];
      unposted_events: string[];
      measures: string[];
      api: string[];
    };
  };
  /** What each module shows of itself, by its name. */
  modules: {
    argument: null;
    result: Record<string, Data>;
  };
  /** What quietly went wrong. */
  notices: {
    argument: null;
    result: NoticeCount[];
  };
  /**
   * State that a reload or a save would lose. With `config.lint`, also file-level changes and
   * names that nothing provides.
   */
  lint: {
    argument: null;
    result: Problem[];
  };
  /**
   * For a mistake in the call at that line, the line of the table entry that the message
   * names.
   */
  locate: {
    argument: {
      file: string;
      line: number;
      message: string;
    };
    result: number;
  };
}

interface Topics {
  /** For each tick that has any. */
  commands: {
    match: number;
    time: number;
    commands: Command[];
  };
  log: {
    match: number;
    time: number;
    severity: "print" | "info" | "warning" | "error";
    file: string;
    line: number;
    message: string;
    traceback?: string;
  };
  reload: {
    match: number;
    time: number;
    ok: boolean;
    errors: Problem[];
    level_changed: boolean;
  };
  breakpoint: {
    match: number;
    time: number;
    name: string;
  };
  closed: {
    match: number;
    time: number;
  };
}
