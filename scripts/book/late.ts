/**
 * Finds the barrier sets that the police needs when scent is one step late. Each round solves the
 * sets so far and plays games by them. It keeps the sets that those games used most, and adds what
 * the net would do where they went badly.
 */
import type { Action, Cell } from "../../lib/chase/mod.ts";
import { middleOf } from "../../lib/engine/position.ts";
import { bestMix, drawFrom, quickestValues } from "../../lib/engine/solver/action_values.ts";
import { has, NONE } from "../../lib/engine/solver/bitboards.ts";
import { usualStart } from "../../lib/engine/solver/book.ts";
import {
  diagramOf,
  type Family,
  listedFamily,
  wallFamily,
} from "../../lib/engine/solver/families.ts";
import { LateTables } from "../../lib/engine/solver/late.ts";
import { type Region, Regions } from "../../lib/engine/solver/regions.ts";
import { MoveRater, movesFor, type ValueNet } from "../../lib/engine/solver/value_net.ts";
import { pick, type Random } from "../../lib/platform/random.ts";
import { rootOf } from "./proofs.ts";
import { roughlyBest } from "./training.ts";

const MOVES = 34, ROUNDS = 3, GAMES = 30_000, MOST_SETS = 3000, MOST_ADDED = 9000;
/** The share of its uses that a barrier carries into the next round. */
const CARRIED = 0.6;
/** How often the thief makes a move that is not among its best. */
const STRAYING = 0.15;

/** A position with the police on turn, after one move of the thief from `seen`. */
interface Turn {
  readonly region: Region;
  readonly police: Cell;
  readonly seen: Cell;
  readonly moves: number;
  readonly guarantee: number;
}

/** It starts from a straight wall, which fits in the league's moves on 7×7 alone. */
export function lateSets(
  net: ValueNet,
  size: number,
  proof: readonly string[],
  random: Random,
): string[] {
  const uses = new Map<string, number>();
  const use = (diagram: string): unknown => uses.set(diagram, (uses.get(diagram) ?? 0) + 1);
  let family = wallAndCluster(size), sets: string[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const tables = new LateTables(family), turns: Turn[] = [];
    for (const [diagram, count] of uses) uses.set(diagram, count * CARRIED);
    for (let game = 0; game < GAMES; game++) turns.push(...playGame(tables, use, random));
    const used = [...uses].sort(([, a], [, b]) => b - a).map(([diagram]) => diagram);
    sets = merge(size, [...proof, ...used], MOST_SETS);
    console.log(
      `Late scent: ${turns[0].guarantee.toFixed(4)}, ${sets.length} sets`,
    );

    const rater = new MoveRater(net, tables.regions), added = new Set<string>();
    for (let tries = 0; added.size < MOST_ADDED && tries < 4 * turns.length; tries++) {
      const turn = pick(random, turns);
      if (random() < Math.sqrt(1 - turn.guarantee)) followNet(rater, turn, added, random);
    }
    family = listedFamily(size, merge(size, [...sets, ...added], Infinity));
  }
  return sets;
}

/** The middle column and then six barriers, each within three steps of an earlier one. */
function wallAndCluster(size: number): Family {
  const wall = wallFamily(size, 6), { bitboards } = wall;
  return {
    ...wall,
    sites(open): Int32Array {
      const near = bitboards.setOf((at) => at % size !== middleOf(size) && !has(open, 0, at));
      for (let step = 0; step < 3; step++) bitboards.spread(near, 0, open, 0);
      return wall.sites(open) === open && bitboards.count(near, 0) > 0 ? near : wall.sites(open);
    },
  };
}

/** One diagram for each of the first `most` sets, with every barrier that leads to another. */
function merge(size: number, diagrams: readonly string[], most: number): string[] {
  const sets = new Set<string>();
  for (const diagram of diagrams) {
    const marks = diagram.replace(/\d+/g, (run) => ".".repeat(Number(run)));
    if (sets.size < most) sets.add(marks.replaceAll("+", "."));
  }
  const family = listedFamily(size, [...sets]), regions = new Regions(family);
  const given = listedFamily(size, diagrams), { bitboards } = family;
  return [...sets].map((marks) => {
    const open = bitboards.setOf((cell) => marks[cell] === "."), region = regions.enter(open, 2);
    const leadsOn = (site: Cell): boolean =>
      regions.exits(region, site).some((police) =>
        family.covers(regions.openIn(regions.after(region, police, site)))
      );
    return diagramOf(size, open, bitboards.cellsOf(given.sites(open), 0).filter(leadsOn));
  });
}

/** Reports a barrier as two diagrams: the set before it, with its site, and the set after. */
function report(
  regions: Regions,
  from: Region,
  site: Cell,
  to: Region,
  use: (diagram: string) => unknown,
): void {
  const { size } = regions.bitboards;
  use(diagramOf(size, regions.openIn(from), [site]));
  use(diagramOf(size, regions.openIn(to), []));
}

function playGame(
  tables: LateTables,
  use: (diagram: string) => unknown,
  random: Random,
): Turn[] {
  const { regions } = tables, { size, words } = regions.bitboards, turns: Turn[] = [];
  let region = rootOf(tables), { police, thief: seen } = usualStart(size);
  for (let moves = MOVES; moves > 0 && has(regions.open, region * words, seen); moves--) {
    const cells = [seen, ...regions.exits(region, seen)];
    const values = quickestValues(
      (left) => tables.values(region, police, left),
      moves,
      (all) => bestMix(all, cells).guarantee,
    );
    if (values.length === 0) break;
    const { choices, guarantee } = bestMix(values, cells);
    turns.push({ region, police, seen, moves, guarantee });
    const worthOf = (action: Action, cell: Cell): number =>
      values.find((value) => value.action === action)!.worth[cell];
    const risk = (cell: Cell): number =>
      choices.reduce((sum, { action, chance }) => sum + chance * worthOf(action, cell), 0);
    const safest = cells.filter((cell) => 1 - risk(cell) >= 0.8 * (1 - guarantee));
    seen = pick(random, random() < STRAYING ? cells : safest);
    const { kind, cell } = drawFrom(choices, random);
    if (cell === seen || kind === "barrier" && !regions.isSite(region, cell)) break;
    if (kind === "move") police = cell;
    else report(regions, region, cell, region = regions.after(region, police, cell), use);
  }
  return turns;
}

/** Plays on by the net, with a police that often takes the thief's last move for another. */
function followNet(rater: MoveRater, turn: Turn, added: Set<string>, random: Random): void {
  const { regions } = rater, { words } = regions.bitboards;
  let { region, police, seen } = turn;
  for (let { moves } = turn; moves > 0 && has(regions.open, region * words, seen); moves--) {
    const replies = rater.thiefMoves(region, police, seen);
    if (replies.length === 0) return;
    const reply = roughlyBest(replies, -1, 0.15, random);
    if (movesFor(reply.value) > moves + 2) return;
    const guess = random() < 0.5 ? reply : pick(random, replies);
    const move = roughlyBest(rater.policeMoves(region, police, guess.thief), 1, 0.03, random);
    if (move.barrier !== NONE) {
      report(regions, region, move.barrier, move.region, (diagram) => added.add(diagram));
    }
    region = move.region, police = move.police, seen = reply.thief;
  }
}
