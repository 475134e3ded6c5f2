/** The rules as a textbook would write them: the tests' reference, and the benchmark's baseline. */
import { DRAW, type Seat, UNDECIDED, type Winner } from "../../lib/table/search/search.ts";

type Marks = (Seat | undefined)[];

export interface PlainGame {
  result(): Winner;
  legalMoves(): number[];
  play(move: number): void;
}

const linesFrom = (text: string): number[][] =>
  text.split(" ").map((line) => [...line].map((cell) => parseInt(cell, 16)));
const THREES = linesFrom("012 345 678 036 147 258 048 246");
const FOURS = linesFrom("0123 4567 89ab cdef 048c 159d 26ae 37bf 05af 369c");

function winner(marks: Marks, lines: number[][]): Seat | undefined {
  for (const line of lines) {
    const seat = marks[line[0]];
    if (seat !== undefined && line.every((cell) => marks[cell] === seat)) return seat;
  }
}

export function plainUltimate(): PlainGame {
  const boards = Array.from({ length: 9 }, (): Marks => Array(9).fill(undefined));
  const won: Marks = Array(9).fill(undefined), open = Array(9).fill(true);
  let turn: Seat = 0, sent = -1;
  return {
    result: () => winner(won, THREES) ?? (open.includes(true) ? UNDECIDED : DRAW),
    legalMoves() {
      const moves = [];
      for (let board = 0; board < 9; board++) {
        if (!open[board] || (board !== sent && open[sent])) continue;
        for (let cell = 0; cell < 9; cell++) {
          if (boards[board][cell] === undefined) moves.push(board * 9 + cell);
        }
      }
      return moves;
    },
    play(move) {
      const board = Math.floor(move / 9);
      boards[board][sent = move % 9] = turn;
      won[board] = winner(boards[board], THREES);
      open[board] = won[board] === undefined && boards[board].includes(undefined);
      turn = turn === 0 ? 1 : 0;
    },
  };
}

export function plainPhantom(): PlainGame {
  const marks: Marks = Array(16).fill(undefined),
    tried = [Array(16).fill(false), Array(16).fill(false)];
  let turn: Seat = 0;
  return {
    result: () => winner(marks, FOURS) ?? (marks.includes(undefined) ? UNDECIDED : DRAW),
    legalMoves() {
      const moves = [];
      for (let cell = 0; cell < 16; cell++) if (!tried[turn][cell]) moves.push(cell);
      return moves;
    },
    play(cell) {
      tried[turn][cell] = true;
      if (marks[cell] !== undefined) return;
      marks[cell] = turn;
      turn = turn === 0 ? 1 : 0;
    },
  };
}
