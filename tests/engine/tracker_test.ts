import { scentSource } from "../../lib/arena/scent.ts";
import {
  actionsOf,
  advanceScent,
  cellAt,
  claimOf,
  depositAt,
  emptyFrame,
  newGame,
  play,
  rival,
  ROLES,
  SCENT_MODELS,
} from "../../lib/chase/mod.ts";
import { LEAGUE_TERMS, rulesOf } from "../../lib/chase/terms.ts";
import { PLAIN_SENDER, Player } from "../../lib/engine/player.ts";
import { mirror } from "../../lib/engine/position.ts";
import { frameOf } from "../../lib/league/protocol/wire.ts";
import { pick, seededRandom } from "../../lib/platform/random.ts";
import { LEAGUE_DATA, leagueTest } from "../support/shared.ts";

import assert from "node:assert/strict";
import * as fc from "fast-check";

const RULES = rulesOf(LEAGUE_TERMS);
const at = (row, col) => row * 7 + col;
const QUIET = { scent: null, hint: "", barrier: null, claim: null };
const playerOf = (role, options) =>
  new Player({ rules: RULES, role, random: seededRandom(1), ...options });
const possible = ({ chances }) => [...chances.keys()].filter((cell) => chances[cell] > 0);
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

const league = (model) => (rules, frame, cell) => advanceScent(rules, model, frame, cell);
const merging = (merge, kernel = "subtractive") => (rules, frame, cell) =>
  depositAt(rules, kernel, cell).map((laid, at) => Number(merge(frame[at], laid).toFixed(3)));

const ODD_MODELS = {
  "rings that peak at 0.9": merging((old, laid) => Math.max(old - 0.1, laid)),
  "rings that fade by a tenth": merging((old, laid) => Math.max(old, laid) * 0.9),
  "the newest deposit alone": merging((_, laid) => laid),
  "a rounded multiplicative field": merging(
    (old, laid) => Math.min(0.9, 0.9 * old + laid),
    "multiplicative",
  ),
};
const piling = merging((old, laid) => 0.9 * old + laid);

/** Scent that adds up to a cap, in any of the ways that a team might write it. */
const capped = ({ kernel, height, reach, cap, floor, digits, byShare, fadesFirst, keepsWeak }) => {
  const fade = (value) => byShare ? 0.9 * value : Math.max(0, value - 0.1);
  const sent = (value) => value < floor ? 0 : Number(value.toFixed(digits));
  const lay = ({ size }, frame, cell) =>
    frame.map((old, at) => {
      const down = Math.abs(Math.floor(at / size) - Math.floor(cell / size));
      const across = Math.abs(at % size - cell % size);
      const laid = Math.max(down, across) > reach ? 0 : height * KERNELS[kernel](down, across);
      const value = fadesFirst ? Math.min(cap, fade(old) + laid) : fade(Math.min(cap, old + laid));
      return keepsWeak || value >= floor ? value : 0;
    });
  return { lay, sent };
};
const KERNELS = {
  geometric: (down, across) => 0.7 ** Math.max(down, across),
  rings: (down, across) => Math.max(0, 1 - Math.max(down, across) / 3),
  diamond: (down, across) => 0.5 ** (down + across),
  gaussian: (down, across) => Math.exp(-(down ** 2 + across ** 2) / 3),
  inverse: (down, across) => 1 / (1 + Math.hypot(down, across)),
};
const cappedModels = fc.record({
  kernel: fc.constantFrom(...Object.keys(KERNELS)),
  height: fc.constantFrom(0.7, 0.9, 1),
  reach: fc.constantFrom(1, 2, 3),
  cap: fc.constantFrom(0.9, 1, 2, Infinity),
  floor: fc.constantFrom(0, 0.05, 0.5),
  digits: fc.constantFrom(2, 3, 9),
  byShare: fc.boolean(),
  fadesFirst: fc.boolean(),
  keepsWeak: fc.boolean(),
});

