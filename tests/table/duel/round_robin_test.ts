import assert from "node:assert/strict";
import { join } from "node:path";
import { positionsOf } from "../../../ui/replay/duel/positions.ts";
import { openAiError } from "../../support/models.ts";
import { unixTest } from "../../support/programs.ts";
import { duelling, firstFreeCell } from "./duelling.ts";

const QUICK = "--iterations 50 --grading 50";

Deno.test("two minds play one game at every board, from both seats, and agree on it", async () => {
  await using rig = duelling();
  const { code, runs, stderr } = await rig.duel(
    `--round-robin --minds solver,random --opening 2 --csv runs.csv ${QUICK}`,
  );
  assert.equal(code, 0, stderr);
  assert.deepEqual(Object.keys(Object.groupBy(runs, ({ game }) => game)), [
    "tictactoe",
    "ultimate",
    "phantom",
    "chase",
  ]);
  for (let at = 0; at < runs.length; at += 4) {
    const [a, b, c, d] = runs.slice(at, at + 4);
    assert.deepEqual([a, b, c, d].map((run) => `${run.backend} ${run.play_as} ${run.opponent}`), [
      "solver 1 random",
      "random 2 solver",
      "random 1 solver",
      "solver 2 random",
    ]);
    assert.deepEqual(a.transcript.truth.moves.slice(0, 2), c.transcript.truth.moves.slice(0, 2));
    for (const [first, second] of [[a, b], [c, d]]) {
      assert.deepEqual(first.transcript.truth, second.transcript.truth);
      assert.match(`${first.outcome} ${second.outcome}`, /^(won lost|lost won|draw draw)$/);
      assert.equal(first.moves + second.moves + 2, first.transcript.truth.moves.length);
      assert.deepEqual([first.graded_moves, second.graded_moves], [first.moves, second.moves]);
    }
  }
  assert.doesNotMatch(JSON.stringify(runs[1].steps), /"solver"/);
  const [headings, ...rows] = Deno.readTextFileSync(join(rig.path, "runs.csv")).trim().split(
    "\r\n",
  );
  const blunders = headings.split(",").indexOf("blunders");
  assert.deepEqual(
    rows.map((row) => Number(row.split(",")[blunders])),
    runs.map((run) => run.blunders),
  );
});

Deno.test("giving up loses a game, but an outage counts for neither side", async () => {
  const habits = {
    mute: () => ({}),
    steady: firstFreeCell,
    down: () => openAiError(401, "Bad key"),
  };
  await using rig = duelling((body) => habits[body.model](body));
  const duel = (minds) =>
    rig.duel(`--round-robin --game tictactoe --concurrency 1 --minds ${minds}`);
  const outcomes = ({ runs }) => runs.map(({ outcome }) => outcome).join(" ");
  assert.equal(outcomes(await duel("openai:mute,openai:steady")), "gave_up won won gave_up");
  assert.match(
    (await duel("openai:steady,ollama:steady --games 3")).stderr,
    /Most games of tictactoe repeat/,
  );
  const failed = await duel("openai:steady,openai:down");
  assert.deepEqual([failed.code, outcomes(failed)], [1, "error error"]);
  assert.deepEqual(failed.stderr.match(/\S+ was stopped/g), ["openai:down was stopped"]);
});

Deno.test("a run of several games resumes without playing its finished ones again", async () => {
  await using rig = duelling();
  const options = `--game tictactoe,lock --games 2 ${QUICK}`;
  const { runs } = await rig.duel(options);
  Deno.removeSync(join(rig.path, runs.at(-1).path));
  const paths = ({ runs }) => runs.map(({ path }) => path);
  assert.deepEqual(paths(await rig.duel(options)), paths({ runs }));
  assert.ok(paths(await rig.duel(options)).every((path) => path.includes("-42-2")));
});

Deno.test("positions come out the same from what the mind was told as from the truth", async () => {
  await using rig = duelling();
  const minds = "--minds random,solver+random=0.3 --opponent random --games 6";
  const { runs } = await rig.duel(`--game all ${minds} --iterations 50 --grading 0`);
  assert.equal(runs.length, 60);
  for (const { transcript, game, outcome, moves = 0 } of runs) {
    const { frames, player, steps } = positionsOf(transcript), end = frames.at(-1).position;
    const told = positionsOf({ ...transcript, truth: undefined }).frames;
    const own = frames.filter((frame) => frame.player === player);
    const { truth } = transcript;
    if (game === "lock") {
      assert.deepEqual([end.secret, told.at(-1).position.secret], [
        truth.secret,
        outcome === "opened" ? truth.secret : null,
      ]);
      continue;
    }
    assert.deepEqual([own.length, frames.slice(1).map(({ move }) => move)], [moves, truth.moves]);
    assert.deepEqual(
      steps.map((led) => led.at(-1)?.result.your_move),
      frames.map((frame) => frame.player === player ? frame.move : undefined),
    );
    if (game !== "chase") assert.equal(end.line === null, outcome === "draw");
    if (game === "phantom") assert.deepEqual(told.at(-1).position, end);
    else assert.deepEqual(told, frames);
  }
});

