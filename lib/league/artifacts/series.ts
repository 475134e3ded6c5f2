/** A series' two artifacts: the declaration and the result. */
import { sum } from "../../platform/statistics.ts";
import type { Fields } from "../audit/loose.ts";
import { bareCommit } from "../audit/records.ts";
import { byCodePoint } from "../protocol/json.ts";
import {
  type Aggregate,
  aggregateOf,
  digestsOf,
  isTie,
  type SettledRow,
  settledRow,
} from "../protocol/settlement.ts";
import { type Identity, isoTime } from "../protocol/wire.ts";
import {
  artifactName,
  type Consensus,
  FORMAT_VERSION,
  hashOf,
  headerOf,
  safeName,
  type Series,
  TIMEZONE,
} from "./shared.ts";
import type { SubGameSummary } from "./sub_game.ts";

/** The fields of a result that the program goes on to use. `resultOf` shows them all. */
export interface ResultArtifact extends Fields {
  readonly gridlock: Fields & { readonly group_id: string };
  readonly sub_games: readonly SettledRow[];
  readonly final_result: Fields & Aggregate;
  readonly mutual_agreement: Fields & { readonly sha256: string; readonly confirmed: boolean };
}

function teamsOf({ ours, theirs }: Series): Identity[] {
  return [ours, theirs].sort((a, b) => byCodePoint(a.group_id, b.group_id));
}

export function declarationOf(series: Series, summaries: readonly SubGameSummary[]): object {
  const [group_1, group_2] = teamsOf(series).map(blockOf), groups = { group_1, group_2 };
  const last = summaries.at(-1);
  return {
    ...headerOf(series, "Who played this series, and on what hardware."),
    declaration_type: "pre_game_declaration",
    gridlock: { format: FORMAT_VERSION },
    timezone: TIMEZONE,
    game_started_at: last ? isoTime(summaries[0].startedAt) : null,
    game_ended_at: last ? isoTime(last.endedAt) : null,
    num_sub_games: summaries.length,
    max_tokens_per_game: series.tokenBudget,
    groups,
    declaration_sha256: hashOf(groups),
  };
}

function blockOf(team: Identity): object {
  const { group_id, group_name, members, repos, mcp_servers, llm_model, spec } = team;
  const hardware_spec = {
    cpu_type: spec.cpu_type ?? null,
    cpu_freq_mhz: spec.cpu_freq_mhz ?? null,
    cpu_cores: spec.cpu_cores ?? null,
    ram_gb: spec.ram_gb ?? null,
    gpu_model: spec.gpu_type ?? null,
    vram_gb: spec.vram_gb ?? null,
  };
  const block = { group_id, group_name, members, repos, mcp_servers, llm_model, hardware_spec };
  return { ...block, signature: hashOf(block) };
}

export function resultOf(
  series: Series,
  summaries: readonly SubGameSummary[],
  consensus: Consensus,
): ResultArtifact {
  const { gameId, gameUid, scoring, counted, firstMeeting } = series;
  const pair = { ours: series.ours.group_id, theirs: series.theirs.group_id };
  const settled = summaries.map((summary) => settledRow(scoring, pair, summary));
  const aggregate = aggregateOf(scoring, pair, settled);
  const digests = digestsOf(gameId, gameUid, aggregate, settled);
  const agreed = Object.values(digests).includes(consensus.received?.toLowerCase() ?? "");
  const exchanged = consensus.sent !== null || consensus.received !== null;
  const tokens = sum(summaries.map(({ tokens }) => tokens));
  const header = headerOf(series, "The scores of a whole series, as one team reports them.");
  return {
    ...header,
    links: { ...header.links, github: byGroup(series, (team) => team.repos) },
    report_type: "final_game_result",
    gridlock: { format: FORMAT_VERSION, group_id: pair.ours },
    league: { counted, ...scoring.tieRule && { tie_rule: scoring.tieRule } },
    timezone: TIMEZONE,
    groups: teamsOf(series).map((team) => team.group_id),
    num_sub_games: summaries.length,
    sub_games: summaries.map((summary, at) => rowOf(series, summary, settled[at])),
    final_result: {
      ...aggregate,
      tokens_total_series: byGroup(series, (team) => team === series.ours ? tokens : 0),
      games_played_including_this: byGroup(
        series,
        ({ counted_games_played: before }) => before === null ? null : before + Number(counted),
      ),
      first_meeting_between_groups: firstMeeting,
      diversity_reward_applied: byGroup(
        series,
        (team) => counted && firstMeeting && team.group_id === aggregate.winner_group,
      ),
    },
    mutual_agreement: {
      sha256: digests[series.agreement],
      confirmed: summaries.length > 0 && summaries.every((summary) => summary.confirmed) &&
        (agreed || consensus.received === null),
      series_consensus_sha: digests.series_digest,
      ...exchanged && { peer_consensus_sha: consensus.received, series_consensus_agreed: agreed },
    },
  };
}

function rowOf(series: Series, summary: SubGameSummary, settled: SettledRow): SettledRow & Fields {
  const { ours } = series, log = artifactName("log", series.gameId, summary.number);
  return {
    ...settled,
    tie: isTie(settled),
    steps: summary.steps,
    started_at: isoTime(summary.startedAt),
    ended_at: isoTime(summary.endedAt),
    github_commit: byGroup(
      series,
      (team) => team === ours ? bareCommit(ours.github_commit) : summary.theirCommit,
    ),
    tokens: byGroup(series, (team) => team === ours ? summary.tokens : 0),
    log_files: byGroup(series, (team) => `${safeName(team.group_id)}/${log}`),
    audit: {
      log_verified: summary.confirmed,
      tampered: summary.verdict.kind === "tampered",
      opponent_present: summary.theirClaim !== null,
      results_agree: summary.theirClaim === summary.result,
      opponent_result_claim: summary.theirClaim,
      verdict: summary.verdict.kind,
      records_sha256: summary.recordsSha256,
    },
  };
}

function byGroup<T>(series: Series, valueFor: (team: Identity) => T): Record<string, T> {
  return Object.fromEntries(teamsOf(series).map((team) => [team.group_id, valueFor(team)]));
}