/** Plays a random game and lists, for each turn of the watched side, the truth and the belief. */
function watch(seed, options) {
  const { watcher = "police", rules = RULES, lay, lag = 0, beliefLock, scentsStart } = options;
  const { send = (frames) => frames.length - 1 > lag ? frames.at(-1 - lag) : null } = options;
  const { claims = (action) => action.cell } = options;
  const random = seededRandom(seed), watched = rival(watcher);
  const player = new Player({
    rules,
    role: watcher,
    random,
    beliefLock,
    reputation: options.reputation,
  });
  const path = [rules.start[watched]], frames = [emptyFrame(rules.size)], seen = [];
  if (scentsStart) frames.push(lay(rules, frames[0], path[0]));
  for (let game = newGame(rules); game.ending === null;) {
    const { turn } = game;
    const actions = actionsOf(rules, game.board, turn, game[turn]);
    const action = pick(random, actions.filter(({ kind }) => kind === "move" || random() < 0.2));
    const claim = turn === watched && turn === "police"
      ? claims(action, game)
      : claimOf(game[turn], action);
    game = play(rules, game, action, claim).game;
    if (turn === watcher) {
      player.played(action, "");
      continue;
    }
    path.push(game[turn]);
    frames.push(lay(rules, frames.at(-1), game[turn]));
    const barrier = action.kind === "barrier" ? action.cell : null;
    player.hear({ scent: send(frames, random), hint: "", barrier, claim });
    const { belief } = player.view();
    assert.ok(Math.abs(belief.chances.reduce((sum, chance) => sum + chance) - 1) < 1e-9);
    seen.push({ belief, cell: game[turn], step: path.length - 1, path, player });
  }
  return seen;
}

function forGames(check, numRuns = 80, ...more) {
  const rules = fc.integer({ min: 5, max: 10 }).chain((size) =>
    fc.uniqueArray(fc.nat(size * size - 1), { minLength: 2, maxLength: 2 })
      .map(([police, thief]) => ({ ...RULES, size, start: { police, thief } }))
  );
  const game = fc.record({ rules, watcher: fc.constantFrom(...ROLES) });
  return fc.assert(fc.property(fc.nat(), game, ...more, check), { seed: 7, numRuns });
}

function meanChanceOfTruth(options) {
  const turns = Array.from({ length: 40 }, (_, seed) => watch(seed, options)).flat();
  return mean(turns.map(({ belief, cell }) => belief.chances[cell]));
}

