import type { Rules } from "../chase/mod.ts";
import { type Certificate, certificateSchema, type Check } from "../engine/solver/certificate.ts";
import { checkCertificate, rulesIn } from "../engine/solver/certificate.ts";
import { UserError } from "../errors.ts";
import { printable } from "../text.ts";
import type { ExitStatus } from "./command.ts";
import { counted, describeTerms } from "./solve_words.ts";

const MAX_MEGABYTES = 64;

/** Checks a certificate on its own terms, and that those are the `agreed` ones if any are given. */
export function check(path: string, agreed: Rules | null, json = false): ExitStatus {
  const certificate = readCertificate(path), began = performance.now();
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
        `${counted(positions, "position")}, every thief is captured within ` +
        `${counted(moves, "move")}, with at most ${counted(barriers, "barrier")}.`,
  );
  return 0;
}

function misfit(proved: Rules, moves: number, agreed: Rules): Check | null {
  const [theirs, ours] = [proved, agreed].map(describeTerms);
  if (theirs !== ours) return { kind: "fails", reason: `it is for (${theirs}), not (${ours})` };
  if (moves < agreed.maxSteps) return null;
  const reason = `it needs ${moves} police moves, and the terms allow ${agreed.maxSteps - 1}`;
  return { kind: "fails", reason };
}

function readCertificate(path: string): Certificate {
  const refusal = (cause: string): UserError =>
    new UserError(printable(`Cannot read a certificate from ${path}: ${cause}`, 500));
  let value: unknown;
  try {
    const { isFile, size } = Deno.statSync(path);
    if (!isFile) throw new Error("it is not a file.");
    if (size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is over ${MAX_MEGABYTES} MB.`);
    value = JSON.parse(new TextDecoder().decode(Deno.readFileSync(path)));
  } catch (error) {
    throw refusal(
      error instanceof Deno.errors.NotFound ? "there is no such file." : (error as Error).message,
    );
  }
  const { data, error } = certificateSchema.safeParse(value);
  if (data !== undefined) return data;
  const [{ path: keys, message }] = error.issues;
  throw refusal(`${keys.join(".") || "the file"}: ${message}`);
}
