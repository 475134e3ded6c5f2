import { withoutSecrets } from "../league/doctor/finding.ts";
import { type Check, examine } from "../league/doctor/mod.ts";
import { loadTeamSettings } from "../league/settings/load.ts";
import type { Settings } from "../league/settings/settings.ts";
import { UserError } from "../platform/errors.ts";
import { count, printable } from "../platform/text.ts";
import type { Arguments, CommandSpec, ExitStatus } from "./command.ts";

export const spec = {
  options: {
    role: { type: "choice", choices: ["police", "thief"], help: "Whose default settings to check" },
    only: {
      type: "choice",
      choices: ["police", "thief"],
      help: "Check the addresses of one role's process",
    },
    config: { type: "text", value: "DIR", help: "The settings folder (default: config/<role>)" },
    port: { type: "integer", value: "N", min: 1, max: 65535, help: "The port to listen on" },
    opponent: { type: "text", value: "URL", help: "The other team's peer, or a saved opponent" },
    logs: { type: "text", value: "DIR", help: "The logs folder" },
    json: { type: "flag", help: "Print each check as a line of JSON" },
  },
  examples: ["doctor", "doctor --config team --opponent https://their-tunnel.example/mcp"],
} as const satisfies CommandSpec;

const MARKS = { ok: "ok", failed: "FAIL", skipped: "skip" } as const;
const INDENT = 18;

export async function run({ options }: Arguments<typeof spec>): Promise<ExitStatus> {
  const show = (check: Check): void => console.log(options.json ? asJson(check) : asText(check));
  let settings: Settings;
  try {
    settings = loadTeamSettings(options);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const detail = withoutSecrets(error.message);
    if (options.json) show({ check: "settings", state: "failed", detail });
    throw new UserError(detail);
  }
  let failures = 0, hasHidden = false;
  for await (const check of examine(settings, options.only)) {
    show(check);
    if (check.state === "failed") failures++;
    hasHidden ||= /…\(\d+\)/.test(check.detail);
  }
  if (!options.json) {
    if (hasHidden) console.log("\nIn an address, …(N) hides N characters that may be a secret.");
    console.log(failures === 0 ? "\nReady." : `\n${count(failures, "check")} failed.`);
  }
  return failures === 0 ? 0 : 1;
}

function asJson({ check, state, detail }: Check): string {
  return JSON.stringify({ check, ok: state !== "failed", skipped: state === "skipped", detail });
}

/** Wraps between words only, so that a URL or a hash can be copied. */
function asText({ check, state, detail }: Check): string {
  const columns = Deno.stdout.isTerminal() ? Deno.consoleSize().columns : 0;
  const width = columns > 2 * INDENT ? columns - INDENT : 2000;
  const line = new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, "g");
  const lines = detail.split("\n").flatMap((text) => printable(text, 2000).match(line) ?? []);
  const head = `${MARKS[state].padEnd(6)}${check}`;
  // A word wider than its column borrows from the margin.
  const margin = (text: string): number => Math.min(INDENT, INDENT + width - text.length);
  return lines.map((text, at) => (at === 0 ? `${head} ` : "").padEnd(margin(text)) + text).join(
    "\n",
  );
}
