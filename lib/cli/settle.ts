import { type Result, RESULTS, ROLES, TIE_RULES } from "../chase/mod.ts";
import { setJournalAside } from "../league/peer/journal.ts";
import { claimFolder, groupFolder } from "../league/season/folders.ts";
import { discardHalf, halfFolder } from "../league/season/halves.ts";
import { isInPlay, ledgerOf, record } from "../league/season/ledger.ts";
import { reportCommand, sendFlags, unreportedSeries } from "../league/season/report/mod.ts";
import { mailStatus } from "../league/season/report/mail.ts";
import type { SavedSeries } from "../league/season/result.ts";
import { type Dispute, disputesOf, settle, voidSeries } from "../league/season/settle.ts";
import { groupIdOf } from "../league/settings/folder.ts";
import { loadTeamSettings } from "../league/settings/load.ts";
import type { Settings } from "../league/settings/settings.ts";
import { UserError } from "../platform/errors.ts";
import { exists } from "../platform/files.ts";
import { count, printable, printableLines } from "../platform/text.ts";
import { type Arguments, type CommandSpec, type ExitStatus, TEAM_OPTIONS } from "./command.ts";
import { namedSeries } from "../league/season/standings.ts";
import { checkPagePath, writeOutput } from "./output.ts";

export const spec = {
  operands: "TEAM|RESULT",
  options: {
    "by-evidence": {
      type: "flag",
      help: "Give each disputed sub-game the result that the audit proves",
    },
    game: {
      type: "list",
      value: "N=RESULT",
      help: `Record a result agreed in writing: ${RESULTS.join(", ")}. May be repeated`,
    },
    "tie-rule": {
      type: "choice",
      choices: TIE_RULES,
      help: "Score a level series as agreed in writing",
    },
    void: {
      type: "flag",
      help: "Give the series up, as agreed in writing, so that it can be played again",
    },
    html: { type: "text", value: "FILE", help: "Write one page of evidence" },
    ...TEAM_OPTIONS,
    json: { type: "flag", help: "Print the result artifact as it now stands" },
  },
  examples: [
    "settle rivals01 --config team --html evidence.html",
    "settle logs/ourteam1/result_ourteam1-vs-rivals01.json --config team --by-evidence",
    "settle rivals01 --config team --game 3=capture --game 5=survival",
    "settle rivals01 --config team --void",
  ],
} as const satisfies CommandSpec;

export async function run({ options, operands }: Arguments<typeof spec>): Promise<ExitStatus> {
  if (operands.length !== 1) {
    throw new UserError("settle takes one result file, its folder or a team. See settle --help.");
  }
  const decisions = {
    byEvidence: options["by-evidence"] === true,
    agreed: agreedResults(options.game),
    tieRule: options["tie-rule"],
  };
  const decides = decisions.byEvidence || decisions.agreed.size > 0 ||
    decisions.tieRule !== undefined;
  if (decides && options.void) {
    throw new UserError("A series is either settled or void: drop --void or the rest.");
  }
  checkPagePath(options.html);
  const say = (text: string): void =>
    (options.json ? console.error : console.log)(printableLines(text));
  const team = loadTeamSettings(options);
  if (options.void && voidUnfinished(team, operands[0])) {
    say(VOIDED);
    return 0;
  }

  const { settings, series: saved } = namedSeries(operands[0], team, options);
  if (options.void) voidSeries(settings, saved);
  const series = decides ? settle(settings, saved, decisions) : saved;
  const disputes = disputesOf(series);
  if (options.json) console.log(JSON.stringify(JSON.parse(series.text)));
  else say([...disputes.map(describe), standing(series, disputes)].join("\n\n"));
  if (options.html !== undefined) {
    const { evidencePage } = await import("../../ui/web/evidence.tsx");
    writeOutput(options.html, evidencePage(series, disputes));
    say(`Wrote the evidence to ${options.html}.`);
  }
  const next = options.void ? VOIDED : nextStep(settings, series, disputes);
  if (next !== null) say(next);
  return 0;
}

