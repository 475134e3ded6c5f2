/** The survival rates of docs/thief.md. `GAMES=30` gives a quick look. */
import { type Conditions, conditionsOf } from "../lib/arena/conditions.ts";
import { type ArenaGame, type Brains, playGame } from "../lib/arena/game.ts";
import type { BrainContext } from "../lib/engine/brain.ts";
import { PLAIN_SENDER, type Reputation } from "../lib/engine/player.ts";
import { Engine } from "../lib/engine/solver/mod.ts";
import { STRANGER } from "../lib/engine/tracker/mod.ts";
import { brainFor, type ScentMode } from "../mod.ts";
import type { Figure } from "./support.ts";
import { hasSurvivingLine } from "./surviving_line.ts";

const GAMES = Number(Deno.env.get("GAMES") ?? 300), SEED = 31337, SERIES = 3;
const QUIET_POLICE = ["greedy", "architect", "trapper", "lookahead6"];

/** The least rates against `greedy`, against `architect` and `trapper`, and against `lookahead6`. */
const TARGETS: readonly (readonly [ScentMode, number, number, number, lock?: true])[] = [
  ["saturating", 98, 97, 92],
  ["saturating-gaussian", 98, 97, 92],
  ["saturating-linear", 98, 97, 92],
  ["saturating-flat", 98, 97, 92],
  ["current", 98, 98, 95, true],
  ["multiplicative", 98, 98, 95, true],
  ["saturating", 98, 98, 95, true],
  ["saturating-flat", 98, 98, 95, true],
  ["late1", 78, 95, 85],
  ["late2", 62, 95, 65],
  ["none", 45, 90, 60],
];

const engine = new Engine();
const CONDITIONS = conditionsOf({ seed: SEED });

/** Unlike in the arena, the thief meets a stranger, as it does in a match. */
const UNMET: Reputation = { ...PLAIN_SENDER, ...STRANGER };
/** To expect mirrored scent and get plain is the same as the reverse. */
const { mirrored: DOUBT } = STRANGER.scent.police;
const MISLED: Reputation = {
  ...UNMET,
  scent: { ...STRANGER.scent, police: { mirrored: 1 - DOUBT, hiddenLag: null } },
};

async function survival(
  police: string,
  conditions: Partial<Conditions>,
  reputation = UNMET,
): Promise<number> {
  const brains = { police: brainFor(police, "police"), thief: brainFor("solver", "thief") };
  const first = {
    police: { reputation: PLAIN_SENDER, memory: [] },
    thief: { reputation, memory: [] },
  };
  let game: ArenaGame | undefined, survived = 0;
  for (let number = 1; number <= GAMES; number++) {
    game = await playGame(
      { ...CONDITIONS, ...conditions },
      brains,
      number,
      engine,
      game?.learned ?? first,
    );
    survived += Number(!game.captured);
  }
  return 100 * survived / GAMES;
}

/** Of the series against a wall builder that have a surviving line, the share with a survival. */
async function wallSeries(police: string): Promise<Figure> {
  const conditions = { ...CONDITIONS, series: SERIES }, builder = brainFor(police, "police");
  let context!: BrainContext, won = 0, winnable = 0;
  const brains: Brains = {
    police: (given) => builder(context = given),
    thief: brainFor("solver", "thief"),
  };
  for (let first = 1; first <= GAMES; first += SERIES) {
    let game = await playGame(conditions, brains, first, engine);
    while (game.captured && game.learned !== null) {
      game = await playGame(conditions, brains, game.number + 1, engine, game.learned);
    }
    won += Number(!game.captured);
    winnable += Number(!game.captured || hasSurvivingLine(conditions.rules, builder(context)));
  }
  const name = `${police}, series won of the ${winnable} that can be`;
  return { name, value: 100 * won / winnable, unit: "%", target: ">= 85" };
}

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [mode, greedy, ruleOfThumb, searching, beliefLock = false] of TARGETS) {
    const scent = { police: mode, thief: "current" } as const;
    for (const [at, police] of QUIET_POLICE.entries()) {
      const value = await survival(police, { claims: "hits", series: SERIES, scent, beliefLock });
      const target = `>= ${[greedy, ruleOfThumb, ruleOfThumb, searching][at]}`;
      const name = `quiet ${police}, ${mode}${beliefLock ? ", belief lock" : ""}`;
      figures.push({ name, value, unit: "%", target });
    }
  }
  for (const police of QUIET_POLICE) {
    const value = await survival(police, { claims: "hits" }, MISLED);
    figures.push({ name: `quiet ${police}, mirrored scent, first games`, value, unit: "%" });
  }
  for (const police of ["wall2", "wall3", "wall4"]) figures.push(await wallSeries(police));
  for (const police of [...QUIET_POLICE, "lookahead4", "lookahead8", "planner", "erring"]) {
    figures.push({ name: `${police} in sight`, value: await survival(police, {}), unit: "%" });
  }
  return figures;
}
