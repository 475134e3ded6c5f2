import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gridlock, scratch } from "../support/cli.ts";

const EXAMPLE = fileURLToPath(new URL("../../examples/keep_away.ts", import.meta.url));

function inFolder({ path }, ...args) {
  return gridlock(args, { cwd: path });
}

const arena = (folder, line, ...more) => inFolder(folder, "arena", ...line.split(" "), ...more);
const rowsOf = ({ stdout }) => stdout.trim().split("\n").map((line) => JSON.parse(line));
const untimed = (run) => rowsOf(run).map(({ seconds: _, move_ms: __, ...row }) => row);

Deno.test("arena plays a round robin that repeats on any number of cores", async () => {
  using folder = scratch();
  const line = "--police greedy,random --thief walker,random --games 50 --starts random " +
    "--scent late2 --hints banked --json";
  const one = untimed(await arena(folder, `${line} --jobs 1`));
  assert.deepEqual(one.map(({ police, thief, games }) => `${police} ${thief} ${games}`), [
    "greedy walker 50",
    "greedy random 50",
    "random walker 50",
    "random random 50",
  ]);
  assert.deepEqual(untimed(await arena(folder, `${line} --jobs 3`)), one);
  assert.notDeepEqual(
    untimed(await arena(folder, `${line} --seed 2`)).map((row) => row.mean_moves),
    one.map((row) => row.mean_moves),
  );
});

Deno.test("arena shows rates with intervals, and standings for a round robin", async () => {
  using folder = scratch();
  const { code, stdout } = await arena(
    folder,
    "--police Greedy,random --thief greedy,random --games 20",
  );
  assert.equal(code, 0);
  assert.match(stdout, /^greedy +greedy +0% +0-16\.1 +- /m);
  assert.match(stdout, /^Thief +Escaped.*\ngreedy .*\nrandom /m);
});

Deno.test("arena saves games as logs that verify and replay open", async () => {
  using folder = scratch();
  const line = "--police architect,greedy --thief greedy --games 6 --save 2,5 --starts random " +
    "--scent late1 --hints liar --json";
  const saved = rowsOf(await arena(folder, line)).flatMap((row) => row.saved);
  const logs = saved.map((path) => JSON.parse(Deno.readTextFileSync(join(folder.path, path))));
  assert.deepEqual(
    new Set(logs.map((log) => log.summary.result)),
    new Set(["capture", "survival"]),
  );
  const verdicts = rowsOf(await inFolder(folder, "verify", "--json")).map((row) => row.verdict);
  assert.deepEqual(verdicts, Array(4).fill("verified"));
  const { stdout } = await inFolder(folder, "verify");
  assert.match(stdout, /\nFiles: 4 verified\.\n$/);
  assert.doesNotMatch(stdout, /Missing/);
  assert.equal((await inFolder(folder, "replay", saved[0])).code, 0);
});

Deno.test("arena saves the first few games of one ending, and archives earlier logs", async () => {
  using folder = scratch();
  const line = "--police random --thief random --games 40 --save captures --json";
  const [{ first_captures: first, saved }] = rowsOf(await arena(folder, line));
  assert.deepEqual(saved.map((path) => Number(/game(\d+)/.exec(path)[1])), first);
  assert.equal(first.length, 5);
  await arena(folder, line);
  assert.equal([...Deno.readDirSync(join(folder.path, "logs/arena/archive"))].length, 5);
});

Deno.test("arena says so when no game ended in the way to be saved", async () => {
  using folder = scratch();
  const { code, stderr } = await arena(folder, "--police greedy --thief greedy --save captures");
  assert.deepEqual([code, stderr], [0, "There were no captures, so nothing was saved.\n"]);
});

Deno.test("arena plays plug-ins, and reports one that faults", async () => {
  using folder = scratch();
  const source = "export default () => ({ choose() { console.log('hello'); throw 'oops'; } });";
  Deno.writeTextFileSync(join(folder.path, "bad.ts"), source);
  const line = "--police greedy --games 2 --jobs 1 --budget 60000 --json --thief";
  const run = await arena(folder, line, `${EXAMPLE},./bad.ts`);
  assert.deepEqual(rowsOf(run).map((row) => [row.captures, row.faults]), [[0, 0], [0, 70]]);
  assert.match(run.stderr, /hello\n[^]*step 1 of game 1, where the thief's brain threw "oops"/);
  assert.equal(run.code, 1);
});

Deno.test("arena refuses bad input before any game", async () => {
  using folder = scratch();
  Deno.writeTextFileSync(join(folder.path, "file"), "");
  const complaints = {
    "--police sherlock": /no brain called "sherlock"/,
    "--police openspace": /openspace plays only the thief/,
    "--thief ,": /--thief names no brain/,
    "--thief ./absent.ts": /absent.ts: there is no such file/,
    "--games 5 --save 6": /game numbers from 1 to 5, but got "6"/,
    "--save 1 --logs file": /Cannot save games in file/,
  };
  for (const [line, complaint] of Object.entries(complaints)) {
    const { code, stdout, stderr } = await arena(folder, line);
    assert.deepEqual([code, stdout], [2, ""], line);
    assert.match(stderr, complaint);
  }
});
