/** A strategy as a file, and its check. The check uses the plain rules and none of the solver. */
import { z } from "zod";
import {
  type Action,
  actionsOf,
  type Cell,
  cellAt,
  type Game,
  MAX_BOARD_SIZE,
  MAX_STEPS,
  newGame,
  play,
  pointOf,
  type Rules,
} from "../../chase/mod.ts";
import { LEAGUE_TERMS, rulesOf } from "../../chase/terms.ts";
import { positionKey } from "../position.ts";
import type { Solution } from "./solve.ts";

const point = z.tuple([z.int().nonnegative(), z.int().nonnegative()]).readonly();

export const certificateSchema = z.object({
  version: z.literal(1).default(1),
  terms: z.object({
    board_size: z.int().min(2).max(MAX_BOARD_SIZE),
    barriers_max: z.int().nonnegative(),
    cop_start: point,
    thief_start: point,
  }),
  police_moves: z.int().min(1).max(MAX_STEPS - 1),
  positions: z.array(z.object({
    barriers: z.array(point).max(MAX_BOARD_SIZE ** 2),
    police: point,
    thief: point,
    move: point.optional(),
    barrier: point.optional(),
  })),
});

export type Certificate = z.infer<typeof certificateSchema>;

/** The rules under which the thief survives if it outlasts what the certificate promises. */
export function rulesIn({ terms, police_moves }: Certificate): Rules {
  return rulesOf({ ...LEAGUE_TERMS, ...terms, max_steps: police_moves + 1 });
}

export function certificateOf(rules: Rules, { moves, steps }: Solution): Certificate {
  const at = (cell: Cell) => pointOf(rules.size, cell);
  const positions = steps.map(({ barriers, police, thief, action }) => ({
    barriers: barriers.toSorted((a, b) => a - b).map(at),
    police: at(police),
    thief: at(thief),
    [action.kind]: at(action.cell),
  }));
  const terms = {
    board_size: rules.size,
    barriers_max: rules.barrierQuota,
    cop_start: at(rules.start.police),
    thief_start: at(rules.start.thief),
  };
  return { version: 1, terms, police_moves: moves, positions };
}

export type CertificateCheck =
  | {
    readonly kind: "holds";
    /** In the longest line, and in the line that places most. */
    readonly moves: number;
    readonly barriers: number;
    readonly positions: number;
  }
  | { readonly kind: "fails"; readonly reason: string };

class Flaw extends Error {}

/** Plays the certificate against every thief. */
export function checkCertificate(certificate: Certificate): CertificateCheck {
  try {
    return walk(certificate);
  } catch (error) {
    if (error instanceof Flaw) return { kind: "fails", reason: error.message };
    throw error;
  }
}

function walk(certificate: Certificate): CertificateCheck {
  const { terms, police_moves: promised, positions } = certificate, size = terms.board_size;
  cellOf(size, terms.cop_start);
  cellOf(size, terms.thief_start);
  const rules = rulesIn(certificate);
  const actions = actionsByPosition(size, positions);
  const needs = new Map<string, number>();
  let barriers = 0;

  function after(game: Game, action: Action): Game {
    const played = play(rules, game, action);
    if (played.kind === "played") return played.game;
    throw new Flaw(`the ${action.kind} is illegal (${played.breach}) ${describe(game)}`);
  }

  /** The police moves still needed against the best of the thief's moves. */
  function longestFrom(game: Game): number {
    const moves = actionsOf(rules, game.board, "thief", game.thief);
    return Math.max(...moves.map((move) => neededAt(after(game, move))));
  }

  function neededAt(game: Game): number {
    const key = positionKey(game.board.barriers, game.police, game.thief);
    let needed = needs.get(key);
    if (game.step + (needed ?? 1) - 1 > promised) {
      throw new Flaw(`a thief outlasts ${promised} police moves ${describe(game)}`);
    }
    if (needed !== undefined) return needed;
    const action = actions.get(key);
    if (action === undefined) throw new Flaw(`there is no entry ${describe(game)}`);
    const next = after(game, action);
    barriers = Math.max(barriers, next.board.barriers.length);
    needs.set(key, needed = next.ending === null ? 1 + longestFrom(next) : 1);
    return needed;
  }

  const moves = longestFrom(newGame(rules));
  return { kind: "holds", moves, barriers, positions: needs.size };
}

function actionsByPosition(size: number, positions: Certificate["positions"]): Map<string, Action> {
  const actions = new Map<string, Action>();
  positions.forEach(({ barriers, police, thief, move, barrier }, index) => {
    if ((move === undefined) === (barrier === undefined)) {
      throw new Flaw(`entry ${index + 1} needs exactly one of "move" and "barrier"`);
    }
    const cells = barriers.map((at) => cellOf(size, at));
    const key = positionKey(cells, cellOf(size, police), cellOf(size, thief));
    if (actions.has(key)) throw new Flaw(`entry ${index + 1} repeats an earlier position`);
    actions.set(key, { kind: move ? "move" : "barrier", cell: cellOf(size, move ?? barrier!) });
  });
  return actions;
}

function cellOf(size: number, at: z.infer<typeof point>): Cell {
  const cell = cellAt(size, at);
  if (cell === null) throw new Flaw(`${JSON.stringify(at)} is off the ${size}×${size} board`);
  return cell;
}

function describe({ board: { size, barriers }, police, thief }: Game): string {
  const name = (cell: Cell): string => JSON.stringify(pointOf(size, cell));
  const walls = barriers.length === 0
    ? "no barriers"
    : `barriers on ${barriers.map(name).join(" ")}`;
  return `with the police on ${name(police)}, the thief on ${name(thief)} and ${walls}`;
}
