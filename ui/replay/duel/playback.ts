/** A duel's games in words. */
import { count, grouped } from "../../../lib/platform/text.ts";
import { entrantName } from "../../../lib/table/duel/plan.ts";
import type { Round } from "../../../lib/table/duel/store.ts";
import { attemptsIn, type Outcome, type Transcript } from "../../../lib/table/duel/transcript.ts";
import type { PieceKind } from "../../drawing.ts";
import { smallBoard } from "../../squares.ts";
import { oneLine } from "../../words.ts";
import { drawingAt, type Playback, type PlaybackSide, type Remark, remark } from "../playback.ts";
import { movesOf } from "./moves.ts";
import { positionsOf } from "./positions.ts";

/** One game: a mind's run, and in a round robin its opponent's run of the same game. */
export type DuelGame = readonly [run: Transcript, ...rival: Transcript[]];

export const OUTCOMES: Readonly<Record<Outcome, Remark>> = {
  opened: remark("good", "✓ Opened"),
  won: remark("good", "✓ Won"),
  draw: remark("warn", "= Drawn"),
  locked_out: remark("bad", "✗ Locked out"),
  lost: remark("bad", "✗ Lost"),
  gave_up: remark("bad", "✗ Gave up"),
  error: remark("bad", "✗ Error"),
};

type Seats = readonly (readonly [piece: PieceKind | null, role: string])[];

const MARKS: Seats = [["cross", "X"], ["nought", "O"]];
const SEATS: ReadonlyMap<string, Seats> = new Map([
  ["chase", [["thief", "thief"], ["police", "police"]]],
  ["phantom", [["black", "black"], ["white", "white"]]],
  ["lock", [[null, "code breaker"]]],
]);

export function nameOf({ meta }: Transcript): string {
  return oneLine(entrantName(meta), 80);
}

/** Such as "X" or "police". */
export function roleOf({ meta }: Transcript): string | null {
  return meta.play_as ? (SEATS.get(meta.game!) ?? MARKS)[meta.play_as - 1]?.[1] ?? null : null;
}

export function roundTitle(round: Round): string {
  const games = new Set(round.flatMap(({ meta }) => meta.game ?? []));
  const seeds = new Set(round.flatMap(({ meta }) => meta.seed ?? []));
  const parts = [[...games].join(", "), seeds.size > 0 ? `seed ${[...seeds].join(", ")}` : ""];
  return oneLine(parts.filter((part) => part !== "").join(" · ") || "recorded play");
}

export function gamesIn(round: Round): DuelGame[] {
  const unpaired = new Set(round.filter(({ meta }) => meta.round_robin && meta.play_as === 2));
  const games = round.filter((run) => !unpaired.has(run)).map((run): DuelGame => {
    const rival = unpaired.values().find(({ meta }) =>
      run.meta.round_robin && meta.game === run.meta.game && meta.seed === run.meta.seed &&
      meta.opponent === entrantName(run.meta) && run.meta.opponent === entrantName(meta)
    );
    return rival && unpaired.delete(rival) ? [run, rival] : [run];
  });
  return [...games, ...unpaired.values().map((run): DuelGame => [run])];
}

export function duelPlayback(runs: DuelGame): Playback {
  const [run, rival] = runs, minds = runs.map(positionsOf), [{ game, player, frames }] = minds;
  const opponent = oneLine(run.meta.opponent ?? "opponent", 80);
  const sides = (SEATS.get(game) ?? MARKS).map(([piece, role], side): PlaybackSide => {
    const played = side === player - 1 ? run : rival;
    const won = played ? played.summary.outcome === "won" : run.summary.outcome === "lost";
    const other = run.meta.round_robin ? opponent : `built-in ${opponent}`;
    return { piece, role, won, name: played ? nameOf(played) : other, points: "" };
  });
  const moves = movesOf(minds, sides.map(({ name }) => name));
  const end = frames.at(-1)?.position, graded = moves.some(({ level }) => level !== null);
  const hidden = {
    chase: `Show the ${sides[2 - player]?.role}`,
    phantom: "Show hidden stones",
    lock: end?.kind === "lock" && end.secret ? "Show the code" : undefined,
  }[game];
  return {
    title: runs.map(nameOf).join(" v "),
    sides,
    moves,
    ending: rival?.summary.outcome === "gave_up"
      ? endingOf(rival, sides, 1)
      : endingOf(run, sides, player - 1),
    offence: null,
    graph: !graded
      ? null
      : end?.kind === "lock"
      ? { title: "Codes still possible, on a log scale", top: grouped(end.codes!), bottom: "1" }
      : { title: "Score given away by each move", top: "100%", bottom: "0" },
    layers: {
      hidden,
      scent: game === "chase" ? `Scent of the ${sides[2 - player].role}` : undefined,
    },
    report: { title: "Figures", remarks: runs.map(figuresOf) },
  };
}

