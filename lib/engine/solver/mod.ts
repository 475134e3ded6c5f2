/** Proves forced captures, and rates actions against a thief that is out of sight. */
import { type Action, type Board, type Cell, emptyBoard, type Rules } from "../../chase/mod.ts";
import { gameKey, reachOf, turnedBack } from "../position.ts";
import { type ActionValue, bestMix, merged } from "./action_values.ts";
import { bookFor, bookNet } from "./book.ts";
import { longestWallProof } from "./families.ts";
import { LateTables } from "./late.ts";
import { familyOf, LARGEST_LIVE_BOARD, Proof, turnedRegions } from "./proof.ts";
import type { ValueNet } from "./value_net.ts";

export type { Proof };

/** Positions that the police did not choose add regions, so the late tables may be begun anew. */
const MAX_LATE_REGIONS = 20_000;
/** Beyond this size the late tables take longer than a move may. */
const LARGEST_LATE_BOARD = 11;
/** With this many moves for each cell of the side, halving is all but sure against late scent. */
const LATE_HALVING_MOVES = 6.5;

/** What some terms mean for the `solver` police, against any thief whose scent is current. */
export type Prospect =
  | { readonly kind: "proof" | "halving"; readonly moves: number }
  | { readonly kind: "none" };

/**
 * Owns the solver's tables, for any rules, and fills them as they are needed. Brains that share an
 * engine share the work, and play as they would with one of their own.
 */
export class Engine {
  /** Plans for games without any scent, which differ only in how they began. */
  readonly blindPlans: Map<string, readonly Action[]> = new Map();
  readonly #proofs = new Map<string, Proof>();
  readonly #lateTables = new Map<number, LateTables>();
  #net: ValueNet | undefined;

  get net(): ValueNet {
    return this.#net ??= bookNet();
  }

  /** Start cells and scent make no difference to a proof. */
  proof(rules: Rules): Proof {
    return this.#proofs.getOrInsertComputed(
      gameKey(rules),
      () => new Proof(rules, bookFor(rules.size).proof),
    );
  }

  /** It solves what the police's first turn needs, so asking early makes that turn quick. */
  prospect(rules: Rules): Prospect {
    const line = this.proof(rules).opening(rules);
    if (line === null) return { kind: "none" };
    return { kind: line.method === "halving" ? "halving" : "proof", moves: line.moves };
  }

  /** The most moves that `lateValues` is asked for. */
  lateHorizon({ size }: Rules): number {
    return size > LARGEST_LIVE_BOARD
      ? Math.ceil(LATE_HALVING_MOVES * size)
      : longestWallProof(size);
  }

  /** For a number of moves, what each action guarantees if scent is one step late, where known. */
  lateValues(rules: Rules, board: Board, police: Cell): (moves: number) => ActionValue[] {
    const { size } = rules, { late } = bookFor(size);
    const method = late.length > 0 ? "book" : size > LARGEST_LIVE_BOARD ? "halving" : "wall";
    if (method === "halving" && (size > LARGEST_LATE_BOARD || !this.proof(rules).halves())) {
      return () => [];
    }
    if ((this.#lateTables.get(size)?.regions.count ?? Infinity) > MAX_LATE_REGIONS) {
      this.#lateTables.set(size, new LateTables(familyOf(method, size, late)));
    }
    const tables = this.#lateTables.get(size)!;
    const turned = turnedRegions(tables.regions, method, rules, board, police);
    return (moves) =>
      merged(
        turned.flatMap(({ symmetry, region }) =>
          tables.values(region, symmetry.to[police], moves).map(({ action, worth }) => ({
            action: turnedBack(symmetry, action),
            worth: symmetry.to.map((cell) => worth[cell]),
          }))
        ),
      );
  }

  /** The least chance of catching a thief whose scent is one step late; null if none is known. */
  lateGuarantee(rules: Rules): number | null {
    const { size, start, maxSteps } = rules, board = emptyBoard(size);
    const moves = Math.min(maxSteps - 1, this.lateHorizon(rules));
    const values = this.lateValues(rules, board, start.police)(moves);
    return values.length === 0 ? null : bestMix(values, reachOf(board, start.thief)).guarantee;
  }
}
