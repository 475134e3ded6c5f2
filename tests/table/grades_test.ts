import { pick, seededRandom } from "../../lib/platform/random.ts";
import { chase } from "../../lib/table/games/chase.ts";
import { tictactoe } from "../../lib/table/games/tictactoe.ts";
import { ultimate } from "../../lib/table/games/ultimate.ts";
import { Candidates } from "../../lib/table/lock/deduction.ts";
import { DRAW, Effort, UNDECIDED, WIN_SCORE } from "../../lib/table/search/search.ts";
import { plainUltimate } from "./plain_rules.ts";
import { legalMoves, ranked } from "./support.ts";

/** Whatever claims to be exact, against solvers that share no code with the table's. */
import assert from "node:assert/strict";

function graded(game, state, move, iterations = 300) {
  const effort = new Effort({ budget: { iterations }, depth: 1, seeds: [1] });
  return game.grade(game.view(state, game.standing(state).turn), move, effort);
}

/** The score of whoever made the last of `moves`, if both sides play their best from there. */
function plainScore(replay, moves, known) {
  return known.getOrInsertComputed(String(moves), () => {
    const { winner, legal } = replay(moves);
    if (winner !== UNDECIDED) return winner === DRAW ? 0.5 : 1;
    let best = 0;
    for (const reply of legal) {
      if (best < 1) best = Math.max(best, plainScore(replay, [...moves, reply], known));
    }
    return 1 - best;
  });
}

function plainTicTacToe(moves) {
  const own = moves.filter((_, ply) => ply % 2 !== moves.length % 2);
  const won = "012 345 678 036 147 258 048 246".split(" ").some((line) =>
    [...line].every((cell) => own.includes(+cell))
  );
  const legal = [0, 1, 2, 3, 4, 5, 6, 7, 8].filter((cell) => !moves.includes(cell));
  return { winner: won ? 0 : legal.length === 0 ? DRAW : UNDECIDED, legal };
}

function replayUltimate(moves) {
  const game = plainUltimate();
  moves.forEach((move) => game.play(move));
  return { winner: game.result(), legal: game.legalMoves() };
}

/** Checks every move's grade and shown value, and gives the number of exact grades with a regret. */
function checkPosition(game, replay, state, known) {
  const names = legalMoves(game, state);
  const scores = names.map((name) => plainScore(replay, game.play(state, name), known));
  for (const { move, value, proven } of ranked(game, state, "mcts", { iterations: 50 }).moves) {
    assert.deepEqual([value, proven], [
      scores[names.indexOf(move)],
      ["loss", "draw", "win"][2 * value],
    ]);
  }
  return names.filter((name, at) => {
    const { regret, exact, best } = graded(game, state, name), top = Math.max(...scores);
    assert.deepEqual(
      [exact, regret, scores[names.indexOf(best)]],
      [true, top - scores[at], top],
      `${state} ${name}`,
    );
    return regret > 0;
  }).length;
}

Deno.test("every grade and every shown value is right in all 4,520 tic-tac-toe positions", () => {
  const known = new Map(), seen = new Set();
  const visit = (state) => {
    const key = state.map((cell, ply) => 2 * cell + ply % 2).sort().join();
    if (seen.has(key) || tictactoe.standing(state).result !== UNDECIDED) return;
    seen.add(key);
    checkPosition(tictactoe, plainTicTacToe, state, known);
    for (const move of legalMoves(tictactoe, state)) visit(tictactoe.play(state, move));
  };
  visit([]);
  assert.equal(seen.size, 4520);
});

function randomGame(game, random) {
  const states = [game.start()];
  while (game.standing(states.at(-1)).result === UNDECIDED) {
    states.push(game.play(states.at(-1), pick(random, legalMoves(game, states.at(-1)))));
  }
  return states.slice(0, -1);
}

Deno.test("Ultimate's endgames are graded exactly", () => {
  const random = seededRandom(1);
  let mistakes = 0;
  for (let game = 0; game < 60; game++) {
    const state = randomGame(ultimate, random).find((state) =>
      ultimate.standing(state).movesLeft <= 10
    );
    if (state) mistakes += checkPosition(ultimate, replayUltimate, state, new Map());
  }
  assert.ok(mistakes > 20, `${mistakes}`);
});

/** Whether the player on turn, or with `own` false the other, can force a win within `plies`. */
function forcedWin(moves, plies, own) {
  const { winner, legal } = replayUltimate(moves);
  if (winner !== UNDECIDED) return winner !== DRAW && !own;
  return plies > 0 &&
    legal[own ? "some" : "every"]((move) => forcedWin([...moves, move], plies - 1, !own));
}

