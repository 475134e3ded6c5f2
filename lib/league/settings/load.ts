import { basename, join, resolve } from "node:path";
import type { Role } from "../../chase/mod.ts";
import { isPluginPath } from "../../engine/plugin.ts";
import { UserError } from "../../platform/errors.ts";
import { isLoopback } from "../../platform/network.ts";
import { printable } from "../../platform/text.ts";
import { countedSoFar, entriesOf, isInPlay, type LedgerEntry } from "../season/ledger.ts";
import {
  groupId,
  isBeliefLock,
  LOCK_KEYS,
  lockedScentModel,
  milliseconds,
  parseTyped,
  peerUrl,
  sameGroup,
} from "./fields.ts";
import {
  fileIn,
  findOpponent,
  opponentNamed,
  stockFolder,
  teamFolders,
  withOpponent,
} from "./folder.ts";
import { type Agreement, LEAGUE_GAME_JSON, readAgreement } from "./game_json.ts";
import { type Preferences, readPreferences } from "./game_toml.ts";
import { readLimits } from "./rate_limits.ts";
import { type Settings, STOCK_TEAMS } from "./settings.ts";
import { parseSource } from "./source.ts";

const LIMITS_FILE = "rate_limits.json";

export interface LoadOptions {
  /** The settings folder. By default `config/<role>`, or the league's defaults if that is absent. */
  readonly config?: string;
  readonly role?: Role;
  /** Holds `game.json` to the league's minimums and fixed terms, as `league.counted` also does. */
  readonly counted?: boolean;
  // The command line's options, which win over `game.toml`.
  readonly group?: string;
  readonly port?: number;
  /** A URL, or the name of a saved opponent. */
  readonly opponent?: string;
  /** A sparring brain. With one, no opponent's URL in the settings is called. */
  readonly sparring?: string;
  readonly only?: Role;
  readonly logs?: string;
  readonly seed?: number;
  readonly brain?: string;
  readonly "police-brain"?: string;
  readonly "thief-brain"?: string;
}

/** {@link loadSettings} for a command that acts as a team, and so must not be `gridblue` by mistake. */
export function loadTeamSettings(options: LoadOptions): Settings {
  const settings = findSettings(options);
  if (!settings.unset.includes("group_id")) return settings;
  const { config } = settings.paths, own = fileIn(config, "game.toml");
  if (config !== null && basename(resolve(config, "..")) === "opponents") {
    throw new UserError(
      `${config} is a saved opponent. Give --config the team's folder, ${join(config, "../..")}.`,
    );
  }
  if (own === null || Object.keys(Object(own.data)).length > 0) return settings;
  throw new UserError(
    `${own.path} is empty, so it does not say who we are. Restore it, or set group_id under [game].`,
  );
}

/** Without `--config`, a team's folder in the working folder comes before the defaults. */
function findSettings(options: LoadOptions): Settings {
  const found = options.config === undefined && options.group === undefined ? teamFolders() : [];
  if (found.length === 0) return loadSettings(options);
  const stock = stockFolder(options.only ?? options.role ?? "police"), names = found.join(", ");
  if (stock === null && found.length > 1) {
    throw new UserError(
      `There are several settings folders here (${names}): choose with --config.`,
    );
  }
  const settings = loadSettings({ ...options, config: stock ?? found[0] });
  const notice = `No --config was given, so we are ${settings.team.group_id}, from ` +
    (stock === null ? `${found[0]}.` : `${stock} and not from ${names}.`);
  return { ...settings, notices: [printable(notice), ...settings.notices] };
}

/** The same settings as they apply to a series against `groupId`, if that opponent is saved. */
export function settingsAgainst(
  settings: Settings,
  options: LoadOptions,
  groupId: string,
): Settings {
  const { config } = settings.paths, saved = findOpponent(config, groupId);
  return saved
    ? loadSettings({ ...options, config: config!, opponent: basename(saved) })
    : settings;
}

