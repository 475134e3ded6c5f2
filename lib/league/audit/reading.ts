/** A sub-game made ready for judging or showing: turns paired with records, and placed on the board. */
import { type Capture, pointOf, type Role, type Rules } from "../../chase/mod.ts";
import { readHint } from "../../engine/hints/reading.ts";
import { bind, type BoundRecords, checkLiveTurns } from "./binding.ts";
import { flip } from "./dialects.ts";
import type { SubGameRecord } from "./evidence.ts";
import { asFields, cellIn, type Fields, memoized, samePoint, withinStep } from "./loose.ts";
import { isDeclaration } from "./records.ts";
import {
  compareScent,
  depositedCells,
  framesAlong,
  type Path,
  type ReadFrame,
  readFrames,
  type ScentFit,
  USUAL_LAGS,
} from "./scent.ts";
import {
  hintOf,
  partingsOf,
  type RevealedTurn,
  scentOf,
  type Track,
  tracksOf,
  withScent,
} from "./track.ts";
import type { Fault } from "./verdict.ts";

export interface SideReading extends BoundRecords, Track {
  /** The live turn that broke the protocol, if one did. */
  readonly violation: Fault | null;
  /** The payload of step 0. */
  readonly opening: Fields;
  /** Its step 0 seals the greeting nonces, so it is a Gridlock, and seals exactly what it sends. */
  readonly strict: boolean;
  /** What the player sent in play favours another reading, or did where the two parted. */
  readonly doubtful: boolean;
  readonly path: Path;
  readonly frames: readonly ReadFrame[];
  /** How its scent compares with its path, if that can be told. */
  readonly scent: ScentFit | null;
}

/** How the latest police turn left the thief: `unknown` if what is hidden could be a capture. */
export type CaptureStatus = Capture | "free" | "unknown";

export function isCapture(status: CaptureStatus): status is Capture {
  return status !== "free" && status !== "unknown";
}

export type RulesCheck =
  | { readonly kind: "broken"; readonly fault: Fault; readonly status: CaptureStatus }
  | {
    readonly kind: "legal";
    /** The ending that the thief's turns declare, if they reach one. */
    readonly ending: "capture" | "survival" | null;
    /** The thief conceded in no turn, but only by what its audit claims. */
    readonly tacit: boolean;
    readonly status: CaptureStatus;
    /** The thief's steps, counted or implied. */
    readonly steps: number;
    /** The steps at which the police claimed a distant cell, and missed. */
    readonly distantMisses: readonly number[];
  };

/** One way to read both players' records, and how the game goes when they are read so. */
export interface SubGameReading extends Omit<SubGameRecord, "sides"> {
  readonly rules: Rules;
  readonly raw: SubGameRecord["sides"];
  readonly sides: Readonly<Record<Role, SideReading>>;
  readonly check: RulesCheck;
  /** What is wrong in a likelier reading, or for another reason in one that fails too. */
  readonly otherwise?: Fault;
}

/** Each reading of a player's records that could be the honest one, likeliest first. */
export function readSide(
  rules: Rules,
  role: Role,
  { sides, holder }: SubGameRecord,
): SideReading[] {
  const side = sides[role];
  const live = side.turns && checkLiveTurns(rules, role, side.turns, sides[holder].claim);
  const binding = bind(role, { ...side, turns: live?.played ?? null }, rules.maxSteps);
  const opening = binding.records.find(({ payload }) => isDeclaration(payload))?.payload ?? {};
  const strict = asFields(opening.greeting_nonces) !== null, violation = live?.violation ?? null;
  const { entries } = binding, start = pointOf(rules.size, rules.start[role]);
  const sealed = tracksOf(role, start, entries);
  // The thief's last frame comes too late to matter, and teams put anything in it.
  const isOver = ({ conceded, step }: RevealedTurn): boolean => conceded || step === rules.maxSteps;
  const frames = readFrames(
    rules,
    sealed[0].turns.map((turn) => isOver(turn) ? null : scentOf(rules.size, turn)),
  );
  // Likeliest first, by the scent that had been sent when the tracks end.
  const ranked = (tracks: readonly Track[]): Track[] => {
    const sent = frames.filter(({ step }) => step <= tracks[0].turns.length);
    const explained = (track: Track): number =>
      framesAlong(rules, sent, pathOf(rules, role, track));
    const placed = tracks.flatMap((track) => placedByScent(rules, role, track, frames));
    return agreeingWithPlay(placed, entries.length).toSorted((a, b) => explained(b) - explained(a));
  };
  // A player that could choose its reading later would have two paths, and keep the luckier.
  const chosenLate = (track: Track): boolean =>
    partingsOf(role, start, track).some((step) => {
      const [then] = ranked(tracksOf(role, start, entries.slice(0, step)));
      return then.turns.some(({ to }, at) =>
        to && track.turns[at].to && !samePoint(to, track.turns[at].to)
      );
    });
  const shared = { ...binding, violation, opening, strict, frames };
  return ranked(sealed).map((track, at) => {
    const path = pathOf(rules, role, track);
    const doubtful = at > 0 || chosenLate(track);
    return { ...shared, ...track, path, doubtful, scent: compareScent(rules, frames, path) };
  });
}

