/** Finds the barrier sets that proofs need, on the league's least quota. */
import type { Cell } from "../../lib/chase/mod.ts";
import { symmetriesOf } from "../../lib/engine/position.ts";
import { usualStart } from "../../lib/engine/solver/book.ts";
import { listedFamily } from "../../lib/engine/solver/families.ts";
import type { Region } from "../../lib/engine/solver/regions.ts";
import { diagramsOf, GuidedSearch } from "../../lib/engine/solver/solve.ts";
import { CaptureTables } from "../../lib/engine/solver/tables.ts";
import type { ValueNet } from "../../lib/engine/solver/value_net.ts";

export const QUOTA = 14;
/** A bound is given up after this many positions. */
const EFFORT = 400_000;

/** The police moves to prove from the usual start, and from every start. */
export interface Bounds {
  readonly usual: number;
  readonly every: number;
}

interface Start {
  readonly police: Cell;
  readonly thief: Cell;
}

export function proofSets(net: ValueNet, size: number, { usual, every }: Bounds): string[] {
  const search = new GuidedSearch(net, size, []), kept = new CaptureTables(listedFamily(size, []));
  const cells = Array.from({ length: size * size }, (_, cell) => cell);
  const goals = [
    { ...usualStart(size), moves: usual },
    ...cells.flatMap((police) => cells.map((thief) => ({ police, thief, moves: every }))),
  ];
  for (const { police, thief, moves } of goals) {
    const images = symmetriesOf(size).map(({ to }) => ({ police: to[police], thief: to[thief] }));
    const provedIn = (tables: CaptureTables): Start | undefined =>
      images.find((at) => tables.isCaught(rootOf(tables), at.police, at.thief, moves));
    if (provedIn(kept)) continue;
    const limit = search.positions + EFFORT, proceed = (): boolean => search.positions < limit;
    if (!provedIn(search.tables) && !search.prove(QUOTA, police, thief, moves, proceed)) {
      throw new Error(`No proof of ${moves} moves on ${size}×${size} from ${police}, ${thief}`);
    }
    search.tables.forgetAll();
    const start = provedIn(search.tables)!;
    keep(search.tables, kept, [rootOf(search.tables), rootOf(kept)], start, moves);
    kept.forgetAll();
  }
  return diagramsOf(kept.regions, QUOTA);
}

export function rootOf({ regions }: Pick<CaptureTables, "regions">): Region {
  return regions.enter(regions.reach([], 0), QUOTA);
}

/** Copies sites from `all` to `kept` until they catch the thief, who is on turn, within `moves`. */
function keep(
  all: CaptureTables,
  kept: CaptureTables,
  [region, keptRegion]: readonly [Region, Region],
  { police, thief: from }: Start,
  moves: number,
): void {
  if (kept.isCaught(keptRegion, police, from, moves)) return;
  for (const thief of all.regions.escapes(region, police, from)) {
    if (kept.capturing(keptRegion, police, thief, moves).length > 0) continue;
    let quickest = 2;
    while (all.capturing(region, police, thief, quickest).length === 0) quickest++;
    const actions = all.capturing(region, police, thief, quickest);
    const { kind, cell } = actions.find((action) =>
      action.kind === "barrier" && kept.regions.isSite(keptRegion, action.cell)
    ) ?? actions[0];
    if (kind === "move") {
      keep(all, kept, [region, keptRegion], { police: cell, thief }, moves - 1);
      continue;
    }
    kept.regions.addSite(keptRegion, cell);
    const next = [
      all.regions.after(region, police, cell),
      kept.regions.after(keptRegion, police, cell),
    ] as const;
    keep(all, kept, next, { police, thief }, moves - 1);
    kept.forget(keptRegion);
  }
}