/** Reads a team's settings, or throws a `UserError` that gives the file, the line and the cause. */
export function loadSettings(options: LoadOptions = {}): Settings {
  const role = options.only ?? options.role ?? "police", typed = options.opponent?.trim();
  const folder = options.config ?? stockFolder(role);
  const own = fileIn(folder, "game.toml") ?? parseSource("game.toml", "");
  const url = typed && /[:/]/.test(typed) ? parseTyped(peerUrl, typed, "--opponent") : undefined;
  const opponent = typed && !url ? opponentNamed(folder, typed) : null;
  const gameJson = fileIn(opponent, "game.json") ?? fileIn(folder, "game.json");
  if (gameJson === null && folder !== null) {
    throw new UserError(
      `${folder} has no game.json. "gridlock init DIR" writes a settings folder.`,
    );
  }
  const agreed = gameJson ?? parseSource("game.json", LEAGUE_GAME_JSON);
  const { value: written, unused } = readPreferences(opponent ? withOpponent(own, opponent) : own);
  const agreement = readAgreement(agreed, options.counted || written.league.counted);
  const allowances = readLimits(fileIn(folder, LIMITS_FILE) ?? parseSource(LIMITS_FILE, "{}"));

  const { game, network, trash_talk: talk, email, paths } = written;
  const ours = options.group === undefined
    ? game.group_id ?? STOCK_TEAMS[role].groupId
    : parseTyped(groupId, options.group, "--group");
  const port = options.port ?? network.my_port ?? STOCK_TEAMS[role].port;
  const ledger = folder === null ? null : resolve(folder, paths.ledger ?? "ledger.json");
  const { opponent_id: opponentId, tie_rule: tieRule } = written.league;
  // A series that is being resumed keeps its number, whatever has been played since.
  const entries = entriesOf(ledger, ours);
  const resumed = entries.find((entry) => isInPlay(entry, opponentId));
  const history = entries.filter((entry) => entry !== resumed);
  const played = resumed
    ? resumed.number - 1
    : Math.max(game.counted_games_played, countedSoFar(history));
  const { terms, scoring, tokenBudget, season, responseMs } = agreement;
  const timeouts = timeoutsOf(written, responseMs);
  return {
    terms,
    tokenBudget,
    season,
    timeouts,
    scoring: { ...scoring, ...tieRule && { tieRule } },
    gameJson: agreed.text,
    team: teamOf(written, ours, port, played),
    unset: [
      ...options.group ?? game.group_id ? [] : ["group_id" as const],
      ...game.members.length > 0 ? [] : ["members" as const],
    ],
    network: {
      ...networkOf(written, port, timeouts),
      ...url
        ? { opponentUrls: { police: url, thief: url } }
        : options.sparring && { opponentUrls: null },
    },
    league: leagueOf(written, history),
    play: playOf(written, options, folder, agreement),
    talk: {
      provider: talk.provider,
      model: talk.model ?? null,
      everyNSteps: talk.every_n_steps,
      deadlineMs: Math.min(milliseconds(written.llm.step_deadline_seconds), responseMs / 2),
      ollamaUrl: talk.ollama_url ?? (Deno.env.get("OLLAMA_URL") || "http://127.0.0.1:11434"),
      baseUrl: talk.base_url,
    },
    email: {
      send: email.send_friendlies || written.league.counted,
      recipients: email.recipient,
      forbidden: email.enabled === false,
    },
    limits: allowances.limits,
    paths: { logs: options.logs ?? paths.logs_dir ?? "logs", config: folder, ledger, opponent },
    notices: unusedNotice(opponent ? `${folder} and ${opponent}` : folder, {
      "game.json": agreement.unused,
      "game.toml": unused,
      [LIMITS_FILE]: allowances.unused,
    }),
  };
}

function teamOf(
  { game, trash_talk: talk }: Preferences,
  groupId: string,
  port: number,
  played: number,
): Settings["team"] {
  const bothRoles = (given: typeof game.repos, fallback: string): Record<string, string> => ({
    cop: given.police ?? given.thief ?? fallback,
    thief: given.thief ?? given.police ?? fallback,
  });
  // An address that is copied from git may hold a token.
  const [cop, thief] = Object.values(bothRoles(game.repos, ""))
    .map((address) => address.replace(/^(https?:\/\/)[^/]*@/i, "$1"));
  return {
    group_id: groupId,
    group_name: game.group_name ?? groupId,
    // Some peers refuse a greeting that lists nobody.
    members: game.members.length > 0 ? game.members : [groupId],
    // `reposOf` fills empty addresses from git, and leaves missing ones empty.
    repos: cop !== "" || game.declare_origin ? { cop, thief } : {},
    mcp_servers: bothRoles(game.mcp_servers, `http://127.0.0.1:${port}/mcp`),
    llm_model: talk.provider === "template" ? "template-zero-token" : talk.model ?? talk.provider,
    counted_games_played: played,
  };
}