const hintReader = memoized((name) => {
  const city = JSON.parse(name);
  return memoized((hint) => readHint(hint, city));
});

/** Whether each turn's hint was true of that turn; null if it claims nothing or cannot be checked. */
export function hintTruths(
  { rules, terms, sides }: SubGameReading,
  role: Role,
): (boolean | null)[] {
  const { turns, path } = sides[role];
  const claimIn = hintReader(JSON.stringify({ size: rules.size, setting: terms.setting }));
  return turns.map((turn, at) => {
    const from = path[at];
    const to = path[at + 1];
    return from === null || to === null ? null : claimIn(hintOf(turn))?.holds(from, to) ?? null;
  });
}

function pathOf(rules: Rules, role: Role, { turns }: Track): Path {
  return [rules.start[role], ...turns.map(({ to }) => cellIn(rules.size, to))];
}

/**
 * The ways to fill a track's unreadable steps from exact scent. A first deposit on the start cell is
 * either a stay or a late sender's. Some teams mirror their scent, so it is read in both orders.
 */
function placedByScent(
  rules: Rules,
  role: Role,
  track: Track,
  frames: readonly ReadFrame[],
): Track[] {
  if (track.turns.every(({ to, seal }) => to || seal !== "intact")) return [track];
  const start = pointOf(rules.size, rules.start[role]);
  const smelled = depositedCells(frames).map((cell) => pointOf(rules.size, cell));
  const filled = [smelled, smelled.map(flip)].flatMap((cells) => {
    // A field left over from an earlier sub-game, or one that starts late, shows no path.
    if (cells.length === 0 || !withinStep(start, cells[0])) return [];
    const lags = USUAL_LAGS.filter((lag) =>
      cells.slice(0, lag).every((cell) => samePoint(cell, start))
    );
    return lags.map((lag): Track => ({
      turns: withScent(role, start, track, cells.slice(lag)),
      byScent: lag === 0 && frames[0].step === 1 ? "current" : "late",
      swapped: cells === smelled ? track.swapped : "scent",
    }));
  });
  return filled.length > 0 ? filled : [track];
}

/**
 * The first live claim or barrier that tells the readings apart settles which is right. The last
 * claim does not count, as it is the one that a police could choose to suit the thief's cell.
 */
function agreeingWithPlay(tracks: Track[], lastStep: number): Track[] {
  const turns = tracks.length > 1 ? tracks[0].turns : [];
  for (const [at, { live }] of turns.entries()) {
    const barrier = live?.barrier_placed,
      claim = at < lastStep - 1 ? live?.capture_claim : null;
    const agreeing = tracks.filter(({ turns: { [at]: { from, to, facts } } }) => {
      if (!barrier) return !to || samePoint(claim, to);
      return samePoint(facts.barrier ?? barrier, barrier) && (!from || withinStep(from, barrier));
    });
    if (agreeing.length > 0 && (barrier || claim)) tracks = agreeing;
  }
  return tracks;
}
