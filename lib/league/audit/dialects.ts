/** What a turn's payload says about the board, in each spelling that league teams use. */
import type { ClaimResponse, Point, Role } from "../../chase/mod.ts";
import {
  asFields,
  asList,
  asPoint,
  asResponse,
  type Fields,
  memoized,
  parsed,
  samePoint,
} from "./loose.ts";

/** A sealed move. `offset` is in rows and columns, and null for a barrier with no direction. */
type Token =
  | { readonly kind: "move"; readonly offset: Point; readonly text: string }
  | {
    readonly kind: "barrier";
    readonly offset: Point | null;
    readonly cell: Point | undefined;
    readonly text: string;
  };

/** Throughout, undefined means that the payload does not say, and null that it says "none". */
export interface Facts {
  readonly position: Point | undefined;
  readonly token: Token | undefined;
  readonly barrier: Point | null | undefined;
  /** Every barrier that the player knew of. */
  readonly listed: readonly Point[] | undefined;
  readonly claim: Point | null | undefined;
  readonly response: ClaimResponse | null | undefined;
  readonly claimsSurvival: boolean;
  /** It answers `caught`, or says that it is boxed in. */
  readonly concedes: boolean;
}

export function factsOf(payload: Fields): Facts {
  const state = stateOf(payload.state), action = asFields(payload.action);
  const response = stated(payload.claim_response, asResponse),
    win = asFields(payload.win_claim)?.type;
  const token = tokenOf(asFields(payload.move)?.direction ?? payload.move) ??
    tokenOf(action?.move ?? payload.action);
  const barrier = [
    payload.barrier_placed,
    payload.barrier,
    payload.barrier_cell,
    action?.type === "barrier" ? action.cell : action?.barrier,
    token?.kind === "barrier" ? token.cell : undefined,
  ].find((cell) => cell !== undefined);
  return {
    position: asPoint(payload.position ?? payload.pos_after) ?? state.position,
    token,
    barrier: stated(barrier, asPoint),
    listed: state.listed ?? pointsOf(payload.barriers),
    claim: stated(payload.capture_claim, asPoint),
    response,
    claimsSurvival: win === "survival",
    concedes: response?.caught === true || win === "boxed_in",
  };
}

/**
 * A player's facts as they stand after each turn. Some teams seal their state as it was before the
 * move, which shows in cells that trail the moves by one, in either axis order.
 */
export function afterEachTurn(role: Role, start: Point, all: readonly Facts[]): readonly Facts[] {
  const leadsTo = (from: Point | undefined, facts: Facts, to: Point | undefined): boolean => {
    const { token, barrier } = facts;
    if (!token || !from) return false;
    if (token.kind === "barrier" || barrier) return samePoint(from, to);
    return samePoint([from[0] + token.offset[0], from[1] + token.offset[1]], to);
  };
  const fitsAfter = all.every((facts, at) =>
    leadsTo(at ? all[at - 1].position : start, facts, facts.position)
  );
  const fitsBefore = (read: readonly Facts[]): boolean =>
    read.every((facts, at) =>
      at
        ? leadsTo(read[at - 1].position, read[at - 1], facts.position)
        : samePoint(start, facts.position) && facts.token
    );
  if (fitsAfter || ![all, all.map(transposed)].some(fitsBefore)) return all;
  return all.map((facts, at) => ({
    ...facts,
    position: all[at + 1]?.position,
    listed: role === "police" ? all[at + 1]?.listed : facts.listed,
  }));
}

/** The same facts from a team that seals `[col, row]`. Its compass is still everyone's. */
export function transposed(facts: Facts): Facts {
  return {
    ...facts,
    position: facts.position && flip(facts.position),
    barrier: facts.barrier && flip(facts.barrier),
    listed: facts.listed?.map(flip),
    claim: facts.claim && flip(facts.claim),
  };
}

/** The same facts from a team that has `[col, row]` on the wire too, so that its east is our south. */
export function withMirroredCompass(facts: Facts): Facts {
  const { token } = facts;
  return token?.offset ? { ...facts, token: { ...token, offset: flip(token.offset) } } : facts;
}

export function flip([col, row]: Point): Point {
  return [row, col];
}

function stated<T>(value: unknown, read: (value: unknown) => T | null): T | null | undefined {
  return value === null ? null : read(value) ?? undefined;
}

const STATE = /^grid=\d+(?:x\d+)?;self=\[(-?\d+), ?(-?\d+)\](?:;barriers=(\[[-\d, [\]]*\]))?$/;

function stateOf(state: unknown): Partial<Pick<Facts, "position" | "listed">> {
  const match = typeof state === "string" ? STATE.exec(state) : null;
  if (match) {
    return { position: [Number(match[1]), Number(match[2])], listed: listedIn(match[3] ?? "") };
  }
  const fields = asFields(typeof state === "string" ? parsed(state) : state);
  return {
    position: asPoint(
      fields?.position ?? fields?.self ?? fields?.pos ?? fields?.own_pos ?? fields ?? state,
    ) ??
      undefined,
    listed: pointsOf(fields?.barriers ?? fields?.barriers_placed),
  };
}

const listedIn = memoized((list) => pointsOf(parsed(list)));

function pointsOf(value: unknown): Point[] | undefined {
  const points = asList(value)?.map(asPoint);
  return points?.every((point) => point !== null) ? points : undefined;
}

const TOKEN = /^(?:(MOVE|BARRIER|PLACE)(?:[:_ ]|$))?(.*)$/s;
const COMPASS = /^(?:(N)(?:ORTH)?|(S)(?:OUTH)?)?[-_ ]?(?:(E)(?:AST)?|(W)(?:EST)?)?$/;

const knownTokens = memoized(readToken);

function tokenOf(value: unknown): Token | undefined {
  return typeof value === "string" ? knownTokens(value) : undefined;
}

function readToken(spelling: string): Token | undefined {
  const text = spelling.trim().toUpperCase(), [, verb, word] = TOKEN.exec(text)!;
  const [, north, south, east, west] = COMPASS.exec(word) ?? [];
  const offset: Point | null = north || south || east || west
    ? [north ? -1 : south ? 1 : 0, west ? -1 : east ? 1 : 0]
    : null;
  if (verb === "BARRIER" || verb === "PLACE") {
    return { kind: "barrier", offset, cell: asPoint(word.split(",")) ?? undefined, text };
  }
  if (offset) return { kind: "move", offset, text };
  return /^(STAY|HOLD)(:-?)?$/.test(word) ? { kind: "move", offset: [0, 0], text } : undefined;
}
