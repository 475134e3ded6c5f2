import assert from "node:assert/strict";
import { gridlock, scratch } from "../support/cli.ts";
import { overStdio } from "../table/support.ts";

Deno.test("a mistake in the command line is named, and nothing runs", async () => {
  const cases = [
    ["play --seed", "--seed needs a value: --seed N."],
    ["play --role --json", "--role needs a value: --role police|thief."],
    ["play --logs=", "--logs needs a value: --logs DIR."],
    ["play --json=no", '--json takes no value, but got "no".'],
    ["play --games -1", '--games must be a whole number from 1 to 10000, but got "-1".'],
    ["play --role=cat", '--role must be one of police, thief, but got "cat".'],
    ["play -json", 'play has no option "-json". Did you mean --json?'],
    ["play --head", 'play has no option "--head". Did you mean --headless?'],
    ["play --constructor", 'play has no option "--constructor". See play --help.'],
    ["play -- --json", 'play takes only options, but got "--json". Drop the "--" before it.'],
    ["play thief", 'play takes only options, but got "thief". See play --help.'],
    ["help spar", 'There is no command "spar". See gridlock --help.'],
  ];
  await Promise.all(cases.map(async ([line, message]) => {
    assert.deepEqual(await gridlock(line.split(" ")), {
      code: 2,
      stdout: "",
      stderr: `${message}\n`,
    });
  }));
});

Deno.test("an option that takes a list keeps every value when it is repeated", async () => {
  using folder = scratch();
  const rowsOf = async (line) => {
    const { stdout } = await gridlock(`${line} --json`.split(" "), { cwd: folder.path });
    return stdout.trim().split("\n").map((row) => JSON.parse(row));
  };
  const pairings = await rowsOf(
    "arena --police greedy --police=random --thief walker --thief random --games 9 --games 2 " +
      "--save 1 --save 2",
  );
  assert.deepEqual(
    pairings.map(({ police, thief, games, saved }) => [police, thief, games, saved.length].join()),
    ["greedy,walker,2,2", "greedy,random,2,2", "random,walker,2,2", "random,random,2,2"],
  );
  const runs = await rowsOf("duel --game lock --game tictactoe --minds solver --minds random");
  assert.deepEqual(
    runs.map(({ game, backend }) => `${game} ${backend}`),
    ["lock solver", "lock random", "tictactoe solver", "tictactoe random"],
  );
  await using seat = await overStdio(["--withhold", "analyze_position", "--withhold", "new_lock"]);
  const offered = (await seat.client.listTools()).tools.map(({ name }) => name);
  assert.deepEqual(
    ["analyze_position", "new_lock", "probe"].filter((name) => offered.includes(name)),
    ["probe"],
  );
});