for (const model of SCENT_MODELS) {
  Deno.test(`Player is certain from the first ${model} frame on, and of a stranger nearly`, async () => {
    await forGames((seed, game) => {
      for (const reputation of [PLAIN_SENDER, undefined]) {
        for (const { belief, cell } of watch(seed, { ...game, lay: league(model), reputation })) {
          assert.ok(reputation ? belief.certain : belief.chances[cell] > 0.98);
          assert.deepEqual([belief.likeliest, belief.scent], [cell, {
            model,
            lag: 0,
            lastSeen: cell,
          }]);
        }
      }
    });
  });

  Deno.test(`Player is certain of a peer that sends only the window of its ${model} scent`, async () => {
    await forGames((seed, game) => {
      let deposit;
      const lay = (rules, frame, cell) => {
        deposit = depositAt(rules, model, cell);
        return advanceScent(rules, model, frame, cell);
      };
      const send = (frames) => frames.at(-1).map((value, at) => deposit[at] > 0 ? value : 0);
      for (
        const { belief, cell } of watch(seed, { ...game, lay, send, reputation: PLAIN_SENDER })
      ) {
        assert.deepEqual([belief.certain, belief.likeliest], [true, cell]);
      }
    }, 40);
  });

  for (const lag of [1, 2]) {
    Deno.test(`Player detects ${model} scent that is ${lag} late`, async () => {
      await forGames((seed, game) => {
        for (const turn of watch(seed, { ...game, lay: league(model), lag })) {
          const { belief, cell, step, path } = turn;
          assert.ok(belief.chances[cell] > 0);
          const expected = step > lag ? { model, lag, lastSeen: path[step - lag] } : null;
          assert.deepEqual(belief.scent, expected);
        }
      });
    });
  }

  Deno.test(`Player follows ${model} scent whose lag comes and goes`, async () => {
    const lagsRight = [];
    await forGames((seed, game) => {
      let shown = 1;
      const shownAt = [];
      const send = (frames, random) => {
        const last = frames[shown], peak = last.indexOf(Math.max(...last));
        // Where a stay would leave the field as it is, nothing tells it from a frame sent twice.
        const settled = String(advanceScent(game.rules, model, last, peak)) === String(last);
        shown = Math.max(shown, frames.length - 1 - (settled ? 0 : Math.floor(3 * random())));
        shownAt.push(shown);
        return frames[shown];
      };
      for (
        const { belief, cell, step, path } of watch(seed, { ...game, lay: league(model), send })
      ) {
        assert.ok(belief.chances[cell] > 0);
        const lastSeen = path[shownAt[step - 1]];
        assert.equal(belief.scent?.lastSeen ?? lastSeen, lastSeen);
        assert.ok((belief.scent?.lag ?? 3) >= step - shownAt[step - 1]);
        lagsRight.push(Number(belief.scent?.lag === step - shownAt[step - 1]));
      }
    });
    // A stay can hide a deposit, and the lag then errs on the safe side.
    assert.ok(mean(lagsRight) > (model === "multiplicative" ? 0.99 : 0.6));
  });

  Deno.test(`Player keeps the truth possible when half the ${model} frames are missing`, async () => {
    const send = (frames, random) => frames.length > 2 && random() < 0.5 ? null : frames.at(-1);
    await forGames((seed, game) => {
      for (const { belief, cell } of watch(seed, { ...game, lay: league(model), send })) {
        assert.ok(belief.chances[cell] > 0);
      }
    });
  });
}

for (const [name, lay] of Object.entries(ODD_MODELS)) {
  Deno.test(`Player reads ${name}`, async () => {
    await forGames((seed, game) => {
      for (const { belief, cell } of watch(seed, { ...game, lay })) {
        assert.ok(belief.chances[cell] > 0);
      }
    }, 60);
    assert.ok(meanChanceOfTruth({ lay }) > 0.95);
  });
}

for (const lag of [0, 1, 2]) {
  Deno.test(`Player fits any capped scent that is ${lag} late, and never loses the truth`, async () => {
    const exact = [];
    const check = (seed, game, model) => {
      const { lay, sent } = capped(model);
      const send = (frames) => frames.length - 1 > lag ? frames.at(-1 - lag).map(sent) : null;
      const turns = watch(seed, { ...game, lay, send, claims: () => null });
      for (const { belief, cell, step, path } of turns.slice(lag)) {
        assert.ok(belief.chances[cell] > 0);
        if (belief.scent !== null) assert.equal(belief.scent.lastSeen, path[step - lag]);
        exact.push(lag === 0 ? belief.chances[cell] : Number(belief.scent?.lag === lag));
      }
    };
    await forGames(check, 100, cappedModels);
    assert.ok(mean(exact) > (lag === 0 ? 0.9 : 0.85), `${mean(exact)}`);
  });
}

Deno.test("Player keeps the truth possible when half the frames of a capped scent are missing", async () => {
  const check = (seed, game, model) => {
    const { lay, sent } = capped(model);
    const send = (frames, random) =>
      frames.length > 2 && random() < 0.5 ? null : frames.at(-1).map(sent);
    for (const { belief, cell } of watch(seed, { ...game, lay, send, claims: () => null })) {
      assert.ok(belief.chances[cell] > 0);
    }
  };
  await forGames(check, 100, cappedModels);
});

