import { LEAGUE_SCORING, type Role } from "../../lib/chase/mod.ts";
import { LEAGUE_TERMS } from "../../lib/chase/terms.ts";
import { LEAGUE_GAME_JSON } from "../../lib/league/settings/game_json.ts";
import type { Plan } from "../../lib/league/peer/plan.ts";

export const TIMEOUTS = {
  greeting: 300_000,
  turn: 180_000,
  audit: 60_000,
  consensus: 180_000,
  grace: 10_000,
  move: 28_000,
};

export function planFor(groupId: string, firstRole: Role, changes: Partial<Plan> = {}): Plan {
  return {
    terms: LEAGUE_TERMS,
    scoring: LEAGUE_SCORING,
    gameJson: LEAGUE_GAME_JSON,
    tokenBudget: 200_000,
    identity: {
      group_id: groupId,
      group_name: groupId,
      members: [groupId],
      repos: {},
      mcp_servers: {},
      llm_model: null,
      counted_games_played: 0,
      github_commit: "a".repeat(40),
      spec: { os: "Test", cpu_cores: 2 },
    },
    codeVersion: "test",
    games: 6,
    firstRole,
    roleOrder: "odd_even",
    only: null,
    runId: null,
    opponentId: null,
    gameId: null,
    gameUid: null,
    locks: {},
    beliefLock: false,
    counted: false,
    firstMeeting: true,
    met: [],
    consensus: null,
    agreement: "settlement_hash",
    scentModel: "subtractive",
    timeouts: TIMEOUTS,
    ...changes,
  };
}
