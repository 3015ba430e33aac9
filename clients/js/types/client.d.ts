import type { components } from "./contract.js";

/** Every schema of the contract, by its name. */
export type Schemas = components["schemas"];

export type Problem = Schemas["Problem"];
export type ErrorCode = Problem["code"] | "connection_failed" | "unexpected_answer";
/** A Session, a scorecard, a contest, or its id. A share id stands for a session to watch. */
export type Id = string | { id: string };

type Named<S, Name extends string> = S[Name & keyof S];
type Types<S, P extends string, Action> = {
  Action: Action;
  BatchResult: Named<S, `${P}BatchResult`>;
  Contest: Named<S, `${P}Contest`>;
  ContestRequest: Named<S, `${P}ContestRequest`>;
  CreateRequest: Named<S, `${P}CreateRequest`>;
  Description: Named<S, `${P}GameDescription`>;
  Hint: Named<S, `${P}Hint`>;
  Level: Named<S, `${P}Level`>;
  ReplayRequest: With<Named<S, `${P}ReplayRequest`>, { actions?: Action[] | null }>;
  ReplayResult: Named<S, `${P}ReplayResult`>;
  Result: Named<S, `${P}Result`>;
  Save: Named<S, `${P}Save`>;
  ScorecardRequest: Named<S, `${P}ScorecardRequest`>;
  Session: Named<S, `${P}Session`>;
};
type With<T, Fields> = Omit<T, keyof Fields> & Fields;

type Token = "A" | "B" | "C" | "D" | "E" | "F" | "G" | "H";
type GapFlipText =
  | `${Token} ${"h" | "v" | Schemas["GapFlipFlip"]["axis"]}`
  | Exclude<Schemas["GapFlipAction"]["type"], "flip">;

/** A game's types, as in `GapFlip["Session"]`. */
export type GapFlip = Types<Schemas, "GapFlip", Schemas["GapFlipAction"] | GapFlipText>;
export type GravityFlip = Types<Schemas, "GravityFlip", Schemas["GravityFlipAction"]>;

type OwnOutcome =
  | ("moved" | "solved" | "completed" | "lost" | "undone" | "next_level" | "restarted" | "loaded")
  | ("illegal_action" | "unknown_action" | "nothing_to_undo" | "not_solved" | "frozen")
  | "limit_reached";
type PrefixIn<Name> = Name extends `${infer P}StepsRequest` ? P : never;
type WithText<A> = A | (A extends { type: infer T extends string } ? T | `${T} ${string}` : never);
type ActionOf<Session> = Session extends { legal_actions: (infer A)[] } ? WithText<A> : never;
type OwnTypes<S, P extends string> = With<
  Types<S, P, ActionOf<Named<S, `${P}Session`>>>,
  { Result: With<Named<S, `${P}Result`>, { outcome: OwnOutcome }> }
>;
/** An own game's types, from the `components` that openapi-typescript makes of its contract. */
export type OwnGame<C extends { schemas: object }> = OwnTypes<
  C["schemas"],
  PrefixIn<keyof C["schemas"]>
>;

// biome-ignore lint/suspicious/noExplicitAny: `unknown` would need a cast at every use.
type Open = any;
type AnyAction = string | { type: string; [field: string]: Open };
type AnyLevel = { name?: string | null; [field: string]: Open };
type AnyState = {
  status: "playing" | "solved" | "completed" | "deadlocked";
  level: number;
  level_count: number;
  name: string | null;
  moves: number;
  par: number | null;
  score?: number | null;
  position: Open;
  board: string;
  cells: { text: string; color?: string; action?: Open; second_action?: Open }[][];
  words: string;
};
type AnySession = With<
  GapFlip["Session"],
  { game: string; state: AnyState; legal_actions: Open[] }
>;
type AnySave = With<GapFlip["Save"], { game: string; levels: AnyLevel[]; digest?: string | null }>;
type Played = { outcome: OwnOutcome; effect: { action: Open } | null };
type Outcomes = { outcomes: { outcome: OwnOutcome; changed: boolean }[] };
type AnyLevels = { levels?: AnyLevel[] | null };
type AnyFrame = With<Schemas["GapFlipReplayFrame"], Played & { state: AnyState; best?: Open }>;
/** An own game whose contract is not known here. Only its positions, levels and actions are open. */
export type AnyGame = {
  Action: AnyAction;
  BatchResult: Outcomes & { session: AnySession };
  Contest: With<GapFlip["Contest"], { levels: AnyLevel[] | null }>;
  ContestRequest: With<GapFlip["ContestRequest"], AnyLevels>;
  CreateRequest: With<GapFlip["CreateRequest"], AnyLevels & { save?: AnySave | null }>;
  Description: With<GapFlip["Description"], { levels: AnyLevel[]; actions: Open[] }>;
  Hint: With<GapFlip["Hint"], { actions: Open[] }>;
  Level: AnyLevel;
  ReplayRequest: With<
    GapFlip["ReplayRequest"],
    AnyLevels & { actions?: AnyAction[] | null; save?: AnySave | null }
  >;
  ReplayResult: With<
    GapFlip["ReplayResult"],
    Outcomes & { state: AnyState; start?: AnyState | null; frames?: AnyFrame[] | null }
  >;
  Result: With<GapFlip["Result"], Played & { session: AnySession }>;
  Save: AnySave;
  ScorecardRequest: With<GapFlip["ScorecardRequest"], AnyLevels>;
  Session: AnySession;
};

