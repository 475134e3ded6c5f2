/**
 * Follows the opponent through one sub-game. Its frames may be mirrored, or later than they seem,
 * so each way to read them has a track, and the belief mixes those with the fewest objections.
 */
import { type Cell, type Frame, type Role, ROLES, type Rules, sameScent } from "../../chase/mod.ts";
import type { Belief, ScentHypothesis } from "../brain.ts";
import type { HintClaim } from "../hints/reading.ts";
import { findingOf, type Honesty, tested, UNTESTED } from "../hints/trust.ts";
import { type Clues, likeliestOf, mixture, ScentTrack, type Turns, weightOf } from "./filter.ts";
import {
  compareScent,
  freshness,
  lockedStrength,
  MAX_LAG,
  NoisyScent,
  peakOf,
  ScentReader,
  type Sighting,
} from "./scent.ts";

/** Scent that the facts have refuted this often is no longer inverted. */
const MAX_REFUTATIONS = 2;
/** The chance of each odd way to send scent, until an audit has shown it or ruled it out. */
const DOUBT = 0.005;
/** The same for falling behind on any one turn. */
const REMOTE_DOUBT = 0.00001;

/** What the audits have shown of the scent that the opponent sends in one role. */
interface ScentRecord {
  /** The chance that its rows and columns are exchanged. */
  readonly mirrored: number;
  /** The steps by which it is later than it seems; null if that is unknown, or varies. */
  readonly hiddenLag: number | null;
}

/** What one sub-game teaches the next about the opponent. Plain data. */
export interface OpponentRecord {
  readonly honesty: Honesty;
  /** A team's two roles are often two programs. */
  readonly scent: Readonly<Record<Role, ScentRecord>>;
  /** An audit showed scent where it had not been, so its frames should be ignored. */
  readonly forged: boolean;
}

const UNAUDITED: ScentRecord = { mirrored: DOUBT, hiddenLag: null };

export const STRANGER: OpponentRecord = {
  honesty: UNTESTED,
  scent: { police: UNAUDITED, thief: UNAUDITED },
  forged: false,
};

export interface TrackerOptions {
  readonly rules: Rules;
  readonly opponent: Role;
  /** Scent may only be a noisy reading. */
  readonly beliefLock: boolean;
  readonly record: OpponentRecord;
}

export class Tracker {
  /** With all that this sub-game has taught so far. */
  record: OpponentRecord;
  readonly #options: TrackerOptions;
  readonly #start: Cell;
  readonly #turns: Turns;
  readonly #reader: ScentReader;
  readonly #noisy = new NoisyScent();
  readonly #tracks: ScentTrack[];
  /** The tracks with the fewest objections, the likeliest first. */
  #live: ScentTrack[];
  #sighting: Sighting | null = null;
  #hintsTested = 0;

