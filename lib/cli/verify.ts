import { type FileVerdict, judgeListed, listRuns, logsIn } from "../league/saved/mod.ts";
import { sum } from "../platform/statistics.ts";
import { printable } from "../platform/text.ts";
import type { Arguments, CommandSpec, ExitStatus } from "./command.ts";
import { progressBar } from "./progress.ts";

export const spec = {
  operands: "[PATH...]",
  options: {
    json: {
      type: "flag",
      help: "Print one JSON object for each log, and for each series that does not add up",
    },
  },
  examples: [
    "verify",
    "verify logs/alpha/log_alpha-vs-beta_g01.json",
    "verify logs/alpha their-logs/beta",
  ],
} as const satisfies CommandSpec;

const FLUSH_MS = 100;
/** Below this, starting Workers and warming them up costs more than they save. */
const LOGS_PER_WORKER = 400;
const INDENT = " ".repeat(12);

export async function run({ options, operands }: Arguments<typeof spec>): Promise<ExitStatus> {
  const progress = progressBar("Verifying"), pending: string[] = [];
  const files = new Map<FileVerdict["verdict"], number>(),
    series = new Map<FileVerdict["verdict"], number>();
  let flushedAt = performance.now();
  const flush = (): void => {
    progress.clear();
    if (pending.length > 0) console.log(pending.splice(0).join("\n"));
    flushedAt = performance.now();
  };
  const print = (logs: readonly FileVerdict[], whole: FileVerdict | null): void => {
    for (const log of logs) tally(files, log);
    if (whole !== null) tally(series, whole);
    for (const line of (options.json ? jsonLines : textLines)(logs, whole)) pending.push(line);
  };
  const { runs, unreadable } = listRuns(operands.length > 0 ? operands : ["logs"]);
  const total = sum(runs.map(logsIn)), workers = Math.floor(total / LOGS_PER_WORKER);
  let done = 0;
  print(unreadable, null);
  const findings = workers < 2
    ? runs.values().flatMap(judgeListed)
    : (await import("./verify_pool.ts")).judgeInWorkers(runs, workers);
  for await (const judged of findings) {
    print(judged.logs, judged.verdict);
    progress.update(done += judged.logFiles, total, "logs");
    if (performance.now() - flushedAt > FLUSH_MS) flush();
  }
  if (!options.json) pending.push("", summary(files, series));
  flush();
  const verdicts = new Set([...files.keys(), ...series.keys()]);
  verdicts.delete("verified");
  return verdicts.has("unreadable") ? 2 : verdicts.size > 0 ? 1 : 0;
}

function tally(counts: Map<string, number>, { verdict }: FileVerdict): void {
  counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
}

/** A series that adds up has no line of its own, so its notes go with its last log. */
function jsonLines(files: readonly FileVerdict[], series: FileVerdict | null): string[] {
  const lines = [...files];
  if (series !== null && (series.verdict !== "verified" || lines.length === 0)) lines.push(series);
  else if (series !== null) {
    const last = lines.pop()!;
    lines.push({ ...last, notes: [...last.notes, ...series.notes] });
  }
  // JSON leaves these as they are, and a terminal would act on them.
  const escaped = (text: string): string =>
    `\\u${text.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return lines.map((line) =>
    JSON.stringify(line).replace(/[\x7f-\x9f\p{Bidi_Control}]/gu, escaped)
  );
}

function textLines(files: readonly FileVerdict[], series: FileVerdict | null): string[] {
  const block = (finding: FileVerdict, word: string = finding.verdict): string[] => {
    const { path, reason, step, checked, notes } = finding;
    const details = [
      ...reason === undefined
        ? []
        : [typeof step === "number" ? `Step ${step}: ${reason}` : reason],
      ...checked.length === 0 ? [] : [`Checked: ${checked.join(", ")}.`],
      ...notes,
    ];
    const heading = word.padEnd(INDENT.length) + printable(path, 4096);
    return [heading, ...details.map((detail) => INDENT + printable(detail, 1000))];
  };
  const lines = files.flatMap((finding) => block(finding));
  if (series === null) return lines;
  return [...lines, ...block(series, series.verdict === "verified" ? "series" : series.verdict)];
}

function summary(files: ReadonlyMap<string, number>, series: ReadonlyMap<string, number>): string {
  const verdicts = Array.from(files, ([verdict, amount]) => `${amount} ${verdict}`);
  const sound = `${series.get("verified") ?? 0} of ${sum([...series.values()])}`;
  return `Files: ${verdicts.join(", ") || "no logs"}.${
    series.size > 0 ? ` Series that add up: ${sound}.` : ""
  }`;
}
