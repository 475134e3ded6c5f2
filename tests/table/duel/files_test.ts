import assert from "node:assert/strict";
import * as fc from "fast-check";
import { basename, join } from "node:path";
import { parseMinds } from "../../../lib/table/duel/mind_spec.ts";
import { gamesOf } from "../../../lib/table/duel/plan.ts";
import { positionsOf } from "../../../ui/replay/duel/positions.ts";
import { sessionRecorders } from "../../../lib/table/duel/recorder.ts";
import { claimFolders, duelFilesAt, readRounds } from "../../../lib/table/duel/store.ts";
import { scratch } from "../../support/cli.ts";

const PLAN = { game: "lock", minds: [{ backend: "solver", model: null }], seed: 1, games: 1 };

function claimFolder(logs, plan, resume) {
  const folders = claimFolders(logs, [plan], resume);
  return Object.assign(folders, folders.claimed[0]);
}

Deno.test("parseMinds takes names as typed, and refuses what is not a mind", () => {
  assert.deepEqual(parseMinds(" Solver , ollama: gemma3:4b,").map(({ mind }) => mind), [
    { backend: "solver", model: null },
    { backend: "ollama", model: "gemma3:4b" },
  ]);
  for (const list of ["claude", "ollama:", "solver:fast", ",", "random,RANDOM"]) {
    assert.throws(() => parseMinds(list), { name: "UserError" }, list);
  }
});

Deno.test("whatever the models are called, each run has a plain file name of its own", async () => {
  const model = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("../x", "a/b", "a:b"));
  await fc.assert(
    fc.property(fc.array(model, { maxLength: 8 }), (models) => {
      const minds = models.map((model) => ({ backend: "ollama", model }));
      const files = gamesOf({ minds, seed: 9, games: 3, board: { analysis: "both" } }).flat()
        .map(({ file }) => file);
      assert.equal(new Set(files).size, models.length * 6);
      for (const file of files) assert.match(file, /^\d[\w.-]+\.json$/);
    }),
    { seed: 1 },
  );
});

Deno.test("claimFolder resumes only the same plan, unfinished and not in play", () => {
  using logs = scratch();
  const claim = (plan, resume = true) => {
    using folder = claimFolder(logs.path, plan, resume);
    return [basename(folder.path), folder.resumed];
  };
  {
    using _inPlay = claimFolder(logs.path, PLAN, true);
    assert.deepEqual(claim(PLAN), ["lock-1-2", false]);
  }
  assert.deepEqual(claim(PLAN), ["lock-1", true]);
  assert.deepEqual(claim({ ...PLAN, games: 2 }), ["lock-1-3", false]);
  assert.deepEqual(claim(PLAN, false), ["lock-1-4", false]);
  Deno.writeTextFileSync(`${logs.path}/duels/lock-1/1-1-solver.json`, "{}");
  assert.deepEqual(claim(PLAN), ["lock-1-2", true]);
});

Deno.test("a recording is whole after every call, and keeps an earlier one", () => {
  using folder = scratch();
  const path = `${folder.path}/new/me.json`;
  using first = sessionRecorders(path)(), second = sessionRecorders(path)();
  const summary = (file = path) => readRounds([file])[0][0].summary;
  first.record("probe", { approach: "é" }, { content: [{ text: "néant" }], isError: true });
  second.record("list_games", {}, {});
  assert.deepEqual([summary().outcome, summary(`${folder.path}/new/me-2.json`).turns], [
    "gave_up",
    1,
  ]);
  const opened = { attempts_remaining: 7, solved: true, locked_out: false };
  first.record("submit_solution", {}, { structuredContent: opened });
  assert.deepEqual([summary().outcome, summary().probes_used, summary().submits_used], [
    "opened",
    0,
    1,
  ]);
  assert.throws(() => sessionRecorders(`${path}/under.json`), /Cannot record to/);
});

Deno.test("a recording loses no call to a disk that was full for a while", () => {
  using folder = scratch();
  const { prototype } = Deno.FsFile, { writeSync } = prototype;
  for (const failing of [0, 1]) {
    const path = `${folder.path}/${failing}.json`, tools = ["list_games", "get_rules", "get_state"];
    using recorder = sessionRecorders(path)();
    for (const [at, tool] of tools.entries()) {
      let room = at === failing ? 20 : Infinity;
      prototype.writeSync = function (bytes) {
        if (room === 0) throw new Error("No space left on device");
        const written = writeSync.call(this, bytes.subarray(0, room));
        room -= written;
        return written;
      };
      try {
        recorder.record(tool, {}, {});
      } finally {
        prototype.writeSync = writeSync;
      }
    }
    assert.deepEqual(readRounds([path])[0][0].steps.flatMap(({ tool }) => tool ?? []), tools);
  }
});

