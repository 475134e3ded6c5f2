import { join } from "node:path";
import { UserError } from "../errors.ts";
import { parseArtifactName } from "../records/artifacts/names.ts";
import { exists } from "../records/files.ts";
import { credentialsPath, tokenPath } from "../services/gmail/paths.ts";
import { sendReport } from "../services/report/mod.ts";
import { type Mail, mailFor } from "../services/report/mail.ts";
import { readSeries } from "../services/report/result.ts";
import { objection } from "../services/report/rules.ts";
import { loadSettings, parseGroupId } from "../settings/load.ts";
import type { Settings } from "../settings/settings.ts";
import { printable, printableLines } from "../text.ts";
import type { Arguments, ExitStatus } from "./command.ts";
import type { spec } from "./specs/report.ts";

const PRACTICE_RESULT = /^result_(sparring-vs-.+|.+-vs-sparring)\.json$/;

export async function run({ options, operands }: Arguments<typeof spec>): Promise<ExitStatus> {
  const settings = loadSettings({ config: options.config, counted: options.counted });
  if (options["sign-in"] && options.send) throw new UserError("Sign in first, and then --send.");
  if (options["sign-in"] && operands.length <= 1) return await signInWith(settings, operands[0]);
  if (operands.length !== 1) {
    throw new UserError("report takes one result file or its folder. See report --help.");
  }
  const group = options.group === undefined ? settings.team.group_id : parseGroupId(options.group);
  const series = readSeries(resultIn(operands[0]), group);
  const said = {
    counted: options.counted ?? false,
    agreed: options.agreed,
    missingFromSent: options["missing-from-sent"],
  };
  if (!options.send) {
    console.log(preview(mailFor(series, settings.email.recipients)));
    const cause = objection(settings, series, { ...said, counted: series.counted });
    const flags = series.counted ? "--send --counted" : "--send";
    tell(cause === null ? `\n${flags} mails this.` : `\n--send would be refused. ${cause}`);
    return 0;
  }
  const { kind, detail } = await sendReport(settings, series, said);
  if (kind === "sent") console.log(printable(detail, 2000));
  else tell(detail);
  return kind === "sent" ? 0 : kind === "refused" ? 1 : 2;
}

async function signInWith(settings: Settings, given?: string): Promise<ExitStatus> {
  const { readAccount, readApplication } = await import("../services/gmail/account.ts");
  const { signIn } = await import("../services/gmail/sign_in.ts");
  const path = given ?? credentialsPath();
  // An earlier sign-in remembers its client, so the weekly renewal needs no file.
  const renewing = given === undefined && !exists(path) && exists(tokenPath());
  await signIn(renewing ? readAccount() : readApplication(path), settings.limits.gmail, (url) => {
    console.error(`Open this page in a browser on this computer:\n\n${url}\n`);
  });
  console.log(printable(`Signed in, to send mail only. The sign-in is kept in ${tokenPath()}.`));
  return 0;
}

function resultIn(path: string): string {
  if (!exists(path)) throw new UserError(`There is no ${path}.`);
  if (!Deno.statSync(path).isDirectory) return path;
  const names = Array.from(Deno.readDirSync(path), ({ name }) => name)
    .filter((name) => parseArtifactName(name)?.kind === "result");
  // A team practises first, and that result stays beside the real one.
  const real = names.filter((name) => !PRACTICE_RESULT.test(name));
  const results = (real.length > 0 ? real : names).sort().map((name) => join(path, name));
  if (results.length === 1) return results[0];
  throw new UserError(
    results.length === 0
      ? `${path} holds no result_*.json. Each team's results are in logs/<group id>.`
      : `${path} holds several results. Name one:\n  ${results.join("\n  ")}`,
  );
}

function preview({ to, subject, attachment, body }: Mail): string {
  return [
    `To: ${to.join(", ") || "(nobody)"}`,
    `Subject: ${subject}`,
    `Attachment: ${attachment} (application/json, the same bytes as the body)`,
    "",
    printable(body, Infinity),
  ].join("\n");
}

function tell(text: string): void {
  console.error(printableLines(text));
}