export interface ClientOptions {
  apiKey?: string;
  /** Sent with every request, as for a site's sign-in. For one that changes, pass a `fetch`. */
  headers?: Record<string, string>;
  /** `"include"` sends a site's cookies from a page of another origin. */
  credentials?: "omit" | "same-origin" | "include";
  /** For each attempt, in milliseconds; 30,000 if left out. */
  timeout?: number;
  /** 5 if left out. */
  retries?: number;
  fetch?: typeof fetch;
  /** In place of the global one. With null, a session is followed through `fetch` alone. */
  WebSocket?: (new (url: string) => WebSocket) | null;
  /** Fills an array with secure random bytes, for a host that has no `crypto`. */
  getRandomValues?: (bytes: Uint8Array) => unknown;
}

export interface Options {
  signal?: AbortSignal;
}

export interface PageOptions extends Options {
  cursor?: string | null;
  limit?: number;
}

export interface KeyOptions {
  /** In place of a random one. For anything that creates, it must be a random UUID. */
  idempotencyKey?: string;
}

export interface CreateOptions extends Options, KeyOptions {}

/** `localStorage` is one, and so is React Native's `AsyncStorage`. */
export interface MoveStorage {
  getItem(name: string): string | null | undefined | Promise<string | null | undefined>;
  setItem(name: string, value: string): unknown;
  removeItem(name: string): unknown;
}

export interface FollowOptions extends Options {
  /** Waiting moves are kept here, and the next `follow` of the session plays each once. */
  storage?: MoveStorage;
}

export interface ChangeOptions extends Options, KeyOptions {
  /** Fail with `version_conflict` unless the session is at this version. */
  expectedVersion?: number;
}

export class ApiError extends Error {
  constructor(code: ErrorCode, detail: string, more?: Partial<ApiError>);
  code: ErrorCode;
  /** Null if no problem document came. A `version_conflict` has the current `session`. */
  problem: (Problem & { session?: AnyGame["Session"] }) | null;
  /** Null if no answer came. */
  status: number | null;
}

export class Client {
  /** `url` is http://127.0.0.1:8000 if left out. In a page it may be relative. */
  constructor(url?: string | URL, options?: ClientOptions);
  gravityFlip: Game<GravityFlip>;
  gapFlip: Game<GapFlip>;
  game(id: "gravity-flip"): Game<GravityFlip>;
  game(id: "gap-flip"): Game<GapFlip>;
  game(id: string): Game<AnyGame>;
  /** `T` is the `components` that openapi-typescript makes of the game's contract. */
  game<T extends { schemas: object }>(id: string): Game<OwnGame<T>>;
  games(options?: Options): Promise<Schemas["GameSummary"][]>;
  /** Erases a player's entries, names, sessions and records, in every game. */
  erasePlayer(player: string, options?: Options): Promise<void>;
}

export type GameTypes = Record<keyof GapFlip, unknown>;
type Refused = Problem & { type: "problem" };

