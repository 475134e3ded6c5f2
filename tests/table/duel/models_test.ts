/** Language models at a duel, through the real clients and local stand-ins for their services. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { loadModel, serviceOf } from "../../../lib/models/providers/mod.ts";
import { scratch } from "../../support/cli.ts";
import {
  environment,
  KEY,
  ollamaServer,
  openAiError,
  openAiServer,
  ROOMY,
} from "../../support/models.ts";
import { duelling, firstFreeCell, resultsIn, stateIn } from "./duelling.ts";

const TICTACTOE = "--game tictactoe --analysis off";

Deno.test("each mind reaches its own endpoint, with its own settings and only its own key", async () => {
  const keys = {};
  const play = (
    body,
    _,
    request,
  ) => (keys[body.model] = request.headers.get("authorization"), firstFreeCell(body));
  await using rig = duelling(play);
  await using other = openAiServer(play);
  Deno.writeTextFileSync(join(rig.path, "calm.txt"), "\ufeffStay calm.\r\n");
  const file = `[Far]\nmind = "openai:far"\nbase_url = "${other.url}"\nkey_env = "OPENAI_FAR"\n` +
    `prompt = "calm.txt"\nprice_in = 1000\nprice_out = 2000\nextra = { top_p = 0.5 }\n`;
  Deno.writeTextFileSync(join(rig.path, "minds.toml"), `\ufeff${file.replaceAll("\n", "\r\n")}`);
  const minds = [
    "openai:home+temperature=0.5+seed=7+thinking=LOW+max_tokens=99",
    `openai:keyless+base_url=${other.url}/chat/completions`,
    "minds.toml",
    "anthropic:claude+thinking=2048",
    "ollama:qwen3:8b+thinking=off+temperature=0+max_tokens=8",
  ];
  const { code, runs, stderr } = await rig.duel(`${TICTACTOE} --minds ${minds}`, {
    OPENAI_FAR: "far-key",
  });
  assert.equal(code, 0, stderr);
  assert.deepEqual([keys.home, keys.keyless, keys.far], [`Bearer ${KEY}`, null, "Bearer far-key"]);
  const { temperature, seed, reasoning_effort, max_tokens } = rig.openai.requests[0];
  assert.deepEqual([temperature, seed, reasoning_effort, max_tokens], [0.5, 7 + 42, "low", 99]);
  assert.deepEqual(rig.openai.requests[0].chat_template_kwargs, { enable_thinking: true });
  const far = other.requests.find(({ model }) => model === "far");
  assert.deepEqual([far.top_p, far.messages[0].content.split("\n").at(-1)], [0.5, "Stay calm."]);
  assert.deepEqual([runs[2].name, runs[2].cost], [
    "Far",
    runs[2].turns * (100 * 1000 + 10 * 2000) / 1e6,
  ]);
  assert.deepEqual(rig.anthropic.requests[0].thinking, { type: "enabled", budget_tokens: 2048 });
  const { think, truncate, options } = rig.ollama.requests[0];
  assert.deepEqual([think, truncate, options], [false, false, {
    num_predict: 8,
    num_ctx: 8200,
    temperature: 0,
  }]);
  assert.match(stderr, /Estimate for Far: 1 game, about 4 calls and [\d,]+ tokens, costing \d/);
  assert.doesNotMatch(JSON.stringify(runs), /far-key|sk-ant/);
});

Deno.test("thinking, refusals, illegal moves and time are kept", async () => {
  const script = [
    { thinking: "Hmm.", calls: [["play_move", '{"move": ']] },
    { refusal: "I will not." },
    {
      text: "<think>Corner.</think> Here.",
      calls: [["play_move", { game_id: "game-1", move: "z9" }]],
    },
  ];
  await using rig = duelling((body, index) => script[index] ?? firstFreeCell(body));
  const { runs: [run], stderr } = await rig.duel(`${TICTACTOE} --minds openai:m`);
  assert.deepEqual([run.outcome, run.illegal_moves, run.refusals], ["lost", 2, 1], stderr);
  assert.deepEqual(run.steps.flatMap(({ kind, text }) => text ? `${kind}: ${text}` : []), [
    "thinking: Hmm.",
    "refusal: I will not.",
    "thinking: Corner.",
    "text: Here.",
  ]);
  const timed = run.steps.flatMap(({ seconds }) => seconds ?? []);
  assert.equal(timed.length, run.moves);
  assert.ok(run.seconds > 0 && Math.abs(run.seconds - timed.reduce((a, b) => a + b)) < 0.005);
});

Deno.test("a model without tools plays by its last command, however it is dressed", async () => {
  const dress = [
    (move) => `My move: zz? No.\n**MOVE:** \`${move}\`.`,
    (move) => `move: ${move.toLowerCase()}`,
  ];
  await using rig = duelling(({ messages, tools }, index) => {
    assert.equal(tools, undefined);
    const told = JSON.parse(messages.at(-1).content.split("\n").at(-1));
    if ("attempts_remaining" in told) {
      return { text: index % 2 ? "PROBE: A B C\nI hope." : "**Submit**: eee" };
    }
    return {
      text: told.best_move ? dress[index % 4 >> 1](told.best_move) : "Let me look.\nANALYZE",
    };
  });
  const { runs: [board, lock], stderr } = await rig.duel(
    "--game ultimate,lock --grading 0 --iterations 50 --minds openai:m+mode=text",
  );
  assert.deepEqual([board.illegal_moves, board.advice_followed, board.reason], [
    0,
    board.moves,
    undefined,
  ], stderr);
  assert.deepEqual([lock.illegal_moves, lock.probes_used, lock.submits_used], [0, 4, 4]);
});

Deno.test("a mistyped model stops at once, counts in no figure, and is played on resuming", async () => {
  let known = false;
  await using rig = duelling((body) =>
    known ? firstFreeCell(body) : openAiError(404, `No model gtp for ${KEY}`)
  );
  const line = `duel --config . ${TICTACTOE} --minds openai:gtp,random --games 6 --concurrency 1`;
  const failed = await rig.gridlock(line);
  assert.deepEqual([failed.code, rig.openai.requests.length], [1, 1]);
  assert.match(failed.stdout, /openai:gtp +0 +0 +0 +1 +- /);
  assert.match(
    failed.stderr,
    /openai:gtp was stopped: .* 404: No model gtp for \[key\]\nStopped after 6 of 12/,
  );
  known = true;
  const resumed = await rig.gridlock(line);
  assert.deepEqual([resumed.code, resumed.stdout.includes("Failed")], [0, false]);
  assert.match(resumed.stderr, /Resuming[^]*6 games/);
});

Deno.test("a service that stays down is given up after three games", async () => {
  await using rig = duelling(() => new Response("", { status: 503 }), { max_retries: 1 });
  const { code, runs } = await rig.duel("--minds ollama:m --games 9");
  assert.deepEqual([code, runs.map(({ outcome }) => outcome)], [1, ["error", "error", "error"]]);
});

const choosing = (choice) => Response.json({ choices: [{ message: { content: "" }, ...choice }] });

Deno.test("a call that the service cannot parse is the model's illegal move, not an outage", async () => {
  const malformed = [
    () => Response.json({ error: "error parsing tool call: raw='{', err=EOF" }, { status: 500 }),
    () => openAiError(500, "Failed to parse input at pos 12: <tool_call>"),
    () => openAiError(500, "The model produced output that does not match the expected format"),
    () => Response.json({ error: { message: "No.", code: "tool_use_failed" } }, { status: 400 }),
    () => choosing({ finish_reason: "function_call_filter: MALFORMED_FUNCTION_CALL" }),
    () => choosing({ finish_reason: "error", native_finish_reason: "MALFORMED_FUNCTION_CALL" }),
  ];
  await using rig = duelling((body, index) =>
    (body.model === "never" ? malformed[0] : malformed[index - 1])?.() ?? firstFreeCell(body)
  );
  const { code, runs, stderr } = await rig.duel(`${TICTACTOE} --minds openai:m,ollama:never`);
  assert.deepEqual([code, ...runs.map((run) => `${run.outcome} ${run.illegal_moves}`)], [
    0,
    "lost 6",
    "gave_up 12",
  ], stderr);
  assert.equal(rig.ollama.requests.length, 12);
  assert.match(runs[1].steps[1].result, /error parsing tool call: raw='\{'/);
  assert.match(rig.openai.requests[2].messages[1].content, /could not be parsed/);
});

Deno.test("a reply that the service broke off is an outage, not the model's silence", async () => {
  const endings = [
    { finish_reason: "error", error: { code: 502, message: "Gone\x1b[2J\x9b" } },
    { finish_reason: "abort" },
    { finish_reason: "insufficient_system_resource" },
  ];
  await using rig = duelling(({ model }) => choosing(endings[model]), { max_retries: 1 });
  const { runs } = await rig.duel("--minds openai:0,openai:1,openai:2");
  assert.deepEqual(runs.map(({ outcome }) => outcome), ["error", "error", "error"]);
  assert.match(runs[0].reason, /answered: Gone \[2J $/);
});

Deno.test("a key that a service quotes in its reply is not saved", async () => {
  await using rig = duelling((_, __, { headers }) => ({ text: headers.get("authorization") }));
  const { runs } = await rig.duel("--minds openai:m,anthropic:m");
  assert.deepEqual(runs.map(({ steps }) => steps.find(({ text }) => text).text), [
    "Bearer [key]",
    "Bearer [key]",
  ]);
});

Deno.test("a server that counts no tokens has no cost, and the token cap still stops it", async () => {
  await using rig = duelling(() => choosing({ message: { content: "PROBE: AAA I think" } }));
  const { code, runs: [run, ...more] } = await rig.duel(
    "--minds openai:m+mode=text+price_in=1+price_out=1 --games 9 --concurrency 1 --token-cap 9000",
  );
  assert.deepEqual([code, run.probes_used, run.cost], [1, 8, undefined]);
  assert.ok(more.length < 3, `${more.length}`);
});

Deno.test("a CSV file that cannot be written is refused before any model is called", async () => {
  await using rig = duelling();
  const { code, stderr } = await rig.duel("--minds openai:m --csv game.json/runs.csv");
  assert.deepEqual([code === 0, rig.openai.requests.length], [false, 0]);
  assert.match(stderr, /Cannot write game.json.runs.csv/);
});

Deno.test("--estimate calls no model, and --token-cap stops a duel that then resumes", async () => {
  await using rig = duelling(firstFreeCell);
  const options = `${TICTACTOE} --minds ollama:m --games 5`;
  assert.match(
    (await rig.gridlock(`duel ${options} --estimate`)).stdout,
    /5 games, about 20 calls/,
  );
  assert.deepEqual([rig.ollama.requests.length, readdirSync(rig.path).includes("logs")], [
    0,
    false,
  ]);
  const capped = await rig.duel(`${options} --token-cap 600`);
  assert.deepEqual([capped.code, rig.ollama.requests.length], [1, 6]);
  assert.match(capped.stderr, /660 tokens are used, and --token-cap is 600/);
  const { code, runs } = await rig.duel(options);
  assert.deepEqual([code, runs.length, runs[0]], [0, 5, capped.runs[0]]);
});

/** Asks for advice before each move, and takes it. */
function advised(body, greedy = { iterations: 1e6 }) {
  const { game_id } = stateIn(body),
    { best_move: move } = JSON.parse(resultsIn(body).at(-1) ?? "{}");
  const text = "I will see what the analysis makes of this position, and then play its move.";
  return {
    text,
    calls: [
      move ? ["play_move", { game_id, move }] : ["analyze_position", { game_id, ...greedy }],
    ],
  };
}

