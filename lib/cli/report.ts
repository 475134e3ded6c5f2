import { type Mail, mailFor, tokenPath } from "../league/season/report/mail.ts";
import { confirmSent, sendFlags, sendReport } from "../league/season/report/mod.ts";
import { objection } from "../league/season/report/rules.ts";
import { namedSeries } from "../league/season/standings.ts";
import { loadTeamSettings } from "../league/settings/load.ts";
import type { Settings } from "../league/settings/settings.ts";
import { UserError } from "../platform/errors.ts";
import { printable, printableLines } from "../platform/text.ts";
import { type Arguments, type CommandSpec, type ExitStatus, TEAM_OPTIONS } from "./command.ts";

export const spec = {
  operands: "PATH",
  options: {
    send: {
      type: "flag",
      help: "Mail it. PATH is a result file, a folder that holds one, or a team",
    },
    counted: { type: "flag", help: "Confirm that the series is counted and goes to the league" },
    agreed: {
      type: "flag",
      help: "Both teams agreed in writing to results that the audits did not confirm",
    },
    "missing-from-sent": {
      type: "flag",
      help: "An attempt that got no answer is not in Gmail's Sent folder, so try again",
    },
    "found-in-sent": {
      type: "flag",
      help: "An attempt that got no answer is in Gmail's Sent folder, so record it as mailed",
    },
    "sign-in": {
      type: "flag",
      help: "Let Gridlock send mail as you. PATH is Google's client file (credentials.json)",
    },
    ...TEAM_OPTIONS,
  },
  examples: [
    "report --sign-in credentials.json",
    "report logs/ourteam1",
    "report rivals01 --config team --send --counted",
  ],
} as const satisfies CommandSpec;

export async function run({ options, operands }: Arguments<typeof spec>): Promise<ExitStatus> {
  const team = loadTeamSettings(options);
  if (options["sign-in"] && options.send) throw new UserError("Sign in first, and then --send.");
  if (options["sign-in"] && operands.length <= 1) return await signInWith(team, operands[0]);
  if (operands.length !== 1) {
    throw new UserError("report takes one result file, its folder or a team. See report --help.");
  }
  if (options["found-in-sent"] && (options.send || options["missing-from-sent"])) {
    throw new UserError("--found-in-sent only records a mail that has left: give it alone.");
  }
  const { settings, series } = namedSeries(operands[0], team, options);
  const sending = {
    counted: options.counted ?? false,
    agreed: options.agreed,
    missingFromSent: options["missing-from-sent"],
  };
  if (!options.send && !options["found-in-sent"]) {
    console.log(preview(mailFor(series, settings.email.recipients)));
    const cause = objection(settings, series, { ...sending, counted: series.counted });
    tell(
      cause === null ? `\n${sendFlags(series)} mails this.` : `\n--send would be refused. ${cause}`,
    );
    return 0;
  }
  const { kind, detail } = options.send
    ? await sendReport(settings, series, sending)
    : confirmSent(settings, series);
  if (kind === "sent") console.log(printable(detail, 2000));
  else tell(detail);
  return kind === "sent" ? 0 : kind === "refused" ? 1 : 2;
}

async function signInWith(settings: Settings, given?: string): Promise<ExitStatus> {
  const { signIn } = await import("../league/season/report/gmail.ts");
  await signIn(given, settings.limits.gmail, (url) => {
    console.error(`Open this page in a browser on this computer:\n\n${url}\n`);
  });
  console.log(printable(`Signed in, to send mail only. The sign-in is kept in ${tokenPath()}.`));
  return 0;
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
