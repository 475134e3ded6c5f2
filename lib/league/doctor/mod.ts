/** Tries everything that a match needs, without starting one. */
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { type Role, ROLES } from "../../chase/mod.ts";
import { brainFor } from "../../engine/brains/mod.ts";
import { loadPlugin } from "../../engine/sandbox/mod.ts";
import { UserError } from "../../platform/errors.ts";
import { exists } from "../../platform/files.ts";
import { ensureRoomIn } from "../artifacts/mod.ts";
import { credentialsPath, LEAGUE_ADDRESS, tokenPath } from "../season/report/mail.ts";
import { checkReporting } from "../season/report/mod.ts";
import { git, gitCommit, reposOf } from "../settings/identity.ts";
import type { Settings } from "../settings/settings.ts";
import { CUT_SHORT, EMPTY, probeModel } from "../wording/mod.ts";
import { checkOpponent, checkPublicUrl, listen, type OwnServer } from "./addresses.ts";
import { type CheckResult, failed, passed, skipped, withoutSecrets } from "./finding.ts";
import { adviseOnTerms, describeTerms } from "./terms.ts";

export interface Check extends CheckResult {
  readonly check: string;
}

/** The checks run side by side, and are yielded in a fixed order. `only` is as for `play`. */
export async function* examine(settings: Settings, only?: Role): AsyncGenerator<Check> {
  const { host, port } = settings.network;
  // Before the others start, as solving would hold up their calls and their deadlines.
  const advice = await attempt("advice", () => adviseOnTerms(settings));
  await using open = new AsyncDisposableStack();
  let server: OwnServer | null = null;
  const listening = await attempt("port", () => {
    server = open.use(listen(settings));
    return passed(`We can listen on ${host}:${port}.`);
  });
  const known = addressesIn(settings);
  const hidden = (found: Check): Check => ({
    ...found,
    detail: withoutSecrets(found.detail, known),
  });
  yield* [
    attempt("settings", () => describeSettings(settings)),
    attempt("terms", () => describeTerms(settings)),
    advice,
    attempt("brains", () => checkBrains(settings)),
    listening,
    attempt("logs", () => checkLogs(settings)),
    attempt("public_url", () => checkPublicUrl(settings, server, only)).then(hidden),
    attempt("opponent", () => checkOpponent(settings, only)).then(hidden),
    attempt("model", () => checkModel(settings)).then(hidden),
    attempt("gmail", () => checkGmail(settings)),
    attempt("report", () => checkReport(settings)),
    attempt("commit", () => checkCommit(settings)),
    attempt("secrets", () => checkSecrets(settings)),
  ];
}

/** Runs a check. What would stop `play` with a `UserError` is a failure with the same words. */
async function attempt(
  check: string,
  look: () => CheckResult | Promise<CheckResult>,
): Promise<Check> {
  try {
    return { check, ...await look() };
  } catch (error) {
    if (error instanceof UserError) return { check, ...failed(error.message) };
    throw error;
  }
}

function addressesIn({ network, team, talk }: Settings): string[] {
  return [
    ...Object.values(network.opponentUrls ?? {}),
    ...Object.values(team.mcp_servers),
    talk.ollamaUrl,
    talk.baseUrl ?? Deno.env.get("OPENAI_BASE_URL") ?? "",
    Deno.env.get("ANTHROPIC_BASE_URL") ?? "",
  ];
}

function describeSettings({ team, paths, notices }: Settings): CheckResult {
  const origin = paths.config ?? "the league's defaults";
  return passed([`We are ${team.group_id}, from ${origin}.`, ...notices].join("\n"));
}

function checkLogs({ paths, team }: Settings): CheckResult {
  const folder = join(paths.logs, team.group_id);
  ensureRoomIn(folder);
  return passed(`${folder} has room for a series.`);
}