Deno.test("earlier in Ultimate, no move that loses at once is shown or graded as better", () => {
  const random = seededRandom(2);
  let losing = 0;
  for (let game = 0; game < 600; game++) {
    for (const state of randomGame(ultimate, random).slice(-5)) {
      if (ultimate.standing(state).movesLeft <= 24) continue;
      const { moves } = ranked(ultimate, state, "mcts", { iterations: 2000 });
      for (const { move, value, unsure } of moves) {
        if (!forcedWin(ultimate.play(state, move), 1, true)) continue;
        losing++;
        assert.ok(unsure || value === 0, `${state} ${move} ${value}`);
        if (forcedWin(state, 1, true)) {
          const { regret, exact } = graded(ultimate, state, move);
          assert.deepEqual([regret, exact], [1, true]);
        }
      }
    }
  }
  assert.ok(losing > 10, `${losing}`);
});

Deno.test("the lock's grades are those of weighing every attempt against every code", () => {
  const random = seededRandom(3), glyphs = [..."ABCDE"];
  const codes = glyphs.flatMap((a) => glyphs.flatMap((b) => glyphs.map((c) => a + b + c)));
  const times = (code, glyph) => code.split(glyph).length - 1;
  const answer = (secret, guess) => {
    const aligned = [0, 1, 2].filter((slot) => secret[slot] === guess[slot]).length;
    const shared = glyphs.reduce(
      (sum, glyph) => sum + Math.min(times(secret, glyph), times(guess, glyph)),
      0,
    );
    return { aligned, displaced: shared - aligned };
  };
  const reply = (secret, action, guess) =>
    action === "probe" ? answer(secret, guess) : { opened: secret === guess };
  const leftAtWorst = (possible, action, guess) => {
    const groups = Map.groupBy(
      possible,
      (code) => Object.values(reply(code, action, guess)).join(),
    );
    groups.delete("true");
    return Math.max(0, ...groups.values().map(({ length }) => length));
  };
  const untried = new Candidates({ length: 3, alphabet: "ABCDE", attempts: 8 });
  for (let game = 0; game < 12; game++) {
    const secret = pick(random, codes);
    let possible = codes, candidates = untried;
    for (let turn = 0; turn < 7; turn++) {
      const action = pick(random, ["probe", "submit"]),
        guess = pick(random, pick(random, [codes, possible]));
      const attempt = { action, guess, ...reply(secret, action, guess) };
      const least = Math.min(
        ...["probe", "submit"].flatMap((kind) =>
          codes.map((code) => leftAtWorst(possible, kind, code))
        ),
      );
      const { regret, exact, best } = candidates.grade(attempt, false);
      assert.deepEqual([exact, regret], [
        true,
        (leftAtWorst(possible, action, guess) - least) / possible.length,
      ]);
      assert.equal(leftAtWorst(possible, ...best.split(" ")), least);
      assert.equal(
        candidates.grade(attempt, true).regret,
        Number(action === "probe" || !possible.includes(guess)),
      );
      if (attempt.opened) break;
      const told = JSON.stringify(reply(secret, action, guess));
      possible = possible.filter((code) => JSON.stringify(reply(code, action, guess)) === told);
      candidates = candidates.after(attempt);
    }
  }
});

/** Whether the police, on turn, forces a capture within `moves`. */
function plainCapture(police, thief, walls, moves) {
  const around = (cell, blocked) =>
    [cell - 7, cell + 7, cell % 7 ? cell - 1 : -1, cell % 7 < 6 ? cell + 1 : -1]
      .filter((next) => next >= 0 && next < 49 && !blocked.includes(next));
  const wins = (at, blocked) =>
    at === thief || blocked.includes(thief) || around(thief, blocked).length === 0 ||
    moves > 1 &&
      [thief, ...around(thief, blocked)].every((to) => plainCapture(at, to, blocked, moves - 1));
  return [police, ...around(police, walls)].some((to) => wins(to, walls)) ||
    walls.length < 14 && around(police, walls).some((wall) => wins(police, [...walls, wall]));
}

Deno.test("where the chase's grade is exact and the capture near, plain search finds it too", async () => {
  const random = seededRandom(4);
  let checked = 0, slips = 0;
  for (let game = 0; game < 3; game++) {
    for (let state = chase.start(); state.position.ending === null;) {
      const { moves } = await ranked(chase, state, "solver");
      const { move, value } = state.position.turn === "thief" && random() < 0.2
        ? pick(random, moves)
        : moves[0];
      const before = state;
      state = chase.play(state, move);
      if (before.position.turn === "police") continue;
      const { exact, regret, moves_lost } = await graded(chase, before, move);
      assert.deepEqual([exact, regret], [true, 0]);
      slips += Number(moves_lost > 0);
      const { police, thief, board } = state.position, length = value + WIN_SCORE;
      if (length > 5) continue;
      checked++;
      assert.ok(plainCapture(police, thief, board.barriers, length));
    }
  }
  assert.ok(checked >= 6 && slips > 0, `${checked} ${slips}`);
});
