import { join } from "node:path";
import { resultOf } from "../../lib/league/artifacts/series.ts";
import { loadSettings } from "../../lib/league/settings/load.ts";
import { writeSettings } from "../settings/support.ts";
import { scratch } from "../support/cli.ts";
import { ACCOUNT, startGoogle } from "./google_stand_in.ts";

export const COUNTED =
  `[league]\n# counted = true, said a comment\ncounted = true # armed\nopponent_id = "them"`;
export const FRIENDLY =
  `[email]\nsend_friendlies = true\nrecipient = "us@example.com, them@example.com"`;

const QUICK = { requests_per_minute: 60_000, dos_max_in_window: 1000, retry_after_seconds: 0 };

/** A signed-in team in a scratch folder, with a stand-in for Google. `env` points a process at both. */
export async function team(toml) {
  const home = scratch(), google = await startGoogle();
  const env = {
    XDG_STATE_HOME: join(home.path, "state"),
    P2P_GMAIL_TOKEN: join(home.path, "token.json"),
    GRIDLOCK_GOOGLE_URL: google.url,
  };
  Deno.writeTextFileSync(env.P2P_GMAIL_TOKEN, JSON.stringify(ACCOUNT));
  const config = join(home.path, "team");
  const configure = (text, folder = config) =>
    writeSettings(folder, {
      "game.toml":
        `game.group_id = "us"\ngame.members = ["A member"]\nnetwork.opponent_url = "${google.url}/mcp"\n${text}`,
      "rate_limits.json": { rate_limits: { services: { gmail: QUICK } } },
    });
  configure(toml);
  const settings = (folder = config) => loadSettings({ config: folder });
  let played = 0;

  /** Saves a series that we won, and returns the path of its result. */
  function play({ theirs = "them", games = 6, each = () => ({}), received = null, ...rest } = {}) {
    const { scoring, team: ours, league } = settings();
    const series = {
      gameId: `${theirs}-vs-us`,
      gameUid: "uid",
      scoring,
      ours,
      ...rest,
      theirs: { ...ours, group_id: theirs, repos: { cop: "https://example.com/שוטר" } },
      counted: league.counted,
      firstMeeting: true,
      agreement: "settlement_hash",
      ...rest,
    };
    const summaries = Array.from({ length: games }, (_, at) => {
      const [role, result] = at % 2 === 0 ? ["police", "capture"] : ["thief", "survival"];
      return {
        number: at + 1,
        role,
        result,
        theirClaim: result,
        steps: 35,
        tokens: 0,
        startedAt: played,
        endedAt: played,
        verdict: { kind: "verified" },
        confirmed: true,
        ...each(at + 1),
      };
    });
    const path = join(home.path, `result_${played++}.json`);
    const result = resultOf(series, summaries, { sent: null, received });
    Deno.writeTextFileSync(path, JSON.stringify(result, null, 2));
    return path;
  }

  return {
    home: home.path,
    google,
    env,
    config,
    configure,
    settings,
    play,
    ledger: () => JSON.parse(Deno.readTextFileSync(join(config, "ledger.json"))).series,
    async [Symbol.asyncDispose]() {
      await google.close();
      home[Symbol.dispose]();
    },
  };
}