/** Loads each role's brain as `play` would. */
async function checkBrains({ play: { brains } }: Settings): Promise<CheckResult> {
  for (const role of ROLES) {
    const name = brains[role];
    if (isAbsolute(name)) (await loadPlugin(name)).close();
    else if (name !== "human") brainFor(name, role);
  }
  return passed(`${basename(brains.police)} as police, ${basename(brains.thief)} as thief.`);
}

const MODEL_FIXES: Readonly<Record<Settings["talk"]["provider"], string>> = {
  template: "",
  claude_api: "Check ANTHROPIC_API_KEY and trash_talk.model",
  claude_cli: "Check that the claude program is on PATH, up to date and signed in",
  openai: "Check trash_talk.model, OPENAI_BASE_URL and OPENAI_API_KEY",
  ollama: "Check that Ollama runs at trash_talk.ollama_url and has the model",
};

async function checkModel(settings: Settings): Promise<CheckResult> {
  const probe = await probeModel(settings);
  if (probe === null) return skipped("Templates word the hints.");
  if (probe.ok) return passed(probe.detail);
  const first = probe.detail.endsWith(CUT_SHORT)
    ? "Choose a model that thinks less"
    : probe.detail.endsWith(EMPTY)
    ? "Choose another model"
    : MODEL_FIXES[settings.talk.provider];
  const fix = `${first}, or set provider = "template".`;
  return failed(`${probe.detail.replace(/\.$/, "")}. ${fix}`);
}

async function checkGmail({ email, limits }: Settings): Promise<CheckResult> {
  if (!email.send && !exists(tokenPath())) return skipped("Nobody has signed in.");
  const { checkSignIn } = await import("../season/report/gmail.ts");
  // Someone is waiting for the answer, and can ask again.
  await checkSignIn({ ...limits.gmail, attempts: 1 });
  return passed("Gmail takes this sign-in, which may send mail and nothing else.");
}

export async function checkReport(settings: Settings): Promise<CheckResult> {
  const { email, league, team } = settings;
  if (!email.send) return skipped("The series is a friendly, and no report is mailed.");
  checkReporting(settings, league.counted);
  if (!league.counted) return passed(`A friendly, reported to ${email.recipients.join(", ")}.`);
  if (!(await reposOf(team)).cop) {
    return failed("A counted report links your repositories. Set repos under [game] in game.toml.");
  }
  return passed(
    `With --counted this is our counted series number ${team.counted_games_played + 1}, ` +
      `${league.firstMeeting ? "a" : "not a"} first meeting, reported to ${LEAGUE_ADDRESS}.`,
  );
}

async function checkCommit({ league, team }: Settings): Promise<CheckResult> {
  const commit = await gitCommit();
  if (commit === null) {
    const absent = "There is no git commit here to declare.";
    if (!league.counted) return skipped(absent);
    return failed(`${absent} Play a counted series from your team's repository.`);
  }
  const changed = (await git(["diff", "--quiet", "HEAD"])).code === 1;
  const pages = [...new Set(Object.values(await reposOf(team)))].filter(Boolean).join(" and ");
  const declared = `We declare ${commit} ${pages ? `of ${pages}` : "and no repository"}.`;
  return passed(`${declared}${changed ? " It lacks your uncommitted changes." : ""}`);
}

async function checkSecrets({ paths }: Settings): Promise<CheckResult> {
  const places = [tokenPath(), credentialsPath(), join(paths.config ?? ".", "credentials.json")];
  const files = [...new Set(places.map((path) => resolve(path)))].filter(exists);
  if (files.length === 0) return skipped("There are no Google keys here.");
  for (const file of files) {
    // Status 1 means in a repository and not ignored; outside one git gives 128.
    const { code } = await git(["check-ignore", "-q", "--", basename(file)], dirname(file));
    if (code !== 1) continue;
    return failed(
      `Git would publish ${file}. Add it to .gitignore; if it was ever committed, revoke it too.`,
    );
  }
  return passed(`Git leaves out ${files.join(" and ")}.`);
}
