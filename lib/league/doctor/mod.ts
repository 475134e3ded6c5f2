/** Tries everything that a match needs, without starting one. */
import { basename, isAbsolute, join } from "node:path";
import { type Role, ROLES } from "../../chase/mod.ts";
import { brainFor } from "../../engine/brains/mod.ts";
import { loadPlugin } from "../../engine/sandbox/mod.ts";
import { ensureRoomIn } from "../artifacts/mod.ts";
import type { Settings } from "../settings/settings.ts";
import { attempt, type Check, type CheckResult, passed } from "./finding.ts";
import { checkOpponent, checkPublicUrl, listen, type OwnServer } from "./addresses.ts";
import { withoutSecrets } from "./hiding.ts";
import { checkCommit, checkSecrets } from "./repository.ts";
import { checkGmail, checkModel, checkReport } from "./services.ts";
import { adviseOnTerms, describeTerms } from "./terms.ts";

export type { Check } from "./finding.ts";
export { withoutSecrets };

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