  constructor(options: TrackerOptions) {
    const { rules, opponent, record } = this.#options = options;
    this.#start = rules.start[opponent];
    this.#turns = {
      size: rules.size,
      clues: new Array(1),
      hints: [],
      readings: [],
      lagVaries: false,
    };
    this.#reader = new ScentReader(rules, this.#start);
    this.#tracks = [new ScentTrack(this.#turns, this.#start)];
    this.#live = [...this.#tracks];
    this.record = record;
  }

  get belief(): Belief {
    const [leading] = this.#live, seen = this.#sighting;
    const now = this.#live.length === 1
      ? leading.latest.withHints
      : mixture(this.#live.map(({ latest, prior }) => [latest.withHints, prior]));
    const lag = seen === null ? Infinity : this.#turn - seen.step + leading.skipped.length;
    return {
      chances: now.chances,
      likeliest: likeliestOf(now),
      certain: now.cells.length === 1,
      scent: seen === null || lag > MAX_LAG
        ? null
        : { model: seen.model, lag, lastSeen: leading.oriented(seen.cell) },
    };
  }

  get hypotheses(): ScentHypothesis[] {
    return this.#live.map((track) => {
      const { prior, mirrored, skipped: { length: hiddenLag }, evidence } = track;
      return { id: this.#tracks.indexOf(track), prior, mirrored, hiddenLag, evidence };
    });
  }

  get #turn(): number {
    return this.#turns.clues.length - 1;
  }

  observe(clues: Clues, frame: Frame | null, hint: HintClaim | null): void {
    const turn = this.#turns.clues.push(clues) - 1;
    this.#turns.hints[turn] = hint;
    const isNews = frame !== null && peakOf(frame) > 0 && this.#read(frame);
    if (isNews) this.#tracks.forEach((track) => track.reopen(this.#reader.step));
    this.#update();
    this.#testHints(isNews ? this.#live[0].stepOf(this.#reader.step) : turn - MAX_LAG);
  }

  /** Tests this sub-game's hints and scent against the cell revealed for each step. */
  review(path: readonly Cell[]): void {
    this.#reviewHints(path);
    const { rules, opponent } = this.#options, record = this.record;
    const found = compareScent(rules.size, this.#turns.readings, [this.#start, ...path]);
    if (found === "forged") this.record = { ...record, forged: true };
    if (found === "forged" || found === null) return;
    const scent = { ...record.scent }, before = scent[opponent];
    // A peer that mixes up its axes may do so in either role, and an audit can misread its path.
    const plain = before.mirrored > DOUBT ? DOUBT : 0;
    if (found.mirrored) {
      for (const role of ROLES) scent[role] = { ...scent[role], mirrored: 1 - DOUBT };
    }
    scent[opponent] = {
      mirrored: found.mirrored === false ? plain : scent[opponent].mirrored,
      hiddenLag: this.#turns.lagVaries ? null : found.lag ?? before.hiddenLag,
    };
    this.record = { ...record, scent };
  }

  /** Files a frame's reading, and says whether it held any news. */
  #read(frame: Frame): boolean {
    const { rules, beliefLock } = this.#options, { readings } = this.#turns;
    const reader = this.#reader, { previous } = reader, [leading] = this.#live;
    const inverting = !beliefLock && leading.latest.refutations < MAX_REFUTATIONS;
    const found = inverting ? reader.invert(frame, this.#turn) : reader.skip(frame, this.#turn);
    this.#turns.lagVaries = reader.lagVaries;
    if (found === "repeat") return false;
    this.#sighting = found.sighting;
    readings[reader.step] = found.reading ?? this.#noisy.weigh(
      (beliefLock ? lockedStrength : freshness)(rules, previous, frame),
      leading.expectedAt(reader.step),
    );
    if (inverting) this.#doubt(previous, frame);
    return true;
  }

  /** Forks the tracks where a frame can be read in more than one way. */
  #doubt(previous: Frame, frame: Frame): void {
    const { opponent, record } = this.#options, { mirrored, hiddenLag } = record.scent[opponent];
    const tracks = this.#tracks, { step } = this.#reader;
    if (tracks.length === 1) tracks.push(tracks[0].fork(mirrored, { mirrored: true }));
    // A late peer that scents its start cell first looks like one that began with a stay.
    const opens = step <= MAX_LAG;
    // So does one that falls behind just when standing still would send the same frame again.
    const repeats = hiddenLag === null && sameScent(frame, previous);
    if (!opens && !repeats) return;
    const live = leastOpposed(tracks), reading = this.#turns.readings[step];
    for (const track of live) {
      const lag = track.skipped.length;
      const atStart = lag === step - 1 && weightOf(track.oriented(reading), this.#start) === 1;
      const isNew = !live.some(({ mirrored, skipped }) =>
        mirrored === track.mirrored && skipped.length === lag + 1
      );
      if (!(atStart || repeats) || !isNew || this.#turn - step + lag >= MAX_LAG) continue;
      const chance = hiddenLag !== null ? Number(lag < hiddenLag) : atStart ? DOUBT : REMOTE_DOUBT;
      tracks.push(track.fork(chance, { skipped: [...track.skipped, step] }));
    }
  }

  /** Objections only grow, so a track is brought up to date only while it has the fewest. */
  #update(): void {
    const live = this.#live = leastOpposed(this.#tracks), before = live[0].objections;
    for (const track of live) track.update(this.record.honesty);
    if (live.some(({ objections }) => objections !== before)) this.#update();
  }

  /** Tests each hint once, when the scent of its step is in or is not coming. */
  #testHints(throughStep: number): void {
    while (this.#hintsTested < throughStep) {
      const step = ++this.#hintsTested, hint = this.#turns.hints[step];
      const odds = hint && this.#live[0].oddsOf(hint, step);
      if (!odds) continue;
      this.record = { ...this.record, honesty: tested(this.record.honesty, hint, odds) };
    }
  }

  #reviewHints(path: readonly Cell[]): void {
    const steps = Math.min(path.length, this.#turn);
    if (steps < this.#hintsTested) return;
    let { honesty } = this.#options.record;
    for (let step = 1; step <= steps; step++) {
      const hint = this.#turns.hints[step];
      if (hint === null) continue;
      const from = path[step - 2] ?? this.#start;
      honesty = tested(honesty, hint, findingOf(hint, from, path[step - 1]));
    }
    this.record = { ...this.record, honesty };
    this.#hintsTested = steps;
  }
}

/** The tracks with the fewest objections, the likeliest first. */
function leastOpposed(tracks: readonly ScentTrack[]): ScentTrack[] {
  let least = Infinity;
  for (const { objections } of tracks) least = Math.min(least, objections);
  const live = tracks.filter(({ objections }) => objections === least);
  return live.length === 1 ? live : live.sort((a, b) => b.prior - a.prior);
}