Deno.test("a long chase keeps its rules in every prompt, and every prompt short", async () => {
  await using rig = duelling((body) => advised(body));
  const { runs: [run] } = await rig.duel(
    "--game chase --opponent greedy --grading 0 --minds ollama:m",
  );
  assert.deepEqual([run.outcome, run.moves, run.advice_followed], ["won", 35, 35]);
  const sizes = rig.ollama.requests.map((body) => JSON.stringify(body).length);
  assert.ok(
    rig.ollama.requests.every(({ messages }) =>
      messages[1].content.startsWith("# Cops and robbers")
    ),
  );
  // Even at two characters a token.
  assert.ok(Math.max(...sizes) < 2 * 8000, `${Math.max(...sizes)}`);
  assert.equal(run.steps.at(-2).result.state.history.length, 70);
});

Deno.test("a mind cannot buy a larger search than its rivals, or another", async () => {
  await using rig = duelling((body) => advised(body, { iterations: 1e6, algorithm: "so-ismcts" }));
  const { runs: [model, solver] } = await rig.duel(
    "--game phantom --iterations 100 --grading 0 --minds ollama:m,solver",
  );
  const analyses = ({ steps }) =>
    steps.flatMap(({ result }) => result?.best_move ? [[result.iterations, result.moves]] : []);
  assert.equal(analyses(model)[0][0], 100);
  assert.deepEqual(analyses(model), analyses(solver));
});

