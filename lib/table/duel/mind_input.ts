// It imports nothing, so that the library's published types do not take in the whole table.

/** What a module's default export is given for each move. */
export interface MindInput {
  readonly game: string;
  /** In Markdown. The lock's are in its state. */
  readonly rules: string;
  /** What `get_state` or `observe_system` gives. */
  readonly state: Readonly<Record<string, unknown>>;
  /** Why the last move was refused, if it was. */
  readonly refused?: string;
  /** What `analyze_position` gives. Absent if the analysis is not offered. */
  readonly analyze?: () => Promise<unknown>;
  /** From 0 up to 1, fixed by the game's seed. */
  readonly random: () => number;
}