Deno.test("Player trusts frames that fit no model less, but still learns from them", async () => {
  const blind = meanChanceOfTruth({ lay: piling, send: () => null });
  const jitter = (frames, random) => frames.at(-1).map((value) => value * (0.8 + 0.4 * random()));
  for (const options of [piling, league("subtractive")].map((lay) => ({ lay, send: jitter }))) {
    assert.ok(meanChanceOfTruth(options) > 3 * blind);
    await forGames((seed, game) => {
      for (const { belief, cell } of watch(seed, { ...game, ...options })) {
        assert.ok(belief.chances[cell] > 0);
      }
    }, 30);
  }
});

Deno.test("Player follows scent whose weakest deposit is all that clears its cut-off", () => {
  const police = playerOf("police"), send = scentSource(RULES, "saturating");
  for (const cell of [at(4, 3), at(5, 3), at(5, 4), at(5, 5), at(5, 6)]) {
    police.hear({ ...QUIET, scent: send(cell) });
    assert.ok(police.view().belief.chances[cell] > 0.9, `${cell}`);
  }
});

Deno.test("Player learns to ignore frames of pure noise", () => {
  const blind = meanChanceOfTruth({ lay: piling, send: () => null });
  const send = (frames, random) => frames[0].map(() => random());
  assert.ok(meanChanceOfTruth({ lay: piling, send }) > 0.8 * blind);
});

Deno.test("Player under the belief lock rules out no cell by scent", async () => {
  for (const lay of SCENT_MODELS.map(league)) {
    await forGames((seed, game) => {
      const locked = watch(seed, { ...game, lay, beliefLock: true });
      const blind = watch(seed, { ...game, lay, send: () => null });
      assert.ok(locked.every(({ belief }) => belief.scent === null));
      const supports = (turns) => turns.map(({ belief }) => possible(belief));
      assert.deepEqual(supports(locked), supports(blind));
    }, 20);
    const blind = meanChanceOfTruth({ lay, send: () => null });
    assert.ok(meanChanceOfTruth({ lay, beliefLock: true }) > 2 * blind);
  }
});

Deno.test("Player under the belief lock follows scent that piles up, but only roughly", () => {
  const geometric = { kernel: "geometric", height: 0.9, reach: 2, cap: 1, floor: 0.5 };
  const saturating = capped({ ...geometric, byShare: true }).lay;
  for (const [lay, least] of [[league("multiplicative"), 0.5], [saturating, 0.36], [piling, 0.4]]) {
    const chance = meanChanceOfTruth({ lay, beliefLock: true });
    assert.ok(chance > least && chance < 0.6, `${chance}`);
  }
});

Deno.test("Player under the belief lock keeps faith in the scent of a sender that never stops", () => {
  const path = [[0, 1], [1, 1], [1, 2], [1, 3], [2, 3], [3, 3], [4, 3], [4, 4], [4, 5], [3, 5]];
  const kernels = ["saturating", "saturating-gaussian", "saturating-linear", "saturating-flat"];
  for (const mode of ["current", "multiplicative", ...kernels]) {
    const thief = playerOf("thief", { beliefLock: true }), send = scentSource(RULES, mode);
    const chances = path.map((point) => {
      thief.hear({ ...QUIET, scent: send(at(...point)) });
      return thief.view().belief.chances[at(...point)];
    });
    assert.ok(mean(chances) > 0.35 && Math.max(...chances) < 1, `${mode}: ${chances}`);
  }
});

Deno.test("Player without scent spreads along legal moves and drops a missed claim", () => {
  const rules = { ...RULES, start: { police: at(3, 1), thief: at(3, 3) } };
  const police = playerOf("police", { rules });
  assert.deepEqual(possible(police.view().belief), [at(3, 3)]);
  police.hear(QUIET);
  assert.deepEqual(possible(police.view().belief), [
    at(2, 3),
    at(3, 2),
    at(3, 3),
    at(3, 4),
    at(4, 3),
  ]);
  police.played({ kind: "move", cell: at(3, 2) }, "");
  police.hear(QUIET);
  // Only a thief that had been on the claimed cell could have reached [3,1].
  assert.equal(police.view().belief.chances[at(3, 1)], 0);
  assert.equal(possible(police.view().belief).length, 12);
});

