/** Arena games as the logs that the police's peer would have written. */
import { randomBytes } from "node:crypto";
import { join, parse } from "node:path";
import { hearTurn, newOwnState, pointOf, rival, type Role } from "../chase/mod.ts";
import type { Terms } from "../chase/terms.ts";
import type { Signal } from "../engine/brain.ts";
import {
  archiveSeries,
  artifactName,
  logOf,
  logText,
  type Series,
  type SubGameReport,
  summaryOf,
} from "../league/artifacts/mod.ts";
import { auditSubGame, type Evidence } from "../league/audit/mod.ts";
import {
  CONCESSION_HINT,
  openingPayload,
  sealTurn,
  type SpokenAction,
} from "../league/protocol/payloads.ts";
import { gameUidOf, seal, type Sealed } from "../league/protocol/seal.ts";
import { bareIdentity, type Identity, smellGridOf, type Turn } from "../league/protocol/wire.ts";
import type { Settings } from "../league/settings/settings.ts";
import { UserError } from "../platform/errors.ts";
import { writeAtomically } from "../platform/files.ts";
import { messageOf } from "../platform/text.ts";
import { VERSION } from "../platform/version.ts";
import type { Conditions, Pairing } from "./conditions.ts";
import type { ArenaGame } from "./game.ts";

/** Makes the folder now, so that a long run never ends with nowhere to save. */
export function logFolder(logs: string): string {
  const folder = join(logs, "arena");
  writing(folder, () => Deno.mkdirSync(folder, { recursive: true }));
  return folder;
}

/** Writes a game as the police's log and returns its path. An earlier one of that name is archived. */
export function saveGame(
  folder: string,
  { terms, scoring, gameJson, tokenBudget }: Settings,
  { seed, beliefLock }: Conditions,
  pairing: Pairing,
  game: ArenaGame,
): string {
  const names = { police: parse(pairing.police).name, thief: parse(pairing.thief).name };
  const identities = {
    police: bareIdentity(`${names.police}-police`),
    thief: bareIdentity(`${names.thief}-thief`),
  };
  const now = Date.now(), timestamp = new Date(now).toISOString();
  const evidence = evidenceOf(game, terms, identities, timestamp);
  const series: Series = {
    gameId: `${names.police}-vs-${names.thief}-seed${seed}-game${game.number}`,
    gameUid: evidence.gameUid!,
    terms: evidence.terms,
    scoring,
    gameJson,
    tokenBudget,
    beliefLock,
    ours: identities.police,
    theirs: identities.thief,
    counted: false,
    firstMeeting: false,
    agreement: "settlement_hash",
  };
  const report: SubGameReport = {
    evidence,
    audit: auditSubGame(evidence),
    result: evidence.result,
    startedAt: now,
    endedAt: now,
    tokens: 0,
    remarks: game.faults.map(({ role, step, fault }) =>
      `Step ${step}: the ${role}'s brain ${fault}.`
    ),
  };
  const path = join(folder, artifactName("log", series.gameId, evidence.number));
  writing(folder, () => {
    archiveSeries(folder, series.gameId);
    writeAtomically(path, logText(logOf(series, report, summaryOf(series, report))));
  });
  return path;
}

function writing(folder: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    throw new UserError(`Cannot save games in ${folder}: ${messageOf(error)}. Try another --logs.`);
  }
}

function evidenceOf(
  { rules, turns, captured }: ArenaGame,
  agreed: Terms,
  identities: Readonly<Record<Role, Identity>>,
  timestamp: string,
): Evidence {
  const { size, start } = rules, nonce = (): string => randomBytes(16).toString("hex");
  const terms = {
    ...agreed,
    cop_start: pointOf(size, start.police),
    thief_start: pointOf(size, start.thief),
  };
  const gameUid = gameUidOf(terms, identities.police.group_id, identities.thief.group_id);
  const greetingNonces = { police: null, thief: null };
  const sideOf = (role: Role) => {
    const run = { sub_game_number: 1, role, code_version: VERSION, game_uid: gameUid };
    const opening = openingPayload(identities[role], { ...run, greeting_nonces: greetingNonces });
    const own = newOwnState(rules, role, "subtractive");
    return { own, records: [seal(opening, nonce())] as Sealed[], turns: [] as Turn[] };
  };
  const sides = { police: sideOf("police"), thief: sideOf("thief") };

  function send(
    role: Role,
    spoken: SpokenAction,
    { scent, claim }: Pick<Signal, "scent" | "claim">,
  ): void {
    const side = sides[role], other = sides[rival(role)];
    const made = sealTurn(rules, side.own, spoken, { subGame: 1, nonce: nonce(), timestamp });
    // The arena's sides may claim and scent otherwise than our own peer does.
    const capture_claim = claim === null ? null : pointOf(size, claim);
    const record = seal({ ...made.record.payload, capture_claim }, nonce());
    const turn = {
      ...made.turn,
      commit: record.commit,
      capture_claim,
      smell_grid: smellGridOf(size, scent ?? []),
    };
    side.own = made.own;
    side.records.push(record);
    side.turns.push(turn);
    other.own = hearTurn(rules, other.own, turn);
  }

  turns.forEach(({ action, intent, signal }, at) =>
    send(at % 2 === 0 ? "thief" : "police", { action, hint: signal.hint, intent }, signal)
  );
  if (captured) {
    const action = { kind: "move", cell: sides.thief.own.cell } as const;
    send("thief", { action, hint: CONCESSION_HINT, intent: "truth" }, { scent: null, claim: null });
  }
  const result = captured ? "capture" : "survival";
  return {
    terms,
    number: 1,
    role: "police",
    result,
    gameUid,
    greetingNonces,
    records: sides.police.records,
    sent: sides.police.turns,
    received: sides.thief.turns,
    reveal: { sender: "thief", result_claim: result, records: sides.thief.records },
  };
}
