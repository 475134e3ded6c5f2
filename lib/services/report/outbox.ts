/**
 * This user's record of every report handed to Gmail, one file for each series. It is kept apart
 * from logs and settings, so that copying or deleting those cannot lead to a second mail.
 */
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "../../errors.ts";
import { writeAtomically } from "../../records/files.ts";
import { stateFolder } from "../../records/folders.ts";
import type { SavedSeries } from "./result.ts";

const Slip = z.object({
  version: z.literal(1),
  group_id: z.string(),
  opponent_id: z.string(),
  counted: z.boolean(),
  fingerprint: z.string(),
  mail: z.enum(["unknown", "sent"]),
});

export type Slip = z.output<typeof Slip>;

export function slipPath(fingerprint: string): string {
  return join(outbox(), `${fingerprint}.json`);
}

/** What became of a series' mail. A slip that a crash cut short still shows an attempt. */
export function mailState({ fingerprint }: SavedSeries): Slip["mail"] | "unsent" {
  const path = slipPath(fingerprint);
  return existsSync(path) ? readSlip(path)?.mail ?? "unknown" : "unsent";
}

export function countedSlips(groupId: string): Slip[] {
  if (!existsSync(outbox())) return [];
  return [...Deno.readDirSync(outbox())]
    .flatMap(({ name }) => name.endsWith(".json") ? readSlip(join(outbox(), name)) ?? [] : [])
    .filter((slip) => slip.counted && slip.group_id === groupId);
}

/** Takes the one right to mail a series. Of two processes, only one can create the file. */
export function claim(series: SavedSeries): void {
  Deno.mkdirSync(outbox(), { recursive: true });
  const path = slipPath(series.fingerprint);
  try {
    writeFileSync(path, slipText(series, "unknown"), { flag: "wx", flush: true });
  } catch (error) {
    if ((error as { code?: string }).code !== "EEXIST") throw error;
    throw new UserError("Another Gridlock process has just taken this series to mail it.");
  }
}

export function release(series: SavedSeries): void {
  rmSync(slipPath(series.fingerprint), { force: true });
}

export function markSent(series: SavedSeries): void {
  writeAtomically(slipPath(series.fingerprint), slipText(series, "sent"));
}

function outbox(): string {
  return join(stateFolder(), "outbox");
}

function slipText({ ours, theirs, counted, fingerprint }: SavedSeries, mail: Slip["mail"]): string {
  const slip: Slip = {
    version: 1,
    group_id: ours,
    opponent_id: theirs,
    counted,
    fingerprint,
    mail,
  };
  return `${JSON.stringify(slip)}\n`;
}

function readSlip(path: string): Slip | null {
  const text = Deno.readTextFileSync(path);
  try {
    return Slip.parse(JSON.parse(text));
  } catch {
    return null;
  }
}
