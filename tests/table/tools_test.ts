import assert from "node:assert/strict";
import { SharedProgress } from "../../lib/table/search/search.ts";
import { IDLE_MS, Matches, MAX_MATCHES } from "../../lib/table/match.ts";
import { MAX_SEARCHES, SearchPool } from "../../lib/table/search_pool.ts";
import { inProcess } from "./support.ts";

const ENDLESS = { iterations: 10_000_000 };

Deno.test("each set of tools is served with schemas and annotations", async () => {
  const games = "list_games get_rules new_game get_state play_move analyze_position end_game";
  const lock = "observe_system probe submit_solution get_status new_lock";
  for (
    const [tools, names] of [[undefined, `${games} ${lock}`], ["games", games], ["lock", lock]]
  ) {
    await using seat = await inProcess({ tools });
    assert.equal(seat.tools.map(({ name }) => name).join(" "), names);
    for (const { outputSchema, annotations } of seat.tools) {
      assert.deepEqual([outputSchema.type, annotations.openWorldHint], ["object", false]);
    }
    assert.equal("resources" in seat.client.getServerCapabilities(), tools !== "lock");
  }
});

Deno.test("a withheld tool is not listed, callable or recommended", async () => {
  await using seat = await inProcess({ withheld: ["analyze_position", "new_lock"] });
  assert.equal(seat.tools.length, 10);
  assert.match(await seat.refusal("analyze_position"), /no tool "analyze_position".*list_games/);
  const prompt = await seat.client.getPrompt({ name: "play_game" });
  assert.doesNotMatch(JSON.stringify([prompt, seat.client.getInstructions()]), /analyze_position/);
});

Deno.test("rules are a tool and a resource, and the prompt checks its arguments", async () => {
  await using seat = await inProcess();
  const { client } = seat, { result: games } = await seat.call("list_games");
  assert.deepEqual(games.map(({ name }) => name), ["tictactoe", "ultimate", "phantom", "chase"]);
  for (const { name, title } of games) {
    const { contents } = await client.readResource({ uri: `rules://${name}` });
    assert.ok(contents[0].text.startsWith(`# ${title}\n`));
    assert.equal((await seat.raw("get_rules", { game: name })).content[0].text, contents[0].text);
  }
  await assert.rejects(client.readResource({ uri: "rules://go" }), {
    code: -32602,
    message: /rules:\/\/tictactoe/,
  });

  const prompt = (opponent) =>
    client.getPrompt({ name: "play_game", arguments: { game: "Phantom", opponent } });
  assert.match((await prompt("random")).messages[0].content.text, /phantom against .*"random"/);
  await assert.rejects(prompt("mcts"), /Choose one of: auto, mo-ismcts/);
  const { completion } = await client.complete({
    ref: { type: "ref/prompt", name: "play_game" },
    argument: { name: "opponent", value: "m" },
    context: { arguments: { game: "phantom" } },
  });
  assert.deepEqual(completion.values, ["mo-ismcts"]);
});

Deno.test("moves and arguments are taken as people and small models write them", async () => {
  await using seat = await inProcess();
  const state = await seat.call("new_game", {
    game: " Ultimate ",
    play_as: "2",
    opponent: "RANDOM",
    opening: ["b2:A1"],
    seed: null,
  });
  const played = await seat.call("play_move", {
    game_id: ` ${state.game_id} `,
    move: " a1 : C3\n",
  });
  assert.equal(played.your_move, "A1:c3");
  assert.match(played.outcome, /^You played A1:c3\. Your opponent played C3:..\.$/);
});