const VOIDED =
  "The series is void. The two teams may play their counted series again. Commit the ledger.";

function agreedResults(typed: string | undefined): Map<number, Result> {
  const agreed = new Map<number, Result>();
  for (const item of typed?.split(",") ?? []) {
    const [, number, name] = /^\s*(\d+)\s*=\s*(\w+)\s*$/.exec(item) ?? [];
    const result = RESULTS.find((known) => known === name?.toLowerCase());
    if (result === undefined) {
      const form = `N=RESULT, with one of ${RESULTS.join(", ")}`;
      throw new UserError(`--game must be ${form}, but got "${printable(item, 80)}".`);
    }
    if ((agreed.get(Number(number)) ?? result) !== result) {
      throw new UserError(`--game gives sub-game ${number} two results.`);
    }
    agreed.set(Number(number), result);
  }
  return agreed;
}

/** Voids a series that stopped before its result, so that `play` does not resume it. */
function voidUnfinished(settings: Settings, name: string): boolean {
  const { paths } = settings, folder = groupFolder(settings), id = groupIdOf(paths.config, name);
  const entry = ledgerOf(settings).find((entry) => isInPlay(entry, id));
  if (entry === undefined) return false;
  using claims = new DisposableStack();
  const folders = [folder, ...ROLES.map((role) => halfFolder(folder, role))].filter(exists);
  for (const each of folders) claims.use(claimFolder(each));
  const finished = unreportedSeries(settings, id);
  if (finished) voidSeries(settings, finished);
  folders.forEach(setJournalAside);
  for (const role of ROLES) discardHalf(folder, role);
  if (!finished) record(paths.ledger!, { ...entry, mail: "void" });
  return true;
}

function describe({ number, groups, recorded, proven, atFault, reason, settled }: Dispute): string {
  const lines = [
    `Sub-game ${number}: ${groups.police} as police, ${groups.thief} as thief`,
    `  Recorded  ${recorded}`,
    `  Evidence  ${proven ?? "gives no result"}`,
    `  At fault  ${atFault ?? "nobody"}. ${reason}`,
    ...settled ? [`  Settled   ${settled.result}, by ${settled.basis}`] : [],
  ];
  return lines.map((line) => printable(line, 1000)).join("\n");
}

function standing({ result, ours, theirs }: SavedSeries, disputes: readonly Dispute[]): string {
  const totals = result.final_result.total_score, { settlement } = result;
  const score = `${ours} ${totals[ours]}, ${theirs} ${totals[theirs]}`;
  return [
    ...disputes.length === 0 ? ["No sub-game is disputed."] : [],
    printable(`${settlement ? "As settled" : "As recorded"}: ${score}.`),
    `Settlement ${printable(result.mutual_agreement.sha256)}`,
    ...settlement ? [`The result as played is kept as ${printable(settlement.original)}.`] : [],
  ].join("\n");
}

function nextStep(
  settings: Settings,
  series: SavedSeries,
  disputes: readonly Dispute[],
): string | null {
  const status = mailStatus(settings, series);
  if (status === "void") return "This series was voided.";
  if (status === "sent") return "This series has been mailed.";
  const open = disputes.filter(({ settled }) => settled === null);
  if (open.length > 0) {
    const ways = [
      open.some(({ proven }) => proven !== null) && "--by-evidence applies what the audit proves",
      "--game N=RESULT records a result agreed in writing",
      series.counted && "--void frees the pairing for a replay",
    ];
    return `Still open: ${count(open.length, "sub-game")}. ${ways.filter(Boolean).join("; ")}.`;
  }
  if (series.result.settlement === undefined) return null;
  return "Compare that hash with the other team's. Once they agree in writing: " +
    `${reportCommand(settings, series)} ${sendFlags(series)} --agreed`;
}
