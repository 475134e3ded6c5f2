/** Pairs one player's records with its turns: every hash must hold and every turn be revealed. */
import { concedes, type Role, type Rules } from "../../chase/mod.ts";
import { count } from "../../platform/text.ts";
import type { KeptTurn, Side } from "./evidence.ts";
import { factsOf } from "./dialects.ts";
import { isAside, isDeclaration, readRecord, type RevealedRecord } from "./records.ts";
import { type Fault, fault } from "./verdict.ts";

export type Seal = "intact" | "tampered" | "unrevealed";

/** One turn that was played, with whatever is left of it. */
export interface BoundTurn {
  readonly live: KeptTurn | null;
  readonly record: RevealedRecord | null;
  readonly seal: Seal;
}

export interface BoundRecords {
  readonly records: readonly RevealedRecord[];
  /** Step 1 first. */
  readonly entries: readonly BoundTurn[];
  /** Whether it sealed a turn that never arrived. */
  readonly undelivered: boolean;
  readonly faults: readonly Fault[];
}

/** The most records that a reveal may hold. Some teams seal their answers and signals too. */
export function maxRecords(maxSteps: number): number {
  return 4 * maxSteps + 60;
}

/** `limit` is the most turns that a player can have. */
export function bind(role: Role, side: Side, limit: number): BoundRecords {
  const revealed = side.records ?? [], most = maxRecords(limit);
  if (revealed.length > most) {
    const offence = `revealed ${count(revealed.length, "record")}, past the limit of ${most}`;
    return {
      ...bind(role, { ...side, records: [] }, limit),
      faults: [fault("illegal", role, null, offence)],
    };
  }
  const commits = side.turns?.map((turn) => turn.commit.toLowerCase());
  const records = revealed.map((record) => readRecord(record, commits));
  const paired = side.turns
    ? pairWithTurns(role, records, side.turns)
    : pairByNumber(role, records, side, limit);
  const faults = [...hashFaults(role, records, paired.entries), ...paired.faults];
  return { ...paired, records, faults };
}

type Paired = Omit<BoundRecords, "records">;

function hashFaults(
  role: Role,
  records: readonly RevealedRecord[],
  entries: readonly BoundTurn[],
): Fault[] {
  const usual = entries.find(({ record }) => record?.formula)?.record?.formula;
  const broken = records.find(({ hash }) => hash === "fails") ??
    entries.find(({ record }) => record?.formula && record.formula !== usual)?.record;
  if (!broken) return [];
  const at = entries.findIndex(({ record }) => record === broken);
  const step = at >= 0 ? at + 1 : broken.step ?? 0;
  const how = broken.formula ? " by the formula of its other records" : "";
  return [
    fault("tampered", role, step, `'s record of step ${step} does not match its commit${how}`),
  ];
}

function sealOf(record: RevealedRecord | null): Seal {
  if (record === null || record.hash === "closed" || record.hash === "unstated") {
    return "unrevealed";
  }
  return record.hash === "fails" ? "tampered" : "intact";
}

function pairWithTurns(
  role: Role,
  records: readonly RevealedRecord[],
  turns: readonly KeptTurn[],
): Paired {
  const commits = turns.map((turn) => turn.commit.toLowerCase());
  let steps: Map<string | null, number> | undefined;
  const search = ({ commit, payload }: RevealedRecord): number | undefined => {
    if (isDeclaration(payload)) return undefined;
    return (steps ??= new Map(commits.map((known, at) => [known, at + 1]))).get(commit);
  };
  const bound = new Map<number, RevealedRecord>(), unmatched = new Map<number, RevealedRecord>();
  const faults: Fault[] = [];
  let reached = 0, undelivered = false;
  for (const record of records) {
    const step = record.commit === commits[reached] ? reached + 1 : search(record);
    if (step !== undefined) {
      if (step <= reached) faults.push(disorder(role, step, reached));
      bound.set(step, record);
      reached = step;
    } else if (!isDeclaration(record.payload) && !isAside(record, records)) {
      // A concession that never arrived may carry the number of the turn before it.
      const trails = reached === turns.length && record.step === reached && role === "thief";
      if (trails || (record.step ?? Infinity) > turns.length) undelivered = true;
      else unmatched.set(record.step!, record);
    }
  }
  const entries = turns.map((turn, at): BoundTurn => {
    const step = at + 1, stray = unmatched.get(step), record = bound.get(step) ?? stray ?? null;
    const swapped = stray !== undefined && stray.hash !== "closed";
    if (swapped) {
      const offence = `'s record of step ${step} is not the one it committed to in play`;
      faults.push(fault("tampered", role, step, offence));
    }
    return { live: turn, record, seal: swapped ? "tampered" : sealOf(record) };
  });
  return { entries, undelivered, faults };
}

