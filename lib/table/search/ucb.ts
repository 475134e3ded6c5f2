const STEP = 4096;

const rootOfLog = (visits: number): number => Math.sqrt(Math.log(visits + 1));
const FINE = Float32Array.from({ length: STEP }, (_, visits) => rootOfLog(visits));
const COARSE = Float32Array.from({ length: STEP }, (_, steps) => rootOfLog((steps + 0.5) * STEP));

/** UCB1's √(ln n), from tables: computing it took a third of a search's time. */
export function curiosityAt(visits: number): number {
  return visits < STEP ? FINE[visits] : COARSE[Math.min(STEP - 1, (visits / STEP) | 0)];
}
