/** From the settings and the command line to the series that `play` will play. */
import { join, resolve } from "node:path";
import { rival, type Role } from "../../chase/mod.ts";
import { isPluginPath } from "../../engine/plugin.ts";
import { UserError } from "../../platform/errors.ts";
import { nextNumber, type PeerConfig } from "../../league/peer/plan.ts";
import { byCodePoint } from "../../league/protocol/json.ts";
import { identityOf } from "../../league/settings/identity.ts";
import type { Settings } from "../../league/settings/settings.ts";
import { VERSION } from "../../platform/version.ts";
import type { Arguments } from "../command.ts";
import type { spec } from "./options.ts";
import type { SparringConfig } from "./partner.ts";

export type Options = Arguments<typeof spec>["options"];

/** Peers that hold us to the league's 30 s must have our turn by then. */
const MOVE_LIMIT_MS = 28_000;
/** A partner that fails says so, and otherwise only a person or a slow start keeps us waiting. */
const SPARRING_TIMEOUT_MS = 24 * 60 * 60 * 1000;

export async function peerConfigFor(settings: Settings, options: Options): Promise<PeerConfig> {
  const { terms, scoring, gameJson, tokenBudget, team, network, league } = settings;
  if (options.counted && (options.games ?? terms.num_games) !== terms.num_games) {
    throw new UserError(`A counted series plays all ${terms.num_games} sub-games: drop --games.`);
  }
  // By the league's custom, the group whose id sorts first is the police in sub-game 1.
  const sortsLast = league.opponentId !== null && byCodePoint(team.group_id, league.opponentId) > 0;
  const firstRole = options.role ?? (sortsLast ? "thief" : "police");
  const config: PeerConfig = {
    plan: {
      terms,
      scoring,
      gameJson,
      tokenBudget,
      ...league,
      timeouts: { ...settings.timeouts, move: MOVE_LIMIT_MS },
      identity: await identityOf(team),
      codeVersion: VERSION,
      games: options.games ?? terms.num_games,
      firstRole,
      only: options.only ?? null,
      runId: crypto.randomUUID(),
      counted: options.counted === true,
      scentModel: settings.play.scentModel,
    },
    ...network,
    opponentUrls: network.opponentUrls ?? bothRoles(""),
    folder: resolve(join(settings.paths.logs, team.group_id)),
    trace: options.trace !== undefined,
    journal: options.fresh ? "fresh" : "resume",
  };
  if (nextNumber(config.plan, 0) === null) {
    throw new UserError(`We are never the ${options.only} in this series: drop --only or --games.`);
  }
  return config;
}

/** Our config moved to loopback, and the sparring partner's that faces it. */
export function sparringConfigs(
  config: PeerConfig,
  { port: ownPort, sparring: brain }: Options,
  seed: number,
  budgetMs: number,
): { readonly ours: PeerConfig; readonly theirs: SparringConfig } {
  const host = "127.0.0.1";
  using first = Deno.listen({ hostname: host, port: 0 });
  using second = Deno.listen({ hostname: host, port: 0 });
  const port = ownPort ?? first.addr.port, theirPort = second.addr.port;
  const urls = (to: number): Record<Role, string> => bothRoles(`http://${host}:${to}/mcp`);
  const { identity, timeouts, firstRole } = config.plan;
  const id = identity.group_id === "sparring" ? "sparring-2" : "sparring";
  // What was agreed with a real opponent has no place in a practice game's files.
  const plan = {
    ...config.plan,
    opponentId: id,
    gameId: null,
    gameUid: null,
    consensus: null,
    timeouts: {
      ...timeouts,
      greeting: SPARRING_TIMEOUT_MS,
      turn: SPARRING_TIMEOUT_MS,
      move: SPARRING_TIMEOUT_MS,
    },
  };
  const ours: PeerConfig = {
    ...config,
    plan,
    host,
    port,
    opponentUrls: urls(theirPort),
    journal: "none",
  };
  const partner = {
    ...identity,
    group_id: id,
    group_name: "Sparring partner",
    members: [id],
    repos: {},
    mcp_servers: {},
    llm_model: "template-zero-token",
    counted_games_played: 0,
  };
  const theirs: PeerConfig = {
    ...ours,
    plan: {
      ...plan,
      identity: partner,
      runId: crypto.randomUUID(),
      opponentId: identity.group_id,
      firstRole: rival(firstRole),
    },
    port: theirPort,
    opponentUrls: urls(port),
    folder: null,
    trace: false,
  };
  const named = brain && isPluginPath(brain) ? resolve(brain) : brain;
  const brains = { police: named ?? "architect", thief: named ?? "openspace" };
  return { ours, theirs: { config: theirs, brains, seed, budgetMs } };
}

function bothRoles(url: string): Record<Role, string> {
  return { police: url, thief: url };
}