Deno.test("a transcript reads the same from Windows, and damage is named", () => {
  using folder = scratch();
  const path = `${folder.path}/me.json`;
  using recorder = sessionRecorders(path)();
  recorder.record("list_games", {}, {});
  const text = Deno.readTextFileSync(path), clean = readRounds([path]);
  const reread = (changed) => (Deno.writeTextFileSync(path, changed), readRounds([folder.path]));
  const pretty = JSON.stringify(JSON.parse(text), null, 4).replaceAll("\n", "\r\n");
  assert.deepEqual(reread(`\ufeff${pretty}`), clean);
  const reversed = Object.entries({ ...JSON.parse(text), padding: " ".repeat(300) }).reverse();
  assert.deepEqual(reread(JSON.stringify(Object.fromEntries(reversed))), clean);
  assert.throws(() => reread(text.slice(0, 80)), /me.json is not .*: it is not whole JSON/);
  assert.throws(() => reread(text.replace('"version":1', '"version":2')), /not version 1/);
  assert.throws(() => reread(text.replace('"turns":1', '"turns":"1"')), /summary.turns/);
});

Deno.test("duelFilesAt leaves a folder of league logs to the league's replay", () => {
  using logs = scratch();
  using duel = claimFolder(logs.path, PLAN, true);
  assert.deepEqual(duelFilesAt(logs.path), [join(duel.path, "duel.json")]);
  assert.throws(() => readRounds([logs.path]), /No game of .* has been finished/);
  Deno.mkdirSync(`${logs.path}/team`);
  Deno.writeTextFileSync(`${logs.path}/team/log_1.json`, "{}");
  for (const path of ["", "/team", "/team/log_1.json", "/none"]) {
    assert.deepEqual(duelFilesAt(logs.path + path), []);
  }
});

Deno.test("Two Minds, One Lock's transcripts and manifests open, alone or as a folder", () => {
  using folder = scratch();
  const write = (name, value) =>
    Deno.writeTextFileSync(`${folder.path}/${name}`, JSON.stringify(value, null, 2));
  const counts = { probes_used: 1, submits_used: 0, turns: 2, tokens_in: 9, tokens_out: 3 };
  const tool = (name, input, result) => ({ kind: "tool", tool: name, input, result });
  write("small-3.json", {
    meta: { backend: "small", model: "m:1b", seed: 3 },
    steps: [
      { kind: "reason", text: "(no text; issued tool calls)", thinking: "Start wide." },
      tool("observe_system", {}, {
        glyph_alphabet: "ABCDE",
        code_length: 3,
        attempts_remaining: 8,
      }),
      tool("probe", { approach: "Z" }, { error: "malformed", attempts_remaining: 8 }),
      tool("probe", { approach: "ABC" }, {
        guess: "ABC",
        aligned: 1,
        displaced: 0,
        attempts_remaining: 7,
      }),
      { kind: "note", text: "agent error: timeout" },
      { kind: "final", outcome: "error" },
    ],
    summary: { ...counts, outcome: "error", attempts_remaining: 7, wall_seconds: 1.5 },
  });
  write("live-3.json", {
    meta: { backend: "live", model: "(a client)", seed: 3 },
    steps: [
      tool("probe", { approach: "ddb" }, { aligned: 0, displaced: 1, attempts_remaining: 7 }),
    ],
    summary: { ...counts, outcome: "in_progress", attempts_remaining: null },
  });
  write("manifest-3.json", { seed: 3, runs: { small: "small-3.json", live: "live-3.json" } });
  const rounds = readRounds([folder.path]), [[small, live]] = rounds;
  assert.deepEqual(rounds, readRounds([`${folder.path}/manifest-3.json`]));
  assert.deepEqual(duelFilesAt(`${folder.path}/live-3.json`), [`${folder.path}/live-3.json`]);
  assert.deepEqual(small.steps.map(({ kind, error }) => error ? "refused" : kind), [
    "thinking",
    "tool",
    "refused",
    "tool",
    "text",
    "final",
  ]);
  assert.deepEqual([small.summary.seconds, live.summary.outcome], [1.5, "gave_up"]);
  assert.deepEqual(positionsOf(small).frames.map(({ position }) => position.possible), [125, 27]);
  assert.equal(positionsOf(live).frames[1].move, "probe DDB");
});

Deno.test("a mind's settings are checked, and only those that change its play make another duel", () => {
  const [plain, tuned] = ["", "+concurrency=8+Price-In=1+price_out=2"]
    .map((more) => parseMinds(`openai:org/m:free+temperature=0${more}`)[0].mind);
  assert.deepEqual([plain.name, plain], ["openai:org/m:free+temperature=0", tuned]);
  for (
    const [typed, complaint] of [
      ["openai:m+temprature=0", /no setting "temprature". It may be temperature/],
      ["openai:m+temperature=hot", /bad temperature/],
      ["anthropic:m+seed=1", /no setting "seed"/],
      ["solver+random=2", /bad random/],
      ["ollama:m+thinking=500", /Only anthropic takes a number/],
      ["openai:m+key_env=HOME", /begins with OPENAI_/],
      ["m.ts+allow_env=HOME", /must begin with OPENAI_ or ANTHROPIC_/],
      ["m.ts+allow_net=https://host/v1", /must be HOST or HOST:PORT/],
      ["openai:m+price_in=1", /both price_in and price_out/],
      ["openai:m+base_url=http://me:secret@host/v1", /^openai:m has a password in base_url/],
      ["openai:m+prompt=missing.txt", /no such file/],
    ]
  ) {
    assert.throws(() => parseMinds(typed), {
      name: /UserError|UnreadableFile/,
      message: complaint,
    });
  }
});
