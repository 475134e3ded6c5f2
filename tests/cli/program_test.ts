import assert from "node:assert/strict";
import { gridlock } from "../support/cli.ts";

Deno.test("a mistake in the command line is named, and nothing runs", async () => {
  const cases = [
    ["play --seed", "--seed needs a value: --seed N."],
    ["play --role --json", "--role needs a value: --role police|thief."],
    ["play --logs=", "--logs needs a value: --logs DIR."],
    ["play --json=no", '--json takes no value, but got "no".'],
    ["play --games -1", '--games must be a whole number from 1 to 10000, but got "-1".'],
    ["play --role=cat", '--role must be one of police, thief, but got "cat".'],
    ["play -json", 'play has no option "-json". Did you mean --json?'],
    ["play --constructor", 'play has no option "--constructor". See play --help.'],
    ["play -- --json", 'play takes only options, but got "--json". See play --help.'],
  ];
  await Promise.all(cases.map(async ([line, message]) => {
    assert.deepEqual(await gridlock(line.split(" ")), {
      code: 2,
      stdout: "",
      stderr: `${message}\n`,
    });
  }));
});
