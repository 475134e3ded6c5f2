/** A series as the screen shows it, and how each update changes that. */
import {
  type Action,
  type Board,
  type Cell,
  emptyBoard,
  type Frame,
  rival,
  type Role,
  type Rules,
} from "../../chase/mod.ts";
import { type Intent, rulesOf } from "../../chase/terms.ts";
import type { Belief } from "../../engine/brain.ts";
import { aggregateOf, settledRow } from "../protocol/settlement.ts";
import type { Stage, Update } from "./events.ts";
import type { PeerConfig } from "./plan.ts";
import type { PeerPlayer } from "./player.ts";
import type { FinishedSubGame } from "./state.ts";
import { secretHider } from "./trace.ts";

const NOTICES_KEPT = 200;

export interface SpokenHint {
  readonly by: Role;
  readonly step: number;
  readonly text: string;
  /** Known for our own hints only. */
  readonly intent: Intent | null;
}

/** A series as this peer knows it, for the screen. Text from the opponent is still raw here. */
export interface LiveView {
  readonly rules: Rules;
  readonly ours: { readonly id: string; readonly brain: string };
  /** `id` is null until they greet us; `brain` is known only for a sparring partner. */
  readonly theirs: { readonly id: string | null; readonly brain: string | null };
  /** Null when sparring. Its secret parts are left out. */
  readonly opponentUrl: string | null;
  readonly games: number;
  readonly number: number;
  readonly role: Role;
  readonly stage: Stage;
  /** When the present wait ends, in epoch milliseconds. */
  readonly deadline: number | null;
  /** The step in progress. */
  readonly step: number;
  readonly cell: Cell;
  readonly board: Board;
  readonly belief: Belief | null;
  /** The opponent's latest frame. */
  readonly scent: Frame | null;
  /** How honest the opponent's hints seem, from 0 to 1. */
  readonly trust: number;
  /** Police moves within which capture is proved. */
  readonly forecast: number | null;
  /** This sub-game's, oldest first. */
  readonly hints: readonly SpokenHint[];
  readonly finished: readonly FinishedSubGame[];
  /** With the bonus for a level series once it is done. */
  readonly score: { readonly ours: number; readonly theirs: number };
  /** Oldest first. */
  readonly notices: readonly string[];
  /** The last notice of a request or message that we could not take. */
  readonly lastRefusal: string | null;
  /** Why our message is not getting through, for as long as that lasts. */
  readonly trouble: string | null;
  readonly counted: boolean;
  /** Present while a person is to move. Without an answer by `deadline`, `advice` is played. */
  readonly prompt: {
    readonly actions: readonly Action[];
    readonly advice: Action;
    readonly deadline: number | null;
  } | null;
}

/** What stays the same through a series. */
export interface ViewSetup {
  readonly config: PeerConfig;
  readonly brains: Readonly<Record<Role, string>>;
  /** Null against a named opponent. */
  readonly sparringBrains: Readonly<Record<Role, string>> | null;
}

export function newView(setup: ViewSetup, notices: readonly string[]): LiveView {
  const { plan } = setup.config, rules = rulesOf(plan.terms);
  return {
    ...subGameStart(setup, 1, plan.firstRole, plan.opponentId),
    rules,
    games: plan.games,
    cell: rules.start[plan.firstRole],
    board: emptyBoard(rules.size),
    belief: null,
    trust: 0.5,
    finished: [],
    score: { ours: 0, theirs: 0 },
    notices,
    lastRefusal: null,
    trouble: null,
    counted: plan.counted,
  };
}

type WholeSeries =
  | "rules"
  | "games"
  | "finished"
  | "score"
  | "notices"
  | "lastRefusal"
  | "trouble"
  | "counted";
type Knowledge = "cell" | "board" | "belief" | "trust";

function subGameStart(
  { config, brains, sparringBrains }: ViewSetup,
  number: number,
  role: Role,
  opponentId: string | null,
): Omit<LiveView, WholeSeries | Knowledge> {
  const url = config.opponentUrls[rival(role)];
  return {
    number,
    role,
    ours: { id: config.plan.identity.group_id, brain: brains[role] },
    theirs: { id: opponentId, brain: sparringBrains?.[rival(role)] ?? null },
    opponentUrl: sparringBrains === null ? secretHider([url])(url) : null,
    stage: "greeting",
    deadline: null,
    step: 1,
    scent: null,
    forecast: null,
    hints: [],
    prompt: null,
  };
}

/** Adds what the player knows, once it has learned of the update. */
export function withKnowledge(view: LiveView, update: Update, player: PeerPlayer): LiveView {
  // A notice, such as that of resuming, may come before any sub-game has opened.
  if (update.kind === "notice" || update.kind === "trouble") return view;
  const { cell, board, belief } = player.view;
  const { forecast } = update.kind === "stage" && update.stage === "our_turn" ? player : view;
  return { ...view, cell, board, belief, trust: player.trust, forecast };
}

export function reduceView(setup: ViewSetup, view: LiveView, update: Update): LiveView {
  const { role, theirs, hints } = view;
  switch (update.kind) {
    case "opened": {
      // A sub-game that timed out unplayed may be opened again.
      const finished = view.finished.filter(({ number }) => number < update.number);
      const start = subGameStart(setup, update.number, update.role, theirs.id);
      return { ...view, ...start, finished, score: scoreOf(setup, finished) };
    }
    case "met":
      return { ...view, theirs: { ...theirs, id: update.id } };
    case "stage":
      return { ...view, stage: update.stage, step: update.step, deadline: update.deadline };
    case "heard": {
      const { step, signal: { scent, hint: text } } = update;
      return { ...view, scent, hints: [...hints, { by: rival(role), step, text, intent: null }] };
    }
    case "played": {
      const { step, hint: text, intent } = update;
      return { ...view, hints: [...hints, { by: role, step, text, intent }] };
    }
    case "filed": {
      const finished = [...view.finished, update.finished], { number, audit } = update.finished;
      const unchecked = audit.unchecked.map((note) => `Sub-game ${number}: ${note}`);
      const notices = [...view.notices, ...unchecked].slice(-NOTICES_KEPT);
      return { ...view, finished, score: scoreOf(setup, finished), forecast: null, notices };
    }
    case "notice": {
      const { text, refusal } = update;
      const notices = [...view.notices.filter((known) => known !== text), text].slice(
        -NOTICES_KEPT,
      );
      return { ...view, notices, lastRefusal: refusal ? text : view.lastRefusal };
    }
    case "trouble":
      return { ...view, trouble: update.text };
    case "started":
    case "trace":
      return view;
  }
}

function scoreOf(
  { config: { plan } }: ViewSetup,
  finished: readonly FinishedSubGame[],
): LiveView["score"] {
  const groups = { ours: "ours", theirs: "theirs" };
  const rows = finished.map((game) => settledRow(plan.scoring, groups, game));
  // Only a whole series can be level.
  const { scoring } = plan, sofar = { ...scoring, tie: 0, tieRule: "series_add" as const };
  const { ours, theirs } =
    aggregateOf(rows.length === plan.games ? scoring : sofar, groups, rows).total_score;
  return { ours, theirs };
}
