import { z } from "zod";
import { printable } from "../../platform/text.ts";
import type { Seat } from "../search/search.ts";
import { Meta } from "./transcript.ts";

export const MAX_GAMES = 10_000;
export const MAX_MINDS = 8;

const MindName = Meta.pick({ backend: true, model: true, name: true, settings: true })
  .extend({ backend: z.enum(["solver", "random", "anthropic", "ollama", "openai", "module"]) });

/** All that decides a duel's games, so that two equal plans are the same duel. */
export const DuelPlan = z.object({
  game: z.string(),
  minds: z.array(MindName).min(1).max(MAX_MINDS),
  seed: z.int(),
  games: z.int().min(1).max(MAX_GAMES),
  /** Set for the lock. */
  lock: z.object({ length: z.int(), alphabet: z.string(), attempts: z.int() }).optional(),
  /** Set for a board game. */
  board: z.object({
    analysis: z.enum(["on", "off", "both"]),
    opponent: z.string(),
    /** Whom player 1 faces, if not `opponent`. */
    second_player: z.string().optional(),
    iterations: z.int(),
    /** Null means player 1 on even seeds and player 2 on odd ones. */
    play_as: z.int().nullable(),
    /** The minds face each other, and no opponent. */
    round_robin: z.literal(true).optional(),
    /** Random moves that begin each game. */
    opening: z.int().optional(),
    /** The iterations of the grading search, if not the usual. */
    grading: z.int().optional(),
  }).optional(),
});

export type MindName = z.infer<typeof MindName>;
export type DuelPlan = z.infer<typeof DuelPlan>;

/** One game of one mind. */
export interface Run {
  readonly mind: MindName;
  readonly seed: number;
  /** These three are undefined for the lock. */
  readonly analysis?: boolean;
  readonly seat?: Seat;
  readonly opponent?: string;
  /** Its transcript's name in the duel's folder. */
  readonly file: string;
}

/**
 * Each game as its one run, or in a round robin its two. They come seed by seed, so that a duel cut
 * short has still compared the minds on the same games.
 */
export function gamesOf({ minds, seed: first, games, board }: DuelPlan): Run[][] {
  const modes = board
    ? { on: [true], off: [false], both: [true, false] }[board.analysis]
    : [undefined];
  const entries = minds.flatMap((mind, index) =>
    modes.map((analysis) => {
      const name = labelOf(mind).replace(/[^\w.]+/g, "-").slice(0, 80);
      const stem = `${index + 1}-${name}${analysis === false ? "-unaided" : ""}`;
      return { mind, analysis, stem };
    })
  );
  return Array.from({ length: games }, (_, game) => first + game).flatMap((seed) => {
    const runOf = ({ stem, ...entry }: typeof entries[number], ending: string = ""): Run => (
      { ...entry, seed, file: `${seed}-${stem}${ending}.json` }
    );
    if (!board) return entries.map((entry) => [runOf(entry)]);
    if (!board.round_robin) {
      const seat = (board.play_as === null ? seed % 2 : board.play_as - 1) as Seat;
      const opponent = seat === 0 && board.second_player || board.opponent;
      return entries.map((entry) => [{ ...runOf(entry), seat, opponent }]);
    }
    return entries.flatMap((one) =>
      entries.filter((other) => other !== one).map((other) =>
        [[one, other], [other, one]].map(([own, rival], seat): Run => ({
          ...runOf(own, `-as-${seat + 1}-against-${rival.stem}`),
          seat: seat as Seat,
          opponent: entrantName({ ...rival.mind, analysis: rival.analysis }),
        }))
      )
    );
  });
}

type Named = Pick<Meta, "backend" | "model" | "name" | "analysis">;

/** A mind as `--minds` spells it. */
export function labelOf({ backend, model, name }: Named): string {
  return printable(name ?? (model === null ? backend : `${backend}:${model}`), 200);
}

/** A mind without the analysis counts as another entrant than the same mind with it. */
export function entrantName(mind: Named): string {
  return labelOf(mind) + (mind.analysis === false ? ", no analysis" : "");
}

/** `solver` or `random`, whose games cost nothing and cannot fail. */
export function isBuiltIn({ model }: Named): boolean {
  return model === null;
}