Deno.test("eight games are in play at once, and a kill loses none that was finished", async () => {
  let running, waiting = 0, starts = 0;
  const allEight = Promise.withResolvers();
  await using rig = duelling(async (body) => {
    if (body.model === "m" && resultsIn(body).length === 0) {
      if (++waiting === 8) allEight.resolve();
      await allEight.promise;
      // Game 13 begins only once five have ended.
      if (++starts === 13) running.child.kill("SIGKILL");
    }
    return firstFreeCell(body);
  });
  const options = `${TICTACTOE} --minds openai:m --games 16 --concurrency 8`;
  await (running = rig.launch(`duel --config . ${options}`)).done;
  const saved = readdirSync(join(rig.path, "logs/duels/tictactoe-42")).filter((name) =>
    /^\d/.test(name)
  );
  assert.ok(saved.length >= 5, `${saved}`);
  const { code, runs, stderr } = await rig.duel(options);
  assert.deepEqual([code, runs.length], [0, 16]);
  assert.match(stderr, new RegExp(`: ${16 - saved.length} games`));
});

async function withModel(choice, work) {
  using state = scratch();
  using _ = environment({ XDG_STATE_HOME: state.path, OPENAI_API_KEY: "", OPENAI_BASE_URL: "" });
  const service = serviceOf(choice, { default: ROOMY, ollama: ROOMY });
  await work(loadModel({ model: "m", ...choice }, service));
}