Deno.test("Player places the police by a barrier, and not on the claimed barrier", () => {
  const thief = playerOf("thief");
  thief.hear(QUIET);
  thief.hear({ ...QUIET, barrier: at(1, 1), claim: at(1, 1) });
  assert.deepEqual(possible(thief.view().belief), [at(0, 1), at(1, 0)]);
  assert.deepEqual(thief.view().board.barriers, [at(1, 1)]);
});

Deno.test("Player follows a police that walls its own cell and walks off", () => {
  const thief = playerOf("thief");
  thief.hear({ ...QUIET, barrier: at(0, 0), claim: at(0, 0) });
  assert.deepEqual(possible(thief.view().belief), [at(0, 0)]);
  thief.hear({ ...QUIET, claim: at(0, 1) });
  assert.equal(thief.view().belief.likeliest, at(0, 1));
});

Deno.test("Player keeps the truth possible under every dialect of claims", async () => {
  const ownCell = (action, game) => action.kind === "move" ? action.cell : game.police;
  const dialects = [
    ownCell,
    (action) => action.cell,
    (action) => action.kind === "move" ? action.cell : null,
    (action, game) => game.step % 3 === 0 ? action.cell : null,
    () => null,
    (_, game) => (game.thief + 1) % 25,
  ];
  const blind = { watcher: "thief", lay: piling, send: () => null };
  for (const claims of dialects) {
    await forGames((seed, { rules }) => {
      for (const { belief, cell } of watch(seed, { ...blind, rules, claims })) {
        assert.ok(belief.chances[cell] > 0);
      }
    }, 25);
  }
  assert.ok(meanChanceOfTruth({ ...blind, claims: ownCell }) > 0.98);
});

Deno.test("Player finds out a late peer that scents its start cell first", () => {
  const options = { watcher: "thief", lay: league("subtractive"), lag: 1, scentsStart: true };
  for (let seed = 0; seed < 30; seed++) {
    for (const { belief, cell, step, path } of watch(seed, options).slice(10)) {
      assert.deepEqual(belief.scent, { model: "subtractive", lag: 1, lastSeen: path[step - 1] });
      assert.equal(belief.likeliest, cell);
    }
  }
});

Deno.test("Player is certain of a current peer that scents its start cell first", async () => {
  await forGames((seed, game) => {
    const options = {
      ...game,
      lay: league("subtractive"),
      scentsStart: true,
      reputation: PLAIN_SENDER,
    };
    for (const { belief, cell } of watch(seed, options)) assert.equal(belief.chances[cell], 1);
  }, 40);
});

/** What the audit of a watched game leaves for the next. */
function reputationAfter(turns) {
  const { player, path } = turns.at(-1);
  player.review(path.slice(1));
  return player.reputation;
}

Deno.test("an audit never takes honest scent for forged, late or mirrored", async () => {
  const check = (seed, game, model, lag, beliefLock, ofTheLeague) => {
    const { lay, sent } = ofTheLeague ? { lay: league(ofTheLeague), sent: Number } : capped(model);
    const send = (frames) => frames.length - 1 > lag ? frames.at(-1 - lag).map(sent) : null;
    const { forged, scent } = reputationAfter(watch(seed, { ...game, lay, send, beliefLock }));
    const { mirrored, hiddenLag } = scent[rival(game.watcher)];
    assert.deepEqual([forged, mirrored > 0.5, hiddenLag > 0], [false, false, false]);
  };
  await forGames(
    check,
    150,
    cappedModels,
    fc.nat(2),
    fc.boolean(),
    fc.constantFrom(null, null, ...SCENT_MODELS),
  );
});

