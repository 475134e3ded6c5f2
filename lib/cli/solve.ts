import { pointOf, type Rules } from "../chase/mod.ts";
import { rulesOf } from "../chase/terms.ts";
import {
  type CertificateCheck,
  certificateOf,
  certificateSchema,
  checkCertificate,
  rulesIn,
} from "../engine/solver/certificate.ts";
import { Engine, type Prospect } from "../engine/solver/mod.ts";
import { type Solution, solve } from "../engine/solver/solve.ts";
import { loadSettings } from "../league/settings/load.ts";
import { UserError } from "../platform/errors.ts";
import { exists, parseJson, readText } from "../platform/files.ts";
import { count, printable } from "../platform/text.ts";
import type { Arguments, CommandSpec, ExitStatus } from "./command.ts";
import { writeOutput } from "./output.ts";
import { progressBar } from "./progress.ts";

export const spec = {
  options: {
    config: { type: "text", value: "DIR", help: "The settings folder that holds the terms" },
    within: {
      type: "integer",
      value: "MOVES",
      min: 1,
      max: 999,
      help: "Stop at the first proof that is this short, and fail without one",
    },
    seconds: {
      type: "number",
      value: "N",
      min: 0.01,
      max: 86_400,
      help: "Stop searching after this long (default: 20, or 50 with --within)",
    },
    memory: {
      type: "integer",
      value: "MB",
      min: 16,
      max: 4096,
      help: "Stop searching when the tables outgrow this (default: 1000)",
    },
    certificate: { type: "text", value: "FILE", help: "Write the strategy, for anyone to check" },
    check: { type: "text", value: "FILE", help: "Check a certificate with the plain rules alone" },
    prepare: {
      type: "flag",
      help: "Also say what the police is sure of in a match, with current and late scent",
    },
    json: { type: "flag", help: "Print the result as one JSON object" },
  },
  examples: [
    "solve",
    "solve --within 22 --certificate proof.json",
    "solve --check proof.json",
    "solve --config config/police --prepare",
  ],
} as const satisfies CommandSpec;

type Options = Arguments<typeof spec>["options"];

const SEARCH_OPTIONS = ["within", "seconds", "memory", "certificate", "prepare"] as const;

export function run({ options }: Arguments<typeof spec>): ExitStatus {
  const agreed = (): Rules => rulesOf(loadSettings({ config: options.config }).terms);
  if (options.check !== undefined) {
    const clash = SEARCH_OPTIONS.find((name) => options[name]);
    if (clash) throw new UserError(`--check searches for nothing, so leave out --${clash}.`);
    return check(options.check, options.config === undefined ? null : agreed(), options.json);
  }
  if (options.certificate !== undefined && !mayReplace(options.certificate)) {
    throw new UserError(
      `--certificate would overwrite ${options.certificate}, which is not one: name another file.`,
    );
  }
  const rules = agreed(), began = performance.now();
  const solution = search(rules, options);
  const seconds = Math.round(performance.now() - began) / 1000;
  if (!options.json) console.log(describeResult(rules, solution, seconds, options.within));
  if (solution !== null && options.certificate !== undefined) {
    writeCertificate(options.certificate, rules, solution);
    if (!options.json) console.log(`Certificate written to ${printable(options.certificate)}.`);
  }
  const engine = new Engine();
  const guarantee = options.prepare ? engine.lateGuarantee(rules) : undefined;
  if (guarantee !== undefined && !options.json) {
    console.log(describeMatch(engine.prospect(rules), guarantee));
  }
  if (options.json) {
    const { moves = null, barriers = null } = solution ?? {};
    console.log(
      JSON.stringify({ police_moves: moves, barriers, seconds, late_guarantee: guarantee }),
    );
  }
  return solution !== null && solution.moves <= (options.within ?? Infinity) ? 0 : 1;
}

function search(rules: Rules, { within, seconds, memory = 1000 }: Options): Solution | null {
  const allowed = seconds ?? (within === undefined ? 20 : 50), began = performance.now();
  const bar = progressBar("Solving");
  const solution = solve(rules, within ?? 1, ({ moves, proved, sets, bytes }) => {
    const elapsed = (performance.now() - began) / 1000;
    const sofar = proved === null ? "no proof yet" : `proved ${proved}`;
    const trying = `trying ${moves} among ${count(sets, "barrier set")}`;
    bar.update(Math.floor(elapsed), Math.ceil(allowed), `s, ${sofar}, ${trying}`);
    return elapsed < allowed && bytes < memory * 2 ** 20;
  });
  bar.clear();
  return solution;
}