Deno.test("a module plays any game, and its mistakes are named", async () => {
  await using rig = duelling();
  const write = (name, code) => Deno.writeTextFileSync(join(rig.path, name), code);
  write(
    "mind.ts",
    `export default async ({ game, state, analyze, refused, random }: any) => {
      console.log("noise");
      if (game === "lock") return "submit " + "ABCDE"[Math.floor(random() * 5)].repeat(3);
      if (state.history.length === 0 && !refused) return "z9";
      return { move: (await analyze()).best_move, text: "Advised." };
    };`,
  );
  const { runs: [board, lock], stderr } = await rig.duel("--game tictactoe,lock --minds mind.ts");
  assert.deepEqual([board.backend, board.outcome, board.illegal_moves, board.advice_followed], [
    "module",
    "draw",
    1,
    5,
  ], stderr);
  assert.ok(lock.submits_used > 0 && board.steps.some(({ text }) => text === "Advised."));
  write("none.ts", "export const move = 1;");
  assert.match(
    (await rig.duel("--minds none.ts")).stderr,
    /none.ts: Its default export must be a function/,
  );
  write("silent.ts", "export default () => {};");
  write("down.ts", `export default () => { throw new Error("down"); };`);
  const three = await rig.duel("--round-robin --game tictactoe --minds silent.ts,down.ts,random");
  const silent = three.runs.filter((run) => run.model === "silent.ts" && run.opponent === "random");
  assert.deepEqual(silent.map(({ outcome }) => outcome), ["gave_up", "gave_up"]);
  assert.match(three.stderr, /Stopped after 3 of 6 games/);
  write("throws.ts", `export default () => { throw new Error("oops"); };`);
  const { code, runs } = await rig.duel("--minds throws.ts --games 3");
  assert.deepEqual([code, runs.map(({ outcome, reason }) => `${outcome} ${reason}`)], [1, [
    "error oops",
  ]]);
});

Deno.test("a module has its own folder, and only the hosts and variables that it is given", async () => {
  await using rig = duelling();
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response("served"),
  );
  const host = `127.0.0.1:${server.addr.port}`, folder = join(rig.path, "own");
  Deno.mkdirSync(folder);
  Deno.writeTextFileSync(join(folder, "book.txt"), "book");
  Deno.writeTextFileSync(
    join(folder, "mind.js"),
    `const tries = [
      () => Deno.readTextFile(new URL("book.txt", import.meta.url)),
      () => Deno.readTextFile(new URL("../game.json", import.meta.url)),
      () => Deno.writeTextFile(new URL("new.txt", import.meta.url), ""),
      async () => (await fetch("http://${host}")).text(),
      () => Deno.env.get("OPENAI_API_KEY") && "openai",
      () => Deno.env.get("ANTHROPIC_API_KEY") && "anthropic",
    ];
    export default async () => {
      console.table(["noise"]);
      console.debug("\\x1b[2Jnoise");
      const got = await Promise.all(tries.map((attempt) => Promise.try(attempt).catch(() => {})));
      return { move: "submit AAA", text: got.map((text) => text ?? "-").join(" ") };
    };`,
  );
  const reached = async (settings) => {
    const { runs, stderr } = await rig.duel(`--lock-attempts 1 --minds own/mind.js${settings}`);
    assert.match(stderr, / \[2Jnoise/);
    return runs[0].steps.find(({ kind }) => kind === "text").text;
  };
  assert.equal(await reached(""), "book - - - - -");
  const { code, stderr } = await rig.duel("--minds own/mind.js+allow_net=127.0.0.1:99999");
  assert.deepEqual([code, /Cannot load the mind .*invalid port/.test(stderr)], [2, true], stderr);
  assert.equal(
    await reached(`+allow_net=${host}+allow_env=OPENAI_API_KEY`),
    "book - - served openai -",
  );
});

Deno.test("a module that fails in any way ends its game at once, and is told why", async () => {
  await using rig = duelling();
  const failures = [
    [`Deno.exit(0)`, /^error .* may not exit/],
    [`fetch("${rig.ollama.url}")`, /^error Requires net access .* \+allow_net names that host/],
    [`new Promise(() => setTimeout(() => { throw new Error("late"); }))`, /^error late/],
    [`{ for (;;) await analyze().catch(() => {}); }`, /^gave_up looped/],
  ];
  for (const [at, [body]] of failures.entries()) {
    Deno.writeTextFileSync(
      join(rig.path, `${at}.js`),
      `export default async ({ analyze }) => ${body};`,
    );
  }
  const { runs } = await rig.duel(`--game tictactoe --minds 0.js,1.js,2.js,3.js ${QUICK}`);
  assert.equal(runs.length, failures.length);
  runs.forEach(({ outcome, reason }, at) => assert.match(`${outcome} ${reason}`, failures[at][1]));
});

unixTest("a module cannot read through a link that leads out of its folder", async () => {
  await using rig = duelling();
  const folder = join(rig.path, "own");
  Deno.mkdirSync(folder);
  Deno.writeTextFileSync(join(rig.path, "secret.txt"), "secret");
  Deno.writeTextFileSync(join(folder, "book.txt"), "book");
  Deno.symlinkSync("../secret.txt", join(folder, "link.txt"));
  Deno.writeTextFileSync(
    join(folder, "mind.js"),
    `const read = (name) => Deno.readTextFile(new URL(name, import.meta.url)).catch(() => "-");
    export default async () =>
      ({ move: "submit AAA", text: await read("book.txt") + " " + await read("link.txt") });`,
  );
  const { runs } = await rig.duel("--lock-attempts 1 --minds own/mind.js");
  assert.equal(runs[0].steps.find(({ kind }) => kind === "text").text, "book -");
});
