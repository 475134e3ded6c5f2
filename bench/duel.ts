/** `duel` and its replay as users run them, with the built-in minds. */
import { scratch } from "../tests/support/cli.ts";
import { type Figure, timed } from "./support.ts";

export async function measure(): Promise<Figure[]> {
  using root = scratch();
  const seconds = async (line: string): Promise<number> =>
    (await timed(line.split(" "), { cwd: root.path })).seconds;
  const rate = async (name: string, games: number, options: string): Promise<Figure> => ({
    name: `duel, ${games.toLocaleString("en-US")} games of ${name} for each of two minds`,
    value: 2 * games / await seconds(`duel --seed 1 --games ${games} ${options}`),
    unit: "games/s",
  });
  return [
    { name: "duel with no options, start to exit", value: await seconds("duel"), unit: "s" },
    await rate("the lock", 2000, "--game lock"),
    await rate("a lock of 1,296 codes", 200, "--lock-length 4 --lock-alphabet ABCDEF"),
    await rate("tic-tac-toe", 100, "--game tictactoe"),
    await rate("Ultimate", 10, "--game ultimate"),
    {
      name: "replay --html of 4,000 lock games",
      value: await seconds("replay logs/duels/lock-1 --html duel.html"),
      unit: "s",
    },
  ];
}