const METHODS: Record<Solution["method"], string> = {
  free: "at most two barriers anywhere",
  book: "barriers from the book",
  wall: "a wall through the middle, and a few more barriers",
  halving: "walls that halve the thief's rectangle again and again",
  search: "barriers that this search found",
};

function describeResult(
  rules: Rules,
  solution: Solution | null,
  seconds: number,
  within = Infinity,
): string {
  const terms = `${describeTerms(rules)}, ${count(rules.maxSteps - 1, "police move")}`;
  if (solution === null) {
    return `${terms}\nNo proof found in ${seconds.toFixed(1)} s. That does not show that the ` +
      "thief can escape: only some ways to place barriers were tried.";
  }
  const { moves, barriers, method, steps } = solution;
  return [
    terms,
    `The police captures any thief within ${count(moves, "move")}, ` +
    `using at most ${count(barriers, "barrier")}.`,
    `The proof has ${count(steps.length, "position")}: ${METHODS[method]}.`,
    `Searched for ${seconds.toFixed(1)} s` +
    (moves > within ? ` and found no proof of ${within}, though one may exist.` : "."),
  ].join("\n");
}

/** One position a line, so that the file can be read and searched. */
function writeCertificate(path: string, rules: Rules, solution: Solution): void {
  const text = JSON.stringify(certificateOf(rules, solution)).replaceAll('{"barriers":', "\n$&");
  writeOutput(path, `${text}\n`);
}

/** What the police makes of these terms in a match, where it does not search as this command does. */
function describeMatch(prospect: Prospect, guarantee: number | null): string {
  const current = prospect.kind === "none"
    ? "In a match on these terms the police has no proof, and a good thief may escape."
    : "The police is prepared for these terms: in a match it captures any thief whose scent is " +
      `current within ${count(prospect.moves, "move")}.`;
  if (!guarantee) return current;
  const percent = (Math.floor(guarantee * 10_000) / 100).toFixed(2);
  return `${current}\nWith scent one step late, it captures any thief at least ${percent}% of the time.`;
}

const MAX_BYTES = 64 << 20;

/** Checks a certificate on its own terms, and that those are the `agreed` ones if any are given. */
function check(path: string, agreed: Rules | null, json = false): ExitStatus {
  const text = readText(path, MAX_BYTES);
  const certificate = parseJson(path, text, "a certificate", certificateSchema);
  const began = performance.now();
  let result = checkCertificate(certificate);
  if (result.kind === "holds" && agreed !== null) {
    result = misfit(rulesIn(certificate), result.moves, agreed) ?? result;
  }
  const seconds = Math.round(performance.now() - began) / 1000;
  if (result.kind === "fails") {
    const { reason } = result, line = { police_moves: null, barriers: null, seconds, reason };
    console.log(json ? JSON.stringify(line) : `The certificate does not hold: ${reason}.`);
    return 1;
  }
  const { moves, barriers, positions } = result;
  console.log(
    json
      ? JSON.stringify({ police_moves: moves, barriers, seconds })
      : `${describeTerms(rulesIn(certificate))}\nThe certificate holds: through ` +
        `${count(positions, "position")}, every thief is captured within ` +
        `${count(moves, "move")}, with at most ${count(barriers, "barrier")}.`,
  );
  return 0;
}

/** Whether writing a certificate to `path` would lose nothing but an earlier certificate. */
function mayReplace(path: string): boolean {
  if (!exists(path)) return true;
  if (!Deno.statSync(path).isFile) return false;
  const text = readText(path, MAX_BYTES);
  return text === "" || text.includes('"police_moves"');
}

function describeTerms({ size, barrierQuota, start }: Rules): string {
  return `${size}×${size} board, ${count(barrierQuota, "barrier")}, ` +
    `police on [${pointOf(size, start.police)}], thief on [${pointOf(size, start.thief)}]`;
}

function misfit(proved: Rules, moves: number, agreed: Rules): CertificateCheck | null {
  const [theirs, ours] = [proved, agreed].map(describeTerms);
  if (theirs !== ours) return { kind: "fails", reason: `it is for (${theirs}), not (${ours})` };
  if (moves < agreed.maxSteps) return null;
  const reason = `it needs ${moves} police moves, and the terms allow ${agreed.maxSteps - 1}`;
  return { kind: "fails", reason };
}