const WORDS = { system: "s", tools: [], maxTokens: 9, thinking: false };

Deno.test("a request that a model refuses for its form is sent again in the other form", async () => {
  await using server = openAiServer(({ max_tokens, reasoning_effort }) =>
    max_tokens
      ? openAiError(
        400,
        "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
      )
      : reasoning_effort
      ? openAiError(400, "Unsupported value: 'reasoning_effort' does not support 'none'.")
      : { text: "Hi", cutShort: true }
  );
  await withModel({ provider: "openai", baseUrl: server.url }, async (model) => {
    const { text, cutShort } = await model(WORDS)("a");
    assert.deepEqual([text, cutShort], ["Hi", true]);
    await model(WORDS)("b");
    assert.deepEqual(server.requests.map((body) => body.max_completion_tokens), [
      undefined,
      9,
      9,
      9,
    ]);
    await assert.rejects(model({ ...WORDS, thinking: "none" })("c"), /does not support 'none'/);
  });
});

Deno.test("an error's words are found in every service's shape", async () => {
  const bodies = [
    { error: "no room" },
    { error: { message: "no room", code: 400 } },
    { error: JSON.stringify({ error: { message: "no room" } }) },
    [{ error: { message: "no room", status: "INVALID_ARGUMENT" } }],
    { object: "error", message: "no room" },
    { detail: "no room" },
  ];
  const fail = (_, index) => Response.json(bodies[index], { status: 400 });
  await using ollama = ollamaServer(fail), openai = openAiServer(fail);
  for (const provider of ["ollama", "openai"]) {
    await withModel({ provider, ollamaUrl: ollama.url, baseUrl: openai.url }, async (model) => {
      for (const _ of bodies) await assert.rejects(model(WORDS)("a"), / answered 400: no room$/);
    });
  }
});

Deno.test("signatures come back with the next turn, and hidden thinking is counted", async () => {
  const call = {
    id: "",
    function: { name: "probe", arguments: "{}" },
    extra_content: { google: { thought_signature: "s" } },
  };
  const message = { content: null, tool_calls: [call], reasoning_details: [{ data: "d" }] };
  const usage = { prompt_tokens: 10, completion_tokens: 2, total_tokens: 50 };
  await using server = openAiServer((_, index) =>
    Response.json(
      index === 0 ? { choices: [{ message }], usage } : { error: { message: "Busy", code: 402 } },
    )
  );
  await withModel({ provider: "openai", baseUrl: server.url }, async (model) => {
    const chat = model(WORDS), { calls, tokensOut } = await chat("a");
    await assert.rejects(chat([{ call: calls[0], text: "b", isError: false }]), {
      status: 402,
      message: /Busy/,
    });
    const { tool_calls: [echoed], reasoning_details } = server.requests[1].messages[2];
    assert.deepEqual([tokensOut, echoed.extra_content, reasoning_details], [
      40,
      call.extra_content,
      [{ data: "d" }],
    ]);
  });
});
