/** A drawing as SVG, on which a cell is 100 units wide. */
/** @jsxRuntime classic */
/** @jsx h */
// deno-lint-ignore-file jsx-key -- This JSX is not React's.
import {
  type Drawing,
  listOf,
  type Pegs,
  type Piece,
  type PieceKind,
  type Sign,
  type Tile,
} from "../drawing.ts";
import type { Annotation } from "../replay/playback.ts";
import { FAINTEST_CHANCE, percent } from "../words.ts";
import { type Child, h, type Markup } from "./markup.ts";

const BLOCK_GAP = 28;
const BRICKS = "M-44-15h88M-44 15h88M0-44v29M-22-15v30M22-15v30M0 15v29";

export function pieceIcon(kind: PieceKind | null): Child {
  return kind && (
    <svg class="board icon" viewBox="-38 -38 76 76" aria-hidden="true">
      <g class={`piece ${kind}`}>{pieceShape(kind)}</g>
    </svg>
  );
}

export function boardSvg(drawing: Drawing, label: string, annotation?: Annotation): Markup {
  const { rows, columns, block, chequered, tiles, pieces, line, focus, pegs, signs = [] } = drawing;
  const along = (index: number): number =>
    100 * index + 50 + (block ? Math.floor(index / block) * BLOCK_GAP : 0);
  const pointOf = (
    cell: number,
  ): number[] => [cell % columns.length, Math.floor(cell / columns.length)];
  const centre = (cell: number): number[] => pointOf(cell).map(along);
  const path = (name: string, cells: readonly number[]): Markup => (
    <polyline class={name} points={cells.map(centre).join(" ")} />
  );

  const right = along(columns.length - 1) + 50, bottom = along(rows.length - 1) + 50;
  // Labels keep their size on the screen, however many cells there are.
  const type = Math.max(right, bottom) / 34, margin = 1.7 * type;
  const pegsWidth = pegs ? Math.max(170, 40 * columns.length + 40) : 0;
  const peakScent = Math.max(...tiles.map(({ scent = 0 }) => scent));

  function floor({ ground, scent = 0, chance = 0 }: Tile, cell: number): Markup {
    const [column, row] = pointOf(cell), strength = scent / peakScent;
    const shade = (column + row) % 2 === 1 ? "tile dark" : "tile";
    const radius = 3 + 19 * strength ** 1.5;
    return at(centre(cell), [
      chequered ? square(shade, 50.3, 0) : square(`tile ${ground ?? ""}`, 47.5, 8),
      chance >= FAINTEST_CHANCE && square("belief", 47, 8, 0.15 + 0.6 * Math.sqrt(chance)),
      scent > 0 && <circle class="scent" r={radius} opacity={0.25 + 0.35 * strength} />,
    ]);
  }
  function cover({ ground, letter, chance = 0 }: Tile, cell: number): Child {
    if (ground === "barrier") {
      return at(centre(cell), [square("barrier", 44, 8), <path class="mortar" d={BRICKS} />]);
    }
    if (letter !== undefined) return at(centre(cell), <text class="letter">{letter}</text>);
    const isRead = chance >= FAINTEST_CHANCE && !pieces.some((piece) => piece.cell === cell);
    return isRead && at(centre(cell), <text class="chance">{percent(chance)}</text>);
  }
  function piece({ kind, cell, large, hidden }: Piece): Markup {
    const [x, y] = centre(cell), name = `piece ${kind}${hidden ? " hidden" : ""}`;
    if (large) {
      const shape = <g transform="scale(3.4)">{pieceShape(kind)}</g>;
      return at([x, y], [square("won", 148, 10), shape], `${name} large`);
    }
    const shared = pieces.some((other) =>
      other.cell === cell && other.kind !== kind && !other.large
    );
    return at([x + (!shared ? 0 : kind === "police" ? -17 : 17), y], pieceShape(kind), name);
  }
  function better({ cell, from = cell }: Sign): Markup {
    if (from === cell) return at(centre(cell), square("better outline", 41, 10));
    const [x, y] = centre(from), [toX, toY] = centre(cell);
    const turn = `rotate(${Math.atan2(toY - y, toX - x) * 180 / Math.PI})`;
    return at([x, y], <path class="better" d="M20 0H100M80-20 100 0 80 20" transform={turn} />);
  }
  function badge(cell: number, { tone, glyph }: Annotation): Markup {
    const [x, y] = centre(cell), radius = 1.05 * type + 2;
    const place = [Math.min(x + 36, right + pegsWidth - radius), Math.max(y - 36, radius)];
    const text = <text font-size={1.15 * radius}>{glyph}</text>;
    return at(place, [<circle r={radius} />, text], `annotation ${tone}`);
  }

  const viewBox = `${-margin} 0 ${right + margin + pegsWidth} ${bottom + margin}`;
  return (
    <svg class="board" role="img" aria-label={label} viewBox={viewBox}>
      <g class="ruler" font-size={type}>
        {rows.map((name, row) => <text x={-margin / 2} y={along(row)}>{name}</text>)}
        {columns.map((name, at) => <text x={along(at)} y={bottom + margin / 2}>{name}</text>)}
      </g>
      {tiles.map(floor)}
      {chequered && <rect class="frame" width={right} height={bottom} />}
      {drawing.trails?.map(({ role, cells }) => path(`trail ${role}`, cells))}
      {tiles.map(cover)}
      {signs.filter(({ from }) => from !== undefined).map(better)}
      {pieces.map(piece)}
      {signs.filter(({ from }) => from === undefined).map(better)}
      {line && path("winning", line)}
      {pegs?.map((answer, row) => at([right + 20, along(row)], pegShapes(answer), "pegs"))}
      {annotation && focus !== undefined && badge(focus, annotation)}
    </svg>
  );
}

function at([x, y]: readonly number[], shapes: Child, name?: string): Markup {
  return <g class={name} transform={`translate(${x} ${y})`}>{shapes}</g>;
}

function square(name: string, half: number, rx: number, opacity?: number): Markup {
  const x = -half, width = 2 * half;
  return <rect class={name} {...{ x, y: x, width, height: width, rx, opacity }} />;
}

function pieceShape(kind: PieceKind): Child {
  if (kind === "cross") return <path d="M-25-25 25 25M25-25-25 25" />;
  if (kind !== "police" && kind !== "thief") return <circle r={kind === "nought" ? 27 : 34} />;
  return [<circle r={31} />, <text>{kind[0].toUpperCase()}</text>];
}

function pegShapes({ aligned, displaced, word }: Pegs): Child {
  if (word !== undefined) return <text>{word}</text>;
  const kindOf = (peg: number): string => peg < aligned ? "aligned" : "displaced";
  return listOf(
    aligned + displaced,
    (peg) => <circle class={kindOf(peg)} cx={16 + 40 * peg} r={13} />,
  );
}