Deno.test("Player never rules out the cell of an honest peer, before an audit or after", async () => {
  const habits = fc.record({
    model: fc.oneof(fc.constantFrom(...SCENT_MODELS), cappedModels),
    lag: fc.nat(2),
    mirrored: fc.boolean(),
    scentsStart: fc.boolean(),
    quiet: fc.boolean(),
    onLeagueTerms: fc.boolean(),
  });
  const check = (seed, game, { model, lag, mirrored, scentsStart, quiet, onLeagueTerms }) => {
    const rules = onLeagueTerms ? RULES : game.rules;
    const { lay, sent } = model.kernel ? capped(model) : { lay: league(model), sent: Number };
    const send = (frames) =>
      frames.length - 1 > lag
        ? frames.at(-1 - lag).map((_, cell, all) =>
          sent(all[mirrored ? mirror(rules.size, cell) : cell])
        )
        : null;
    const options = {
      ...game,
      rules,
      lay,
      send,
      scentsStart,
      claims: quiet ? () => null : undefined,
    };
    const first = watch(seed, options);
    const second = watch(seed + 1, { ...options, reputation: reputationAfter(first) });
    for (const { belief, cell, step } of [...first, ...second]) {
      assert.ok(belief.chances[cell] > 0, `step ${step}`);
    }
  };
  await forGames(check, 120, habits);
});

Deno.test("Player allows for a peer that falls behind while its scent has settled", () => {
  const police = playerOf("police"),
    path = [at(3, 4), ...Array(11).fill(at(4, 4)), at(4, 5), at(4, 6)];
  let scent = emptyFrame(7);
  const frames = path.map((cell) => scent = advanceScent(RULES, "subtractive", scent, cell));
  assert.deepEqual(frames[10], frames[11]);
  path.forEach((cell, step) => {
    police.hear({ ...QUIET, scent: frames[step < 11 ? step : step - 1] });
    assert.ok(police.view().belief.chances[cell] > 0);
    police.played({ kind: "move", cell: 0 }, "");
  });
});

Deno.test("Player follows a police that walks through its own barriers", () => {
  const thief = playerOf("thief");
  let scent = emptyFrame(7);
  for (const [cell, barrier = null] of [[1], [1, 2], [2], [3], [3, 4], [4], [3], [2], [1]]) {
    thief.hear({
      ...QUIET,
      barrier,
      scent: scent = advanceScent(RULES, "subtractive", scent, cell),
    });
    assert.deepEqual([thief.view().belief.likeliest, thief.view().belief.scent.lastSeen], [
      cell,
      cell,
    ]);
  }
});

Deno.test("after an audit either role ignores scent that was laid along another path", () => {
  for (const watcher of ROLES) {
    let decoy = RULES.start[rival(watcher)];
    const lay = (rules, frame) =>
      league("subtractive")(rules, frame, decoy = decoy % 7 < 6 ? decoy + 1 : decoy - 1);
    const reputation = reputationAfter(watch(2, { watcher, lay }));
    assert.equal(reputation.forged, true);
    const beliefs = (options) => watch(3, { watcher, lay, ...options }).map(({ belief }) => belief);
    assert.deepEqual(beliefs({ reputation }), beliefs({ send: () => null }));
  }
});

Deno.test("an audit shows a lag that the frames hide, and the next game allows for it", () => {
  const lay = league("subtractive");
  const options = { watcher: "thief", lay, lag: 1, scentsStart: true, claims: () => null };
  const reputation = reputationAfter(watch(1, options));
  assert.deepEqual(reputation.scent.police, { mirrored: 0, hiddenLag: 1 });
  for (const { belief, cell } of watch(2, { ...options, reputation })) {
    assert.ok(belief.chances[cell] > 0.01 && belief.scent.lag === 1);
  }
});

Deno.test("Player is not misled by a walled-in thief that answers once more", () => {
  const police = playerOf("police", {
    rules: { ...RULES, start: { police: at(1, 5), thief: at(0, 6) } },
    reputation: PLAIN_SENDER,
  });
  let scent = emptyFrame(7);
  const hear = () =>
    police.hear({ ...QUIET, scent: scent = advanceScent(RULES, "subtractive", scent, at(0, 6)) });
  for (const cell of [at(0, 5), at(1, 6)]) {
    hear();
    police.played({ kind: "barrier", cell }, "");
  }
  hear();
  assert.deepEqual(possible(police.view().belief), [at(0, 6)]);
});

