/** `gridlock mcp` through a real client on stdio. Run directly, it takes a number of games. */
import { relaunch } from "../lib/cli/relaunch.ts";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { pick } from "../lib/platform/random.ts";
import { UNDECIDED } from "../lib/table/search/search.ts";
import { type PlainGame, plainPhantom, plainUltimate } from "../tests/table/plain_rules.ts";
import { type Figure, quantile } from "./support.ts";

/** The fields that are read from any tool's result. */
interface Reply {
  game_id: string;
  status: string;
  state: Reply;
  best_move: string;
  iterations: number;
  seconds: number;
}

type Seat = AsyncDisposable & {
  call(tool: string, args?: Record<string, unknown>): Promise<Reply>;
};

const RATE = "iterations/s";

export async function measure(games: number = 10): Promise<Figure[]> {
  const launches: number[] = [];
  for (let run = 0; run < 5; run++) {
    const started = performance.now();
    await using _ = await sit();
    launches.push(performance.now() - started);
  }
  await using seat = await sit();
  return [
    {
      name: "mcp: launch to tool list",
      value: quantile(launches, 0.5),
      unit: "ms",
      target: "≤ 400",
    },
    ...await searchRates(seat, "ultimate", "≥ 200,000", plainUltimate),
    ...await searchRates(seat, "phantom", "≥ 300,000", plainPhantom),
    ...await latencyDuringSearch(seat),
    {
      name: `ultimate: mcts at 0.1 s a move against 780 iterations, ${games} games`,
      value: 100 * await scoreAgainstSmallSearch(seat, games),
      unit: "% of points",
      target: "≥ 95",
    },
  ];
}

async function sit(): Promise<Seat> {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({ ...relaunch(["mcp"]), env: Deno.env.toObject() }),
  );
  await client.listTools();
  return {
    async call(name, args = {}): Promise<Reply> {
      const result = await client.callTool({ name, arguments: args });
      if (result.isError) throw new Error(JSON.stringify(result.content));
      return result.structuredContent as unknown as Reply;
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}

async function searchRates(
  seat: Seat,
  game: string,
  target: string,
  plain: () => PlainGame,
): Promise<Figure[]> {
  const { game_id } = await seat.call("new_game", { game });
  const started = performance.now();
  const { iterations } = await seat.call("analyze_position", { game_id });
  const rate = iterations / (performance.now() - started) * 1000;
  return [
    { name: `${game}: analyze_position from the opening`, value: rate, unit: RATE, target },
    {
      name: `${game}: baseline, plain playouts without a tree`,
      value: playoutRate(plain),
      unit: RATE,
    },
  ];
}

/** An iteration of a textbook MCTS is one such playout and more, so this flatters it. */
function playoutRate(newGame: () => PlainGame): number {
  const deadline = performance.now() + 1000;
  let playouts = 0;
  for (; performance.now() < deadline; playouts++) {
    const game = newGame();
    while (game.result() === UNDECIDED) game.play(pick(Math.random, game.legalMoves()));
  }
  return playouts;
}

async function latencyDuringSearch(seat: Seat): Promise<Figure[]> {
  const { game_id } = await seat.call("new_game", { game: "ultimate" });
  const calls = [
    () => seat.call("get_state", { game_id }),
    () => seat.call("get_status"),
    () => seat.call("new_game", { game: "ultimate", opponent: "random", play_as: 2 }),
  ];
  let searching = true;
  const search = seat.call("analyze_position", { game_id, seconds: 10 }).finally(() =>
    searching = false
  );
  const waits: number[] = [];
  while (searching) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    const started = performance.now();
    await calls[waits.length % calls.length]();
    waits.push(performance.now() - started);
  }
  await search;
  const name = "mcp: other calls during a 10 s search";
  return [
    { name: `${name}, median`, value: quantile(waits, 0.5), unit: "ms" },
    { name: `${name}, slowest`, value: quantile(waits, 1), unit: "ms", target: "≤ 20" },
  ];
}

async function scoreAgainstSmallSearch(seat: Seat, games: number): Promise<number> {
  let points = 0;
  for (let seed = 0; seed < games; seed++) {
    const setup = { game: "ultimate", opponent_iterations: 780, play_as: 1 + seed % 2, seed };
    let state = await seat.call("new_game", setup);
    const { game_id } = state;
    while (state.status === "your_turn") {
      const { best_move } = await seat.call("analyze_position", { game_id, seconds: 0.1 });
      ({ state } = await seat.call("play_move", { game_id, move: best_move }));
    }
    points += state.status === "draw" ? 0.5 : Number(state.status === "you_won");
  }
  return points / games;
}

if (import.meta.main) console.table(await measure(Number(Deno.args[0] ?? 10)));