export interface Game<G extends GameTypes> {
  describe(options?: Options): Promise<G["Description"]>;
  create(request?: G["CreateRequest"], options?: CreateOptions): Promise<G["Session"]>;
  get(session: Id, options?: Options): Promise<G["Session"]>;
  fork(session: Id, options?: CreateOptions): Promise<G["Session"]>;
  delete(session: Id, options?: Options): Promise<void>;
  act(session: Id, action: G["Action"], options?: ChangeOptions): Promise<G["Result"]>;
  batch(session: Id, actions: G["Action"][], options?: ChangeOptions): Promise<G["BatchResult"]>;
  restart(session: Id, options?: ChangeOptions): Promise<G["Result"]>;
  load(session: Id, save: G["Save"], options?: ChangeOptions): Promise<G["Result"]>;
  preview(session: Id, action: G["Action"], options?: Options): Promise<G["Result"]>;
  /** It takes no key, so it is retried only if it cannot have been applied. */
  steps(
    steps: { session_id: string; action: G["Action"]; expected_version?: number }[],
    options?: Options,
  ): Promise<((G["Result"] & { type: "result" }) | Refused)[]>;
  save(session: Id, options?: Options): Promise<G["Save"]>;
  board(session: Id, options?: Options & { format?: "text" | "svg" | "prompt" }): Promise<string>;
  boardPng(session: Id, options?: Options): Promise<Blob>;
  hint(session: Id, options?: Options): Promise<G["Hint"]>;
  progress(session: Id, options?: Options): Promise<Schemas["Progress"]>;
  record(session: Id, options?: Options): Promise<Schemas["RankedRecord"]>;
  records(sessions: Id[], options?: Options): Promise<(Schemas["TaggedRecord"] | Refused)[]>;
  permissions(session: Id, options?: Options): Promise<Schemas["Permissions"]["allowed"]>;
  frames(
    session: Id,
    options?: Options & { firstFrame?: number; distances?: boolean },
  ): Promise<G["ReplayResult"]>;
  /** The share id of a watch-only link. */
  share(session: Id, options?: Options): Promise<string>;
  revokeShare(session: Id, options?: Options): Promise<void>;
  createScorecard(
    request: G["ScorecardRequest"],
    options?: CreateOptions,
  ): Promise<Schemas["NewScorecard"]>;
  scorecard(scorecard: Id, options?: Options): Promise<Schemas["Scorecard"]>;
  createContest(
    request: G["ContestRequest"],
    options?: CreateOptions,
  ): Promise<Schemas["NewContest"]>;
  /** A page of the standings. "today" and a past date name a daily contest. */
  contest(contest: Id, options?: PageOptions): Promise<G["Contest"]>;
  contests(options?: PageOptions): Promise<Schemas["ContestList"]>;
  /** Makes or replaces the contest with this id, or a date's. Other levels remove its entries. */
  putContest(contest: Id, request: G["ContestRequest"], options?: Options): Promise<G["Contest"]>;
  /** Closes it now, or at another time. */
  closeContest(contest: Id, at?: Date | string, options?: Options): Promise<G["Contest"]>;
  deleteContest(contest: Id, options?: Options): Promise<void>;
  /** A player's entries, the newest first. On a site that has accounts, "me" is the caller. */
  entries(player: string, options?: PageOptions): Promise<Schemas["PlayerEntries"]>;
  /** An entry's record, once the contest has closed. */
  entryRecord(contest: Id, entryId: string, options?: Options): Promise<Schemas["RankedRecord"]>;
  renameEntry(
    contest: Id,
    entryId: string,
    request: Schemas["EntryChange"],
    options?: Options,
  ): Promise<Schemas["OwnStanding"]>;
  /** A ranked session in the contest. */
  enter(
    contest: Id,
    request?: Schemas["EntryRequest"],
    options?: CreateOptions,
  ): Promise<G["Session"]>;
  /** An entry's own rank. */
  standing(session: Id, options?: Options): Promise<Schemas["OwnStanding"]>;
  entryReplay(
    contest: Id,
    entryId: string,
    options?: Options & { firstFrame?: number },
  ): Promise<G["ReplayResult"]>;
  /** It needs the server's API key. */
  removeEntry(contest: Id, entryId: string, options?: Options): Promise<void>;
  replay(request: G["ReplayRequest"], options?: Options): Promise<G["ReplayResult"]>;
  checkLevels(
    levels: G["Level"][],
    options?: Options & { analysis?: boolean },
  ): Promise<Schemas["LevelCheck"][]>;
  /** Keeps a session up to date until it is closed, or until `signal` aborts. */
  follow(session: G["Session"] | string, options?: FollowOptions): Live<G>;
  /** `follow`, once the session has been read. */
  connect(session: Id, options?: FollowOptions): Promise<Live<G>>;
  /** The Session now and after each change, until it is gone. */
  watch(session: Id, options?: Options): AsyncGenerator<G["Session"], void>;
}

export type LiveStatus = "connecting" | "connected" | "retrying" | "gone" | "closed";

/** Changes that are refused with `version_conflict` if someone else has made one first. */
export interface Turn<G extends GameTypes> {
  act(action: G["Action"], options: KeyOptions): Promise<G["Result"]>;
  act(action: G["Action"]): Promise<G["Result"]>;
  restart(options: KeyOptions): Promise<G["Result"]>;
  restart(): Promise<G["Result"]>;
  load(save: G["Save"], options: KeyOptions): Promise<G["Result"]>;
  load(save: G["Save"]): Promise<G["Result"]>;
}

/** A change as `storage` keeps it. */
export interface Move<G extends GameTypes> {
  type: "action" | "restart" | "load";
  action?: G["Action"];
  save?: G["Save"];
  idempotencyKey: string;
}

/** Its changes wait for the earlier ones. If one fails, those behind it fail with the same error. */
export interface Live<G extends GameTypes> extends Turn<G> {
  /** The newest. After `follow` with only an id, it is null until the first answer. */
  readonly session: G["Session"] | null;
  readonly status: LiveStatus;
  /** Why it is retrying or gone. */
  readonly error: ApiError | null;
  /** How many changes and tasks are not finished. */
  readonly pending: number;
  /** The moves that an earlier page left in `storage`, and that can no longer be played. */
  readonly dropped: readonly (Move<G> & { error: ApiError })[];
  getSnapshot(): G["Session"] | null;
  /** Calls at once, and when any field above changes, as long as there is a Session. */
  subscribe(listener: (session: G["Session"]) => void): () => void;
  /** Calls when any field above changes, even before there is a Session. */
  onChange(listener: () => void): () => void;
  /** Runs a task in its turn, for input whose meaning depends on the moves before it. */
  queue<T>(task: (turn: Turn<G>) => T | Promise<T>): Promise<T>;
  /** Ends the pause before the next attempt. */
  retry(): void;
  /** Changes that are still pending fail with an AbortError, and stay in `storage`. */
  close(): void;
}