Deno.test("Player recovers when the opponent jumps across the board", () => {
  const police = playerOf("police", { reputation: PLAIN_SENDER });
  let scent = emptyFrame(7);
  for (const cell of [at(3, 4), at(6, 0), at(6, 1), at(6, 2)]) {
    police.hear({ ...QUIET, scent: scent = advanceScent(RULES, "subtractive", scent, cell) });
    assert.equal(police.view().belief.chances[cell], 1);
    police.played({ kind: "move", cell: 0 }, "");
  }
});

Deno.test("Player stops inverting scent that missed claims keep refuting", () => {
  const police = playerOf("police", {
    rules: { ...RULES, start: { police: at(3, 4), thief: at(3, 3) } },
  });
  // On the diagonal, where a mirror image explains nothing.
  let scent = emptyFrame(7);
  for (let step = 1; step <= 5; step++) {
    police.hear({ ...QUIET, scent: scent = advanceScent(RULES, "subtractive", scent, at(3, 3)) });
    police.played({ kind: "move", cell: at(3, 3) }, "");
  }
  assert.deepEqual([police.view().belief.certain, police.view().belief.scent], [false, null]);
});

Deno.test("Player holds a proper belief whatever it is sent", async () => {
  const cell = fc.option(fc.nat(48));
  const value = fc.oneof(
    fc.constant(0),
    fc.double({ min: 0, noNaN: true, noDefaultInfinity: true }),
  );
  const signal = fc.record({
    scent: fc.option(fc.array(value, { minLength: 49, maxLength: 49 })),
    hint: fc.oneof(fc.string(), fc.constantFrom("I moved north", "in Harlem", "not in the west")),
    barrier: cell,
    claim: cell,
  });
  const signals = fc.array(signal, { maxLength: 35, size: "max" });
  await fc.assert(
    fc.property(fc.constantFrom(...ROLES), fc.boolean(), signals, (role, beliefLock, heard) => {
      const player = playerOf(role, { beliefLock });
      for (const one of heard) {
        player.hear(one);
        const { belief: { chances, likeliest }, cell } = player.view();
        assert.ok(Math.abs(chances.reduce((sum, chance) => sum + chance) - 1) < 1e-9);
        assert.equal(chances[likeliest], Math.max(...chances));
        assert.ok(player.trust > 0 && player.trust < 1);
        player.played({ kind: "move", cell }, "");
      }
    }),
    { seed: 7, numRuns: 60 },
  );
});

leagueTest("Player follows SMNGRP05's recorded turns to the cells that it revealed", () => {
  const calls = Deno.readTextFileSync(`${LEAGUE_DATA}/wire/smngrp05-sent.jsonl`).trim().split("\n")
    .map((line) => JSON.parse(line));
  let turns = [], followed = 0;
  for (const { tool, arguments: { message, payload } } of calls) {
    if (tool === "receive_turn") turns.push(message);
    if (tool !== "submit_audit" || turns.length === 0) continue;
    const player = playerOf(rival(turns[0].sender), { reputation: PLAIN_SENDER });
    const cellOf = (point) => point && cellAt(7, point);
    for (const { step, smell_grid, hint, barrier_placed, capture_claim } of turns) {
      const [barrier, claim] = [barrier_placed, capture_claim].map(cellOf);
      player.hear({ scent: frameOf(7, smell_grid), hint, barrier, claim });
      const { position } = payload.records.find((record) => record.payload.step === step).payload;
      assert.equal(player.view().belief.chances[cellOf(position)], 1);
      followed++;
    }
    turns = [];
  }
  assert.equal(followed, calls.filter(({ tool }) => tool === "receive_turn").length);
});