function endingOf(run: Transcript, sides: readonly PlaybackSide[], own: number): Remark {
  const { outcome, reason } = run.summary, name = nameOf(run);
  const winner = sides[outcome === "won" ? own : 1 - own];
  const text = {
    opened: `${name} opens the lock`,
    locked_out: `${name} runs out of attempts`,
    draw: "A draw",
    won: `${name} wins as ${sides[own].role}`,
    lost: winner ? `${winner.name} wins as ${winner.role}` : `${name} loses`,
    gave_up: `${name} gives up`,
    error: "The game failed",
  }[outcome];
  const failed = outcome === "gave_up" || outcome === "error";
  return remark(failed ? "bad" : "plain", reason ? `${text}: ${oneLine(reason)}` : `${text}.`);
}

/** Such as "✓ Won · 5 moves · 1,200 tokens". */
export function runResult({ summary }: Transcript): Remark {
  const { outcome, moves, tokens_in, tokens_out } = summary, attempts = attemptsIn(summary);
  const facts = [
    OUTCOMES[outcome].text,
    attempts !== undefined && count(attempts, "attempt"),
    moves !== undefined && count(moves, "move"),
    tokens_in + tokens_out > 0 && count(tokens_in + tokens_out, "token"),
  ];
  return remark(OUTCOMES[outcome].tone, facts.filter(Boolean).join(" · "));
}

function figuresOf(run: Transcript): Remark {
  const { blunders, graded_moves, illegal_moves, advised_moves, advice_followed = 0, seconds } =
    run.summary;
  const facts = [
    runResult(run).text,
    graded_moves && `${count(blunders ?? 0, "blunder")} in ${count(graded_moves, "graded move")}`,
    illegal_moves && count(illegal_moves, "illegal move"),
    advised_moves && `advice followed ${advice_followed} of ${count(advised_moves, "time")}`,
    seconds && seconds >= 0.05 && `${seconds.toFixed(1)} s`,
  ];
  return remark("plain", `${nameOf(run)}: ${facts.filter(Boolean).join(" · ")}`);
}

/** A round as plain text, one game after another. */
export function roundText(round: Round): string {
  const games = gamesIn(round).map((game) => {
    const playback = duelPlayback(game), last = playback.moves.length - 1;
    const log = logOf(playback, last).map(({ tone, text }) =>
      tone === "quote" ? `> ${text}` : text
    );
    const drawing = drawingAt(playback, last, {});
    const board = (drawing ? smallBoard(drawing, false) : []).map((parts) =>
      parts.map((part) => typeof part === "string" ? part : part.lines[0]).join("").trimEnd()
    );
    return [`${playback.title}: ${runResult(game[0]).text}`, ...log, ...board].join("\n  ");
  });
  return [`Duel: ${roundTitle(round)}`, ...games].join("\n\n");
}

/** Everything up to a move, in the order that it happened. */
export function logOf({ moves, ending }: Playback, at: number): Remark[] {
  const log = moves.slice(0, at + 1).flatMap(({ side, before, headline, annotations, remarks }) => [
    ...before,
    ...side === null ? [] : [remark("plain", headline)],
    ...annotations.map(({ tone, glyph, text }) => remark(tone, `  ${glyph} ${text}`)),
    ...remarks.map(({ tone, text }) => remark(tone, tone === "quote" ? text : `  ${text}`)),
  ]);
  return at === moves.length - 1 ? [...log, ending] : log;
}