function timeoutsOf({ network }: Preferences, responseMs: number): Settings["timeouts"] {
  return {
    greeting: milliseconds(network.connect_timeout_seconds),
    turn: milliseconds(network.turn_timeout_seconds ?? Math.max(180, responseMs / 1000)),
    audit: milliseconds(network.audit_timeout_seconds),
    consensus: milliseconds(network.consensus_timeout_seconds),
    grace: milliseconds(network.call_timeout_seconds),
  };
}

function networkOf(
  { game, network }: Preferences,
  port: number,
  { turn, grace: callTimeoutMs }: Settings["timeouts"],
): Settings["network"] {
  const { police = network.opponent_url, thief = network.opponent_url } = network.opponent_urls;
  const declared = Object.values(game.mcp_servers).filter((url) => url && !isLoopback(url));
  const hosts = [...network.public_hosts, ...declared.map((url) => new URL(url).hostname)];
  const watchdogMs = milliseconds(network.watchdog_timeout_seconds);
  return {
    host: network.host,
    port,
    opponentUrls: police && thief ? { police, thief } : null,
    publicHosts: [...new Set(hosts)],
    callTimeoutMs,
    retryIntervalMs: milliseconds(network.retry_interval_seconds),
    // Firing first would cut short a wait that the opponent is entitled to.
    watchdogTimeoutMs: Math.max(watchdogMs, turn + callTimeoutMs),
  };
}

function leagueOf(
  { game, league }: Preferences,
  history: readonly LedgerEntry[],
): Settings["league"] {
  const met = history.filter(({ mail }) => mail !== "void").map((entry) => entry.opponent_id);
  return {
    opponentId: league.opponent_id ?? null,
    gameId: game.series_id ?? null,
    gameUid: game.series_uid ?? null,
    roleOrder: league.role_order,
    counted: league.counted,
    firstMeeting: league.first_meeting && !met.some((id) => sameGroup(id, league.opponent_id)),
    met,
    consensus: league.series_consensus ? league.consensus_digest : null,
    agreement: league.agreement_digest ?? null,
    locks: Object.fromEntries(LOCK_KEYS.flatMap((key) => league[key] ? [[key, league[key]]] : [])),
    beliefLock: isBeliefLock(league.info_mode_sha256),
  };
}

function playOf(
  { strategy, league, smell, play }: Preferences,
  options: LoadOptions,
  folder: string | null,
  { responseMs, scentModel: agreedScent }: Agreement,
): Settings["play"] {
  const brain = (role: Role): string => {
    const typed = (options[`${role}-brain`] ?? options.brain)?.trim();
    const name = typed ?? strategy[`${role}_brain`] ?? "solver";
    return isPluginPath(name) ? resolve(typed ? "." : folder ?? ".", name) : name.toLowerCase();
  };
  return {
    brains: { police: brain("police"), thief: brain("thief") },
    // A third for the move and a half for the hint leave time to deliver the turn.
    moveBudgetMs: Math.min(milliseconds(strategy.move_budget_seconds), responseMs / 3),
    scentModel: lockedScentModel(league.scent_model_sha256) ?? smell.decay_mode ?? agreedScent ??
      "subtractive",
    seed: options.seed ?? play.seed ?? null,
    paceMs: play.step_speed_seconds === undefined ? null : milliseconds(play.step_speed_seconds),
  };
}

function unusedNotice(folder: string | null, byFile: Record<string, readonly string[]>): string[] {
  const lists = Object.entries(byFile)
    .filter(([, keys]) => keys.length > 0)
    .map(([file, keys]) => `${file}: ${[...new Set(keys)].join(", ")}`);
  if (lists.length === 0) return [];
  return [
    printable(`Ignored in ${folder}, as Gridlock has no use for them. ${lists.join("; ")}.`, 1000),
  ];
}