/** Without the live turns, the records' own numbers are all there is to go by. */
function pairByNumber(
  role: Role,
  all: readonly RevealedRecord[],
  side: Side,
  limit: number,
): Paired {
  const records = all.filter((record) => !isDeclaration(record.payload) && !isAside(record, all));
  const byStep = new Map<number, RevealedRecord>(), faults: Fault[] = [];
  let reached = 0, last = Math.min(side.declared?.turns ?? 0, limit);
  for (const record of records) {
    let step = record.step ? Math.ceil(record.step / (side.sharedCounter ? 2 : 1)) : reached + 1;
    const twin = byStep.get(step);
    if (twin && twin.commit !== record.commit) {
      const { concedes, response } = factsOf(record.payload);
      const caught = concedes || (!response && side.claim === "capture");
      if (role === "thief" && caught && record === records.at(-1) && step === reached) step++;
      else faults.push(fault("illegal", role, step, `sealed two records for step ${step}`));
    } else if (step <= reached) faults.push(disorder(role, step, reached));
    // Some teams seal one more record to close a sub-game that is over. It decides nothing.
    if (step > limit + 1) {
      faults.push(fault("illegal", role, step, `sealed a step ${step} in a game of ${limit}`));
    }
    if (step > limit) continue;
    if (!byStep.has(step)) byStep.set(step, record);
    last = Math.max(last, reached = step);
  }
  const entries = Array.from({ length: last }, (_, at): BoundTurn => {
    const record = byStep.get(at + 1) ?? null;
    return { live: null, record, seal: sealOf(record) };
  });
  return { entries, undelivered: false, faults };
}

function disorder(role: Role, step: number, after: number): Fault {
  const how = step === after ? "twice" : `out of order, after step ${after}`;
  return fault("illegal", role, step, `revealed step ${step} ${how}`);
}

/** The first turn that breaks the protocol, and the turns before it, which are the ones played. */
export function checkLiveTurns(
  rules: Rules,
  role: Role,
  turns: readonly KeptTurn[],
  result: string | null,
): { readonly played: readonly KeptTurn[]; readonly violation: Fault | null } {
  for (const [at, turn] of turns.entries()) {
    const due = at + 1, isLast = due === turns.length;
    const offence = violationIn(rules, role, turn, due, isLast);
    if (offence === null) continue;
    // A skipped step stops play. If play went on, it is the log that lacks one.
    const violation = turn.step > due && !(isLast && result === "technical_loss")
      ? fault("incomplete", role, due, `'s live turn ${due} is missing`)
      : fault("illegal", role, turn.step, offence);
    return { played: turns.slice(0, at), violation };
  }
  return { played: turns, violation: null };
}

function violationIn(
  rules: Rules,
  role: Role,
  turn: KeptTurn,
  due: number,
  isLast: boolean,
): string | null {
  if (turn.step > due || turn.step < 1) return `sent step ${turn.step} when step ${due} was due`;
  if (turn.step < due && !(concedes(turn) && isLast && turn.step === due - 1)) {
    return `sent two different commits for step ${turn.step}`;
  }
  const early = role === "thief" && turn.win_claim?.type === "survival" && due < rules.maxSteps;
  return early && !concedes(turn) ? earlySurvival(rules, due) : null;
}

export function earlySurvival(rules: Rules, step: number): string {
  return `claimed survival at step ${step} of ${rules.maxSteps}`;
}