Deno.test("each mistake is a tool error that says what to do, and changes nothing", async () => {
  await using seat = await inProcess();
  const before = await seat.call("new_game", { game: "tictactoe", opening: ["a1", "b2"] });
  const { game_id } = before;
  const won = ["a1", "b1", "a2", "b2", "a3"];
  const over = await seat.call("new_game", { game: "tictactoe", opening: won });
  assert.deepEqual([over.status, over.legal_moves], ["you_won", []]);
  const hidden = await seat.call("new_game", { game: "phantom" });
  for (
    const [tool, args, message] of [
      [
        "play_move",
        { game_id, move: "B2" },
        /"B2" is not a legal move. Legal moves: b1, c1, a2, c2, a3, b3, c3\./,
      ],
      ["play_move", { game_id, move: "\x1b[2J".repeat(999) }, /^" \[2J.{35}…" is not a legal/],
      ["play_move", { game_id }, /move is required/],
      ["play_move", { game_id: over.game_id, move: "c3" }, /over.*new_game/],
      ["analyze_position", { game_id: over.game_id }, /over.*new_game/],
      ["get_state", { game_id: "nope" }, /no game with the id "nope".*new_game/],
      [
        "analyze_position",
        { game_id: hidden.game_id, algorithm: "mcts" },
        /would see what is hidden.*mo-ismcts/,
      ],
      ["new_game", { game: "chase", opponent: "minimax" }, /would see what is hidden.*solver/],
      ["new_game", { game: "ultimate", opponent: "greedy" }, /does not play ultimate.*mcts/],
      ["new_game", { game: "chess" }, /tictactoe.*but got "chess"/],
      ["new_game", { game: "tictactoe", opening: ["a1", "a1"] }, /Opening move 2.*Legal moves: b1/],
      ["new_game", { game: "tictactoe", opening: [...won, "c3"] }, /move 6.*after the end/],
      ["analyze_position", { game_id, seconds: 11 }, /seconds.*<=10, but got 11/],
      ["analyze_position", { game_id, top_k: "" }, /top_k/],
    ]
  ) assert.match(await seat.refusal(tool, args), message);
  assert.deepEqual(await seat.call("get_state", { game_id }), before);
  assert.equal((await seat.call("end_game", { game_id })).removed, true);
  assert.equal((await seat.call("end_game", { game_id })).removed, false);
});

Deno.test("calls on one game take effect one after another", async () => {
  await using seat = await inProcess();
  const { game_id } = await seat.call("new_game", { game: "tictactoe" });
  const [first, look, second] = await Promise.all([
    seat.call("play_move", { game_id, move: "b2" }),
    seat.call("get_state", { game_id }),
    seat.refusal("play_move", { game_id, move: "b2" }),
  ]);
  assert.equal(first.state.history.length, 2);
  assert.deepEqual(look, first.state);
  assert.ok(second.endsWith(`${first.state.legal_moves.join(", ")}.`));
});

Deno.test("a search reports progress, holds nothing up, and can be cancelled", async () => {
  await using seat = await inProcess({ iterations: undefined });
  const { game_id } = await seat.call("new_game", { game: "ultimate", opponent: "random" });
  const stop = new AbortController(), { promise: moving, resolve } = Promise.withResolvers();
  const search = seat.raw("analyze_position", { game_id, ...ENDLESS }, {
    signal: stop.signal,
    onprogress: resolve,
  });
  const { progress, total } = await moving;
  assert.ok(progress > 0 && total === ENDLESS.iterations);
  await seat.call("play_move", { game_id, move: "B2:b2" });
  stop.abort();
  await assert.rejects(search);
});

Deno.test("cancelled searches stop, and make way for one that waits", async () => {
  using searches = new SearchPool();
  const job = (iterations) => ({
    task: "rank",
    game: "ultimate",
    view: { seat: 0, moves: [] },
    subject: "mcts",
    limits: { budget: { iterations }, depth: 1, seeds: [1] },
  });
  const stop = new AbortController();
  const progresses = Array.from({ length: MAX_SEARCHES + 1 }, () => new SharedProgress());
  const endless = progresses.map((progress) =>
    searches.search(job(Infinity), stop.signal, progress)
  );
  const waiting = searches.search(job(10), new AbortController().signal);
  stop.abort();
  await Promise.all(endless.map((search) => assert.rejects(search)));
  assert.equal((await waiting).iterations, 10);
  assert.equal(progresses.at(-1).iterations, 0);
});

Deno.test("Matches keeps the hundred last used, each for an idle hour", () => {
  let now = 0, ids = 0;
  const owner = {};
  const matches = new Matches(() => `${ids++}`, () => now);
  for (let game = 0; game < MAX_MATCHES; game++) matches.add(game, owner);
  matches.get("0");
  matches.add("one too many", owner);
  assert.throws(() => matches.get("1"), /no game/);
  now = IDLE_MS - 1;
  assert.equal(matches.get("0"), 0);
  now = IDLE_MS;
  assert.throws(() => matches.get("2"), /no game/);
  assert.equal(matches.get("0"), 0);
});
