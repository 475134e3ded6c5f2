import { hash } from "node:crypto";
import { byCodePoint, canonical } from "./json.ts";

/** A record as the audit reveals it. During play only its `commit` travels. */
export interface Sealed<Payload = unknown> {
  readonly payload: Payload;
  readonly nonce: string;
  readonly commit: string;
}

export function sha256(text: string): string {
  return hash("sha256", text);
}

export function commitmentTo(payload: unknown, nonce: string): string {
  return sha256(`${canonical(payload)}|${nonce}`);
}

export function seal<Payload>(payload: Payload, nonce: string): Sealed<Payload> {
  return { payload, nonce, commit: commitmentTo(payload, nonce) };
}

export function gameIdOf(groupA: string, groupB: string): string {
  return [groupA, groupB].sort(byCodePoint).join("-vs-");
}

export function gameUidOf(terms: unknown, groupA: string, groupB: string): string {
  return uidOf([canonical(terms), ...[groupA, groupB].sort(byCodePoint)]);
}

/** The uid that sharNamr and yanell11 derive for a series with an agreed id. */
export function labelledUidOf(terms: unknown, gameId: string): string {
  return uidOf([canonical(terms), gameId]);
}

function uidOf(parts: readonly string[]): string {
  return sha256(parts.join("|")).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
}
