import type { Frame } from "../../chase/mod.ts";
import { Tracker, type TrackerOptions } from "./mod.ts";

type Observation = Parameters<Tracker["observe"]>;

/**
 * A peer that writes its cells as `[col, row]` but its scent as `"row,col"` smells of the mirror
 * image of where it is. This keeps the tracker whose reading of the axes the facts bear out.
 */
export class AxisCheck {
  #tracker: Tracker;
  #mirrored: boolean;
  readonly #seen: Observation[] = [];

  constructor(private readonly options: TrackerOptions, mirrored: boolean) {
    this.#tracker = new Tracker(options);
    this.#mirrored = mirrored;
  }

  get tracker(): Tracker {
    return this.#tracker;
  }

  get mirrored(): boolean {
    return this.#mirrored;
  }

  observe(...observation: Observation): void {
    const wasUnrefuted = this.#tracker.refutations === 0;
    this.#seen.push(observation);
    this.#feed(this.#tracker, this.#mirrored, observation);
    if (!wasUnrefuted || this.#tracker.refutations === 0) return;
    // With frames missing, a wrong guess at the lag explains a refutation just as well.
    if (!this.#mirrored && this.#seen.some(([, frame]) => frame === null)) return;
    const other = new Tracker(this.options);
    for (const earlier of this.#seen) this.#feed(other, !this.#mirrored, earlier);
    if (other.refutations > 0) return;
    this.#tracker = other;
    this.#mirrored = !this.#mirrored;
  }

  #feed(tracker: Tracker, mirrored: boolean, [clues, frame, hint]: Observation): void {
    tracker.observe(clues, mirrored && frame ? transposed(clues.board.size, frame) : frame, hint);
  }
}

function transposed(size: number, frame: Frame): Frame {
  return frame.map((_, cell) => frame[(cell % size) * size + Math.floor(cell / size)]);
}
