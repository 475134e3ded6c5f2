/** What a thief takes from earlier sub-games: the police's decisions, and the lines that survived. */
import { type Cell, cellAfter, emptyBoard, sameScent } from "../../chase/mod.ts";
import type { PastGame, Signal, View } from "../brain.ts";
import { sameStart } from "../position.ts";
import type { Choice, Maze, Mazes } from "./police_models.ts";

/** A police turn on which it could not capture, and what it did. */
export interface Decision {
  readonly maze: Maze;
  readonly police: Cell;
  readonly thief: Cell;
  readonly choice: Choice;
}

export function decisionsIn(mazes: Mazes, { rules, played, revealed }: PastGame): Decision[] {
  const decisions: Decision[] = [];
  let maze = mazes.of(emptyBoard(rules.size)), police = rules.start.police;
  for (const [at, action] of revealed.slice(0, played.length).entries()) {
    const thief = played[at].cell, choice = maze.choiceOf(police, action);
    if (choice !== null && !maze.captures(police, thief)) {
      decisions.push({ maze, police, thief, choice });
    }
    if (action.kind === "barrier") maze = maze.with(action.cell);
    police = cellAfter(police, action);
  }
  return decisions;
}

/** The move that a sub-game which we survived made next, if this one has so far been the same. */
export function repeatedMove(games: readonly PastGame[], view: View): Cell | undefined {
  const { rules, heard, played } = view;
  return games.findLast((game) =>
    game.result === "survival" && game.played.length > played.length &&
    sameStart(game.rules, rules) &&
    played.every(({ cell }, at) => cell === game.played[at].cell) &&
    heard.every((signal, at) => sameSignal(signal, game.heard[at]))
  )?.played[played.length].cell;
}

function sameSignal({ barrier, claim, scent }: Signal, other: Signal | undefined): boolean {
  if (barrier !== other?.barrier || claim !== other.claim) return false;
  return scent === null || other.scent === null
    ? scent === other.scent
    : sameScent(scent, other.scent);
}

/** What the police last did in each position that it has met. */
export class Precedents {
  readonly #choices = new Map<string, Map<number, Choice>>();

  get(maze: Maze, police: Cell, thief: Cell): Choice | undefined {
    return this.#choices.get(maze.key)?.get(maze.pair(police, thief));
  }

  add({ maze, police, thief, choice }: Decision): void {
    this.#choices.getOrInsertComputed(maze.key, () => new Map()).set(
      maze.pair(police, thief),
      choice,
    );
  }
}
