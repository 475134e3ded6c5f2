/** The police has at most nine actions, and the thief five moves. */
export const MAX_ROWS = 9, MAX_COLUMNS = 5;

const WIDTH = MAX_COLUMNS + 1;
const TINY = 1e-10;
// Rounding could make the simplex cycle; whatever mix it has by then still gets its true value.
const MAX_PIVOTS = 40;

/** A small zero-sum game in which the row player maximises. One instance serves many games. */
export class MatrixGame {
  /** Row by row, `MAX_COLUMNS` apart, each 0 or more. */
  readonly payoffs = new Float64Array(MAX_ROWS * MAX_COLUMNS);
  /** From the last `solve`: the chance with which to play each row. */
  readonly mix = new Float64Array(MAX_ROWS);
  readonly #tableau = new Float64Array((MAX_ROWS + 1) * WIDTH);
  /** Which variable heads each row and column: a row's index, or -1 for one of the opponent's. */
  readonly #rowHeads = new Int32Array(MAX_ROWS);
  readonly #columnHeads = new Int32Array(MAX_COLUMNS);

  /** Finds the best mix by the simplex method, and returns what it earns against the best reply. */
  solve(rows: number, columns: number): number {
    const tableau = this.#tableau, objective = rows * WIDTH;
    for (let row = 0; row < rows; row++) {
      // Adding one keeps the game's value positive, which the linear program needs.
      for (let col = 0; col < columns; col++) {
        tableau[row * WIDTH + col] = this.payoffs[row * MAX_COLUMNS + col] + 1;
      }
      tableau[row * WIDTH + columns] = 1;
      this.#rowHeads[row] = row;
    }
    for (let col = 0; col < columns; col++) tableau[objective + col] = this.#columnHeads[col] = -1;
    tableau[objective + columns] = 0;

    for (let pivots = 0; pivots < MAX_PIVOTS; pivots++) {
      let col = -1, steepest = -TINY;
      for (let at = 0; at < columns; at++) {
        if (tableau[objective + at] < steepest) steepest = tableau[objective + (col = at)];
      }
      if (col < 0) break;
      let row = 0, tightest = Infinity;
      for (let at = 0; at < rows; at++) {
        const entry = tableau[at * WIDTH + col];
        if (entry <= TINY) continue;
        const ratio = tableau[at * WIDTH + columns] / entry;
        if (ratio < tightest) tightest = ratio, row = at;
      }
      this.#pivot(rows, columns, row, col);
    }
    this.#readMix(rows, columns);
    return this.#worstCase(rows, columns);
  }

  #pivot(rows: number, columns: number, row: number, col: number): void {
    const tableau = this.#tableau, base = row * WIDTH;
    const inverse = 1 / tableau[base + col];
    tableau[base + col] = 1;
    for (let at = 0; at <= columns; at++) tableau[base + at] *= inverse;
    for (let other = 0; other <= rows * WIDTH; other += WIDTH) {
      if (other === base) continue;
      const factor = tableau[other + col];
      tableau[other + col] = 0;
      for (let at = 0; at <= columns; at++) tableau[other + at] -= factor * tableau[base + at];
    }
    const head = this.#rowHeads[row];
    this.#rowHeads[row] = this.#columnHeads[col];
    this.#columnHeads[col] = head;
  }

  #readMix(rows: number, columns: number): void {
    const { mix } = this;
    for (let row = 0; row < MAX_ROWS; row++) mix[row] = 0;
    let total = 0;
    for (let col = 0; col < columns; col++) {
      const row = this.#columnHeads[col];
      if (row >= 0) total += mix[row] = Math.max(0, this.#tableau[rows * WIDTH + col]);
    }
    for (let row = 0; row < rows; row++) mix[row] /= total;
  }

  #worstCase(rows: number, columns: number): number {
    let worst = Infinity;
    for (let col = 0; col < columns; col++) {
      let earned = 0;
      for (let row = 0; row < rows; row++) {
        earned += this.mix[row] * this.payoffs[row * MAX_COLUMNS + col];
      }
      if (earned < worst) worst = earned;
    }
    return worst;
  }
}
