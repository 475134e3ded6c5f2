import {
  type Action,
  type Board,
  type Cell,
  cellAfter,
  claimOf,
  distancesFrom,
  emptyBoard,
  isBarrier,
  type Result,
  rival,
  type Role,
  type Rules,
  withBarrier,
} from "../chase/mod.ts";
import { LEAGUE_TERMS } from "../chase/terms.ts";
import type { Random } from "../platform/random.ts";
import type { Belief, PastGame, Signal, View } from "./brain.ts";
import { type City, readHint } from "./hints/reading.ts";
import { findingOf, type Honesty, tested, trustIn, UNTESTED } from "./hints/trust.ts";
import { compose, type HintStyle, type Speech } from "./hints/writing.ts";
import { type OpponentRecord, STRANGER, Tracker } from "./tracker/mod.ts";

/** What carries over from one sub-game to the next, such as both sides' record of hints. */
export interface Reputation extends OpponentRecord {
  readonly ownHonesty: Honesty;
}

/** For an opponent whose scent we make ourselves, and so know to be neither mirrored nor held back. */
export const PLAIN_SENDER: Reputation = {
  ...STRANGER,
  scent: { police: { mirrored: 0, hiddenLag: 0 }, thief: { mirrored: 0, hiddenLag: 0 } },
  ownHonesty: UNTESTED,
};

export interface PlayerOptions {
  readonly rules: Rules;
  readonly role: Role;
  /** Drawn on by `speak` alone, so `hear` and `played` rebuild a player exactly. */
  readonly random: Random;
  /** The city that hints speak of. Default: the league's. */
  readonly setting?: string;
  /** Treat scent as a noisy reading and never invert it. Default: false. */
  readonly beliefLock?: boolean;
  /** The `reputation` of the player of the previous sub-game. Default: strangers. */
  readonly reputation?: Reputation;
  /** Default: `banked`. */
  readonly hintStyle?: HintStyle;
}

/** A hint is decisive when the two are this many steps apart, or fewer. */
const DECISIVE_DISTANCE = 2;

/** One side's knowledge in one sub-game. It is never told where the opponent is. */
export class Player {
  readonly #options: PlayerOptions;
  readonly #city: City;
  readonly #tracker: Tracker;
  #belief: Belief;
  #cell: Cell;
  #board: Board;
  #heard: readonly Signal[] = [];
  #played: readonly Action[] = [];
  /** Our last claim, until the thief's next turn shows that it missed. */
  #claimed: Cell | null = null;
  #ownHonesty: Honesty;

  constructor(options: PlayerOptions) {
    const { rules, role, beliefLock = false, reputation } = options;
    this.#options = options;
    this.#city = { size: rules.size, setting: options.setting ?? LEAGUE_TERMS.setting };
    const record = reputation ?? STRANGER;
    this.#tracker = new Tracker({ rules, opponent: rival(role), beliefLock, record });
    this.#belief = this.#tracker.belief;
    this.#cell = rules.start[role];
    this.#board = emptyBoard(rules.size);
    this.#ownHonesty = reputation?.ownHonesty ?? UNTESTED;
  }

  /** How honest the opponent's hints seem, from 0 to 1. */
  get trust(): number {
    return trustIn(this.#tracker.record.honesty);
  }

  get reputation(): Reputation {
    return { ...this.#tracker.record, ownHonesty: this.#ownHonesty };
  }

  view(): View {
    const { rules, role } = this.#options;
    return {
      rules,
      role,
      step: this.#played.length + 1,
      cell: this.#cell,
      board: this.#board,
      belief: this.#belief,
      heard: this.#heard,
      played: this.#played,
      hypotheses: this.#tracker.hypotheses,
    };
  }

  /** Takes in a turn of the opponent. A thief's concession is not one: it means our claim hit. */
  hear(signal: Signal): void {
    if (this.#options.reputation?.forged) signal = { ...signal, scent: null };
    const mover = rival(this.#options.role);
    const barrier = mover === "police" ? signal.barrier : null;
    const claim = mover === "police" ? signal.claim : null;
    if (barrier !== null) this.#wall(barrier);
    this.#tracker.observe(
      { mover, board: this.#board, watcher: this.#cell, missed: this.#claimed, barrier, claim },
      signal.scent,
      readHint(signal.hint, this.#city),
    );
    this.#claimed = null;
    this.#belief = this.#tracker.belief;
    this.#heard = [...this.#heard, signal];
  }

  /** The template hint for an action about to be played. It changes nothing that we know. */
  speak(action: Action): Speech {
    const { rules, role, random, hintStyle = "banked" } = this.#options;
    const cell = cellAfter(this.#cell, action);
    return compose(random, hintStyle, {
      city: this.#city,
      role,
      cell,
      maxWords: rules.hintMaxWords,
      credibility: trustIn(this.#ownHonesty),
      decisive: distancesFrom(this.#board, cell)[this.#belief.likeliest] <= DECISIVE_DISTANCE,
    });
  }

  /** Records our own turn, with the hint as it was sent, and the cell that a police claimed. */
  played(action: Action, hint: string, claim: Cell | null = claimOf(this.#cell, action)): void {
    const from = this.#cell, said = readHint(hint, this.#city);
    this.#cell = cellAfter(this.#cell, action);
    if (action.kind === "barrier") this.#wall(action.cell);
    if (this.#options.role === "police") this.#claimed = claim;
    if (said !== null) {
      this.#ownHonesty = tested(this.#ownHonesty, said, findingOf(said, from, this.#cell));
    }
    this.#played = [...this.#played, action];
  }

  /**
   * After the audit: tests the opponent's hints against its revealed cells, step 1 first. Without
   * scent this is the only test that most hints get. Call it before reading `reputation`.
   */
  review(path: readonly Cell[]): void {
    this.#tracker.review(path);
  }

  /** The finished sub-game, to be remembered. `path` is as for `review`. */
  pastGame(result: Result, path: readonly Cell[], forgedScent: boolean): PastGame {
    const { rules, role } = this.#options, heard = this.#heard;
    // A thief's concession is sent as a turn, but is no move.
    const played = result === "capture" ? this.#played.slice(0, heard.length) : this.#played;
    const revealed = heard.slice(0, path.length).map(({ barrier }, at): Action =>
      role === "thief" && barrier !== null
        ? { kind: "barrier", cell: barrier }
        : { kind: "move", cell: path[at] }
    );
    return { rules, role, result, played, heard, revealed, forgedScent, earlierSeries: false };
  }

  #wall(cell: Cell): void {
    if (!isBarrier(this.#board, cell)) this.#board = withBarrier(this.#board, cell);
  }
}
