/** The station behind narrow permissions. Its first message is the fixture, and the rest are moves. */
import type { Fixture, Move } from "./orders.ts";
import { openStation } from "./station.ts";

const main = self as unknown as Worker;

main.onmessage = ({ data: fixture }: MessageEvent<Fixture>): void => {
  const play = openStation(fixture, (dispatches) => main.postMessage(dispatches));
  main.onmessage = ({ data: move }: MessageEvent<Move>): void => play(move);
};
