/** What took minutes to find, for each board size. `deno task book` finds it anew. */
import type { Action, Rules } from "../../chase/mod.ts";
import { middleOf, symmetriesOf, turnedBack } from "../position.ts";
import { ValueNet } from "./value_net.ts";
import seven from "./book/7x7.json" with { type: "json" };
import eight from "./book/8x8.json" with { type: "json" };
import nine from "./book/9x9.json" with { type: "json" };
import ten from "./book/10x10.json" with { type: "json" };
import weights from "./book/net.json" with { type: "json" };

/**
 * Barrier sets are diagrams, as `listedFamily` reads them. They only say what is worth solving:
 * every bound and guarantee is worked out from them at run time.
 */
export interface Book {
  /** The sets that proofs need. */
  readonly proof: readonly string[];
  /** The sets that the police needs when scent is late. */
  readonly late: readonly string[];
  /** Searches for a thief without scent, from the usual start: cells, with `#` before a barrier. */
  readonly blind: readonly string[];
}

const BOOKS: Record<number, Book> = { 7: seven, 8: eight, 9: nine, 10: ten };

export function bookFor(size: number): Book {
  return BOOKS[size] ?? { proof: [], late: [], blind: [] };
}

export function bookNet(): ValueNet {
  return ValueNet.decode(weights);
}

/** The police in a corner and the thief in the middle, as the league's terms have them. */
export function usualStart(size: number): Rules["start"] {
  return { police: 0, thief: middleOf(size) * (size + 1) };
}

/** The book's searches for a thief without scent, turned every way that fits the rules. */
export function blindPlansFor({ size, start, barrierQuota, maxSteps }: Rules): Action[][] {
  const usual = usualStart(size);
  const plans = bookFor(size).blind.map((text) =>
    text.split(" ").map((word): Action => ({
      kind: word.startsWith("#") ? "barrier" : "move",
      cell: Number(word.replace("#", "")),
    }))
  ).filter((plan) =>
    plan.length < maxSteps && plan.filter(({ kind }) => kind === "barrier").length <= barrierQuota
  );
  return symmetriesOf(size)
    .filter(({ to }) => to[start.police] === usual.police && to[start.thief] === usual.thief)
    .flatMap((symmetry) => plans.map((plan) => plan.map((action) => turnedBack(symmetry, action))));
}
