/** Whether any thief could outlast a police that always answers a position in the same way. */
import { type Action, emptyFrame, type Game, newGame, play, type Rules } from "../lib/chase/mod.ts";
import type { Brain } from "../lib/engine/brain.ts";
import { moveTo, reachOf } from "../lib/engine/position.ts";

/** The police is taken not to look at the clock until this few steps are left. */
const ENDGAME = 5;

export function hasSurvivingLine(rules: Rules, police: Brain): boolean {
  const answers = new Map<string, Action>(), lost = new Set<string>();

  function survives(game: Game): boolean {
    if (game.ending !== null) return game.ending.result === "survival";
    const { board, thief, step } = game;
    const after = (action: Action): boolean => {
      const played = play(rules, game, action);
      return played.kind === "played" && survives(played.game);
    };
    if (game.turn === "thief") return reachOf(board, thief).map(moveTo).some(after);
    const position = `${board.barriers.toSorted()} ${game.police} ${thief}`;
    if (lost.has(`${position} ${step}`)) return false;
    lost.add(`${position} ${step}`);
    const clock = Math.min(ENDGAME, rules.maxSteps - step);
    return after(answers.getOrInsertComputed(`${position} ${clock}`, () => {
      const chances = emptyFrame(rules.size).with(thief, 1);
      const belief = { chances, likeliest: thief, certain: true, scent: null };
      const cell = game.police;
      return police.choose({
        rules,
        role: "police",
        step,
        cell,
        board,
        belief,
        heard: [],
        played: [],
      });
    }));
  }
  return survives(newGame(rules));
}
