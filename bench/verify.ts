/** `verify` as users run it, on two-sided logs of full-length games. */
import {
  actionsOf,
  byRole,
  LEAGUE_SCORING,
  newOwnState,
  rival,
  type Role,
} from "../lib/chase/mod.ts";
import { LEAGUE_TERMS as terms, rulesOf } from "../lib/chase/terms.ts";
import { type Series, writeSeries, writeSubGame } from "../lib/league/artifacts/mod.ts";
import { auditSubGame, type Evidence } from "../lib/league/audit/mod.ts";
import { sealTurn } from "../lib/league/protocol/payloads.ts";
import { bareIdentity } from "../lib/league/protocol/wire.ts";
import { pick, seededRandom } from "../lib/platform/random.ts";
import { type Figure, medianOf, timed } from "./support.ts";

const DISTINCT_SERIES = 20;
const TEAMS = ["alpha", "beta"];

export async function measure(): Promise<Figure[]> {
  const root = Deno.makeTempDirSync();
  try {
    for (let seed = 0; seed < DISTINCT_SERIES; seed++) writeBothTeams(`${root}/${seed}`, seed);
    const log = `${root}/0/alpha/log_alpha-vs-beta_g01.json`;
    const single = await medianOf(15, async () => (await timed(["verify", log])).seconds);
    const few = await verifyCopies(root, 10_000, 1), many = await verifyCopies(root, 100_000, 1);
    const joined = await verifyCopies(root, 10_000, 2),
      rate = { unit: "logs/s", target: ">= 1000" };
    return [
      { name: "verify one log, start to exit", value: single, unit: "s" },
      { name: "verify 10,000 logs", value: few.rate, ...rate },
      { name: "verify 10,000 logs, both teams joined", value: joined.rate, ...rate },
      { name: "verify 10,000 logs, peak memory", value: few.megabytes, unit: "MB" },
      { name: "verify 100,000 logs, peak memory", value: many.megabytes, unit: "MB" },
    ];
  } finally {
    Deno.removeSync(root, { recursive: true });
  }
}

async function verifyCopies(
  root: string,
  logs: number,
  teams: number,
): Promise<{ rate: number; megabytes: number }> {
  const copies = `${root}/${logs}x${teams}`;
  for (let run = 0; run * 6 * teams < logs; run++) {
    for (const team of TEAMS.slice(0, teams)) {
      const original = `${root}/${run % DISTINCT_SERIES}/${team}`,
        folder = `${copies}/${run}/${team}`;
      Deno.mkdirSync(folder, { recursive: true });
      for (const { name } of Deno.readDirSync(original)) {
        Deno.linkSync(`${original}/${name}`, `${folder}/${name}`);
      }
    }
  }
  const { stdout, seconds, megabytes } = await timed(["verify", "--json", copies], {
    sampleMs: 500,
  });
  return { rate: stdout.trimEnd().split("\n").length / seconds, megabytes };
}

/** A walk that keeps to the role's own rows, so that every game lasts. */
function walk(role: Role, subGame: number, seed: number): ReturnType<typeof sealTurn>[] {
  const rules = rulesOf(terms), random = seededRandom(seed, subGame);
  let own = newOwnState(rules, role, "subtractive");
  return Array.from({ length: rules.maxSteps - Number(role === "police") }, () => {
    const moves = actionsOf(rules, own.board, "thief", own.cell).filter(({ cell }) =>
      cell < 3 * rules.size === (role === "police")
    );
    const spoken = {
      action: pick(random, moves),
      hint: "I moved north, past Harlem.",
      intent: "truth",
    } as const;
    const sealed = sealTurn(rules, own, spoken, {
      subGame,
      nonce: crypto.randomUUID(),
      timestamp: new Date().toISOString(),
    });
    own = sealed.own;
    return sealed;
  });
}

function writeBothTeams(folder: string, seed: number): void {
  const identities = TEAMS.map(bareIdentity);
  const games = [1, 2, 3, 4, 5, 6].map((number) =>
    byRole("police", walk("police", number, seed), walk("thief", number, seed))
  );
  for (const [team, ours] of identities.entries()) {
    const series: Series = {
      gameId: "alpha-vs-beta",
      gameUid: "bench",
      terms,
      scoring: LEAGUE_SCORING,
      gameJson: "{}",
      ours,
      theirs: identities[1 - team],
      tokenBudget: 0,
      agreement: "settlement_hash",
      counted: false,
      firstMeeting: true,
      beliefLock: false,
    };
    const summaries = games.map((game, at) => {
      const role: Role = at % 2 === team ? "police" : "thief", theirs = game[rival(role)];
      const evidence: Evidence = {
        terms,
        number: at + 1,
        role,
        result: "survival",
        gameUid: "bench",
        greetingNonces: { police: `${seed}`, thief: `${seed}` },
        records: game[role].map(({ record }) => record),
        sent: game[role].map(({ turn }) => turn),
        received: theirs.map(({ turn }) => turn),
        reveal: {
          sender: rival(role),
          result_claim: "survival",
          records: theirs.map(({ record }) => record),
        },
      };
      const report = {
        evidence,
        audit: auditSubGame(evidence),
        result: evidence.result,
        startedAt: 1,
        endedAt: 2,
        tokens: 0,
        remarks: [],
      };
      return writeSubGame(`${folder}/${ours.group_id}`, series, report);
    });
    writeSeries(`${folder}/${ours.group_id}`, series, summaries, { sent: null, received: null });
  }
}
