/** From the minds that the options describe to minds that can play, and what they will cost. */
import type { ServiceLimits } from "../../models/gatekeeper/mod.ts";
import { sum } from "../../platform/statistics.ts";
import { count } from "../../platform/text.ts";
import { solverMind } from "../../table/duel/builtin_minds.ts";
import type { Entrant } from "../../table/duel/duel.ts";
import type { MindSpec } from "../../table/duel/mind_spec.ts";
import type { TokenMeter } from "../../table/duel/model_mind.ts";
import { type DuelPlan, isBuiltIn, labelOf, type Run } from "../../table/duel/plan.ts";
import { money } from "../../table/duel/standings.ts";
import { gameNamed } from "../../table/games/mod.ts";
import type { LockRules } from "../../table/lock/lock.ts";

/** Enough to keep the searches busy. */
const BUILT_IN_CONCURRENCY = 8;

/** For one call: a prompt as measured, and a reply of a sentence or two. */
const USUAL_TOKENS = { board: 1800, lock: 900, reply: 100 };

/** By label. `workers` takes what must be closed. Throws a `UserError` if a mind cannot be set up. */
export async function loadEntrants(
  specs: readonly MindSpec[],
  lock: LockRules | undefined,
  options: {
    readonly config?: string;
    readonly concurrency?: number;
    readonly "token-cap"?: number;
  },
  workers: DisposableStack,
): Promise<Map<string, Entrant>> {
  const entrants = new Map<string, Entrant>();
  const meter = { used: 0, cap: options["token-cap"] ?? Infinity };
  for (const spec of specs) {
    const { mind: name, play, access, path } = spec, label = labelOf(name);
    const asked = access.concurrency ?? options.concurrency;
    if (isBuiltIn(name)) {
      const mind = solverMind(lock, name.backend === "random" ? 1 : play.random);
      entrants.set(label, { mind, queue: "built-in", concurrency: asked ?? BUILT_IN_CONCURRENCY });
    } else if (path !== undefined) {
      const { moduleMind } = await import("../../table/duel/module_mind.ts");
      const mind = workers.use(await moduleMind(path, access));
      entrants.set(label, { mind, queue: label, concurrency: asked ?? 1 });
    } else entrants.set(label, await modelEntrant(spec, asked, options.config, meter));
  }
  return entrants;
}

async function modelEntrant(
  { mind: { backend, model }, play, access }: MindSpec,
  asked: number | undefined,
  config: string | undefined,
  meter: TokenMeter,
): Promise<Entrant> {
  const [{ loadSettings }, { loadModel, serviceOf }, { modelMind }] = await Promise.all([
    import("../../league/settings/load.ts"),
    import("../../models/providers/mod.ts"),
    import("../../table/duel/model_mind.ts"),
  ]);
  const { talk, limits } = loadSettings({ config });
  const choice = {
    provider: backend === "ollama" || backend === "openai" ? backend : "claude_api",
    model,
    ollamaUrl: play.base_url ?? talk.ollamaUrl,
    baseUrl: play.base_url,
    keyVariable: access.key_env,
  } as const;
  const service = serviceOf(choice, limits);
  // Two games at once would make Ollama swap models, or halve each one's memory.
  const concurrency = asked ?? (backend === "ollama" ? 1 : service.limits.concurrent);
  const allowed = widened(
    { ...service.limits, daily: access.daily_quota ?? service.limits.daily },
    concurrency,
    access.requests_per_minute,
  );
  const loaded = loadModel(choice, { ...service, limits: allowed });
  const mind = modelMind(loaded, play, meter);
  const { price_in: input, price_out: output } = access;
  const prices = input === undefined || output === undefined ? undefined : { input, output };
  return { mind, queue: `${service.name} ${play.base_url} ${concurrency}`, concurrency, prices };
}

/** A mind's own rate and concurrency, with a breaker that they do not trip. */
function widened(
  limits: ServiceLimits,
  concurrency: number,
  rate: number | undefined,
): ServiceLimits {
  if (rate === undefined && concurrency <= limits.concurrent) return limits;
  const perMinute = rate ?? limits.perMinute, concurrent = Math.max(concurrency, limits.concurrent);
  const burst = Math.ceil(perMinute * limits.burstSeconds / 60) + 3 * concurrent;
  return { ...limits, perMinute, concurrent, burstCalls: Math.max(limits.burstCalls, burst) };
}

/** A line for each model, on the games that it has yet to play. Null if there is no such line. */
export function estimateOf(
  specs: readonly MindSpec[],
  duels: readonly { readonly plan: DuelPlan; readonly unplayed: readonly Run[] }[],
): string | null {
  const models = specs.filter(({ mind, path }) => !isBuiltIn(mind) && path === undefined);
  const lines = models.flatMap(({ mind, access: { price_in, price_out = 0 } }) => {
    const games = duels.flatMap(({ plan: { game, lock }, unplayed }) =>
      unplayed.filter((run) => labelOf(run.mind) === labelOf(mind)).map(({ analysis }) => {
        const calls = lock?.attempts ?? gameNamed(game)!.usualMoves * (analysis ? 2 : 1);
        return { calls, input: calls * (lock ? USUAL_TOKENS.lock : USUAL_TOKENS.board) };
      })
    );
    if (games.length === 0) return [];
    const calls = sum(games.map((game) => game.calls));
    const input = sum(games.map((game) => game.input)), output = calls * USUAL_TOKENS.reply;
    const tokens = Number((input + output).toPrecision(2));
    const cost = price_in === undefined
      ? ""
      : `, costing ${money((input * price_in + output * price_out) / 1e6)}`;
    return `Estimate for ${labelOf(mind)}: ${count(games.length, "game")}, ` +
      `about ${count(calls, "call")} and ${count(tokens, "token")}${cost}.`;
  });
  if (lines.length === 0) return null;
  return [...lines, "A model that thinks uses more; --token-cap N sets a limit."].join("\n");
}
