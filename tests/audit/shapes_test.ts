/** Logs in each shape that a league team saves: honest ones are verified, and a single edit is found. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { rival, ROLES } from "../../lib/chase/mod.ts";
import { stepsOf } from "../../lib/league/audit/mod.ts";
import { canonical } from "../../lib/league/protocol/json.ts";
import { seal, sha256 } from "../../lib/league/protocol/seal.ts";
import { auditLog, failuresOf, judgeFiles, readLog } from "../../lib/league/saved/mod.ts";
import { UnreadableFile } from "../../lib/platform/files.ts";
import { pick, seededRandom } from "../../lib/platform/random.ts";
import { scratch } from "../support/cli.ts";
import { playGame } from "../support/games.ts";

const after = (payload) => seal(payload, sha256(canonical(payload)).slice(0, 8));
const inside = (payload) => {
  const { nonce } = after(payload);
  return { payload, nonce, commit: sha256(canonical({ ...payload, nonce })) };
};
const summarised = ({ role, result }, records, more = {}) => ({
  summary: { role, result },
  records,
  ...more,
});
const rowCol = (cell) => cell && { row: cell[0], col: cell[1] };
const interleaved = (one, other) => [...one, ...other].sort((a, b) => a.step - b.step);

/** Each makes a log of `own` and `theirs`, the two players' turns, which also have `from` and `walls`. */
const SHAPES = {
  "a digest of something else": (game, own) =>
    summarised(
      game,
      own.map(({ step, position, move, state }) => after({ step, position, move, state })),
      {
        mutual_agreement: { opponent_group_id: "beta", sha256: sha256("result"), confirmed: true },
      },
    ),
  "the nonce inside, both players in one list": (game, own, theirs) =>
    summarised(
      game,
      interleaved(own, theirs).map(({ step, role, move, barrier_placed }) =>
        inside({
          step,
          role,
          action: { move: barrier_placed ? null : move, barrier: rowCol(barrier_placed) },
        })
      ),
    ),
  "a concession that repeats its move": (game, own) =>
    summarised(
      game,
      own.map((turn, at) => {
        const { step, position, move, state } = turn.claim_response?.caught ? own[at - 1] : turn;
        return after({ step, position, state, move: `MOVE:${move}`, hint: turn.hint });
      }),
    ),
  "the state before the move": (game, own) =>
    summarised(
      game,
      own.map(({ step, from, walls, move }) =>
        after({ step, state: { pos: from, barriers: walls }, move })
      ),
    ),
  "commits in a list of their own": ({ role, result }, own, theirs) => {
    const records = own.map(({ step, position, move, barrier_placed }) =>
      after({ kind: "step", step, pos_after: position, move, barrier: barrier_placed })
    );
    return {
      perspective: role,
      result: { ending: result },
      my_records: records.map(({ payload, nonce }) => ({ ...payload, nonce })),
      my_hashes: records.map(({ commit }) => commit),
      opponent_records: theirs.map(({ step, state, move }) => after({ step, state, move })),
    };
  },
  "both reveals in an audit block": ({ role, result }, own, theirs) => {
    const [my_records, opponent_records] = [own, theirs].map((turns) =>
      turns.map(({ step, state, move }) => after({ step, state, move }))
    );
    return { role, outcome: result, audit: { my_records, opponent_records } };
  },
  "both reveals by group id": ({ role, result }, own, theirs) => {
    const [us, them] = [own, theirs].map((turns) =>
      turns.map(({ step, state, move }) => after({ step, state, move }))
    );
    const roles = { them: rival(role), us: role };
    return { outcome: result, roles, records: { them, us }, live_commits: { them: {} } };
  },
  "flat steps": ({ role, result }, own) => ({
    role,
    outcome: result === "capture" ? "thief captured" : "thief survived",
    steps: own.map(({ step, move, barrier_placed: barrier_cell }) => {
      const sealed = {
        state: { step: step - 1 },
        move,
        intent: "truth",
        ...barrier_cell && { barrier_cell },
      };
      const { nonce, commit } = inside(sealed);
      return { ...sealed, nonce, claimed_digest: commit };
    }),
  }),
  "a bare list": (_, own) =>
    own.map(({ position, move }) => {
      const { payload, nonce, commit } = inside({ state: rowCol(position), move });
      return { ...payload, nonce, h_commit: commit };
    }),
  "both players under one counter, named beside the seal": ({ result }, own, theirs) => ({
    summary: { result, role: own[0].role },
    records: [...own, ...theirs].map(({ step, role, state, move }) => (
      { sender: role, ...after({ step: 2 * step - Number(role === "police"), state, move }) }
    )),
  }),
  "an event on each line": (_, own) => {
    const records = own.map(({ step, role, position, move, walls, barrier_placed: wall }) => {
      const barriers_placed = [...walls, ...wall ? [wall] : []].map((cell) => cell.toReversed());
      return inside({
        state: canonical({ own_pos: position.toReversed(), barriers_placed }),
        move: wall ? { type: "place_barrier" } : { type: "move", direction: move },
        intent: true,
        hint_text: "",
        step,
        role,
      });
    });
    const turns = records.map(({ payload, commit }) => ({
      event: "committing",
      ...payload,
      h_commit: commit,
      state: new TextEncoder().encode(payload.state).toHex(),
    }));
    const nonces = Object.fromEntries(records.map(({ payload, nonce }) => [payload.step, nonce]));
    return { events: [{ event: "started" }, ...turns, { event: "nonces_revealed", nonces }] };
  },
  "an opponent that names no role, in the same list": ({ result }, own, theirs) => ({
    summary: { result },
    records: interleaved(own, theirs).map(({ step, role, state, move }) =>
      after({ step, state, move, ...role === own[0].role && { role } })
    ),
  }),
};

/** A played game as one role would save it, after `change` has had its way with that role's turns. */
function logOf(shape, seed, role, change = (turns) => turns) {
  const game = playGame({ seed }), starts = { police: [0, 0], thief: [3, 3] };
  const [own, theirs] = [role, rival(role)].map((player) => {
    const payloads = game[player].records.slice(1).map(({ payload }) => payload);
    return payloads.map((payload, at) => ({
      ...payload,
      from: payloads[at - 1]?.position ?? starts[player],
      walls: payloads.slice(0, at).flatMap(({ barrier_placed }) =>
        barrier_placed ? [barrier_placed] : []
      ),
    }));
  });
  return { document: SHAPES[shape](game[role], change(own), theirs), own };
}

function read(document) {
  using folder = scratch();
  const path = join(folder.path, "log_alpha-vs-beta_g01.json");
  const lines = document.events ?? [document];
  Deno.writeTextFileSync(path, lines.map((line) => `${JSON.stringify(line)}\r\n`).join(""));
  return readLog(path);
}

/** Every sealed value of a log, as its parent and its key. */
function sealedValues(value, within = Array.isArray(value)) {
  return Object.entries(value).flatMap(([key, inner]) => {
    if (key === "event" || key === "sender") return [];
    if (typeof inner !== "object" || inner === null) return within ? [[value, key]] : [];
    return sealedValues(inner, within || /records|hashes|steps|events/.test(key));
  });
}

for (const shape of Object.keys(SHAPES)) {
  Deno.test(`${shape}: read to the cell, and no single edit of it passes`, () => {
    const random = seededRandom(1);
    for (let seed = 0; seed < 12; seed++) {
      const role = ROLES[seed % 2],
        { document, own } = logOf(shape, seed, role),
        log = read(document);
      assert.deepEqual([seed, auditLog(log).verdict], [seed, { kind: "verified" }]);
      const cells = stepsOf(log.subGame)[role].map(({ cell }) => cell);
      assert.deepEqual(cells, own.map(({ position: [row, col] }) => 7 * row + col));

      for (let edits = 0; edits < 6; edits++) {
        const edited = structuredClone(document),
          [parent, key] = pick(random, sealedValues(edited));
        parent[key] = typeof parent[key] === "string" ? `${parent[key]}0` : parent[key] + 1;
        assert.equal(auditLog(read(edited)).verdict.kind, "tampered", `${seed}: ${key}`);
      }
      // Sealed afresh, a walk off the board leaves only the rules to find it.
      const north = (turns) =>
        turns.map((turn, at) => {
          const [row, col] = turns[0].from, position = [row - at - 1, col];
          const state = `grid=7x7;self=[${position.join(", ")}];barriers=[]`;
          return {
            ...turn,
            position,
            state,
            from: [row - at, col],
            walls: [],
            move: "N",
            barrier_placed: null,
          };
        });
      if (own.length > 5) {
        assert.equal(
          auditLog(read(logOf(shape, seed, role, north).document)).verdict.kind,
          "illegal",
        );
      }
    }
  });
}

Deno.test("records sealed by two formulas are not one team's honest log", () => {
  const { document } = logOf("a digest of something else", 1, "thief");
  document.records[2] = inside(document.records[2].payload);
  const { kind, step, reason } = auditLog(read(document)).verdict;
  assert.deepEqual([kind, step], ["tampered", 3]);
  assert.match(reason, /by the formula of its other records/);
});

Deno.test("a nonce inside the payload cannot stand in for a sealed field", () => {
  const { document } = logOf("the nonce inside, both players in one list", 1, "thief");
  document.records[0].payload.nonce = "added afterwards";
  assert.equal(auditLog(read(document)).verdict.kind, "tampered");
});

const CASES = {
  "agreement-hash-of-something-else": [[], /not a digest of its records/],
  "concession-repeats-move": [[]],
  "config-note-and-version": [[], /no hash that can be checked/],
  "control": [[]],
  "denied-capture-two-layouts": [["illegal", "illegal"], /denied its capture/],
  "nonce-inside": [[]],
  "result-says-cop": [[]],
  "state-before-move": [[]],
  "steps-not-records": [["unreadable"], /in a shape that Gridlock cannot read/],
};

Deno.test("each stored case gives its verdict, alone and among the others", () => {
  const root = join(import.meta.dirname, "cases"), together = judgeFiles([root]).series;
  for (const [name, [verdicts, said = /verified/]] of Object.entries(CASES)) {
    const among = together.filter(({ files }) => files.folder.includes(name));
    for (const series of [judgeFiles([join(root, name)]).series, among]) {
      assert.deepEqual([name, series.flatMap(failuresOf).map(({ verdict }) => verdict)], [
        name,
        verdicts,
      ]);
      assert.match(JSON.stringify(series.map(({ logs, verdict }) => [logs, verdict])), said);
    }
  }
  assert.deepEqual(
    Array.from(Deno.readDirSync(root), ({ name }) => name).sort(),
    Object.keys(CASES),
  );
});

Deno.test("a lone log cannot reveal a step twice, or pass off a second record as a concession", () => {
  const edited = (edit) => {
    const { document } = logOf("a concession that repeats its move", 1, "thief");
    edit(document.records);
    return auditLog(read(document)).verdict.reason;
  };
  assert.match(edited((all) => all.splice(2, 0, all[1])), /revealed step 2 twice/);
  assert.match(
    edited((all) => all.splice(2, 0, after({ ...all[1].payload, hint: "?" }))),
    /two records for step 2/,
  );
});

Deno.test("a capture by a police move after the thief's last is checked where the thief's own log admits it", () => {
  const log = (lastCell) => {
    const terms = { max_steps: 2, cop_start: [0, 0], thief_start: [0, 2] };
    const turns = [["thief", [0, 2]], ["police", [0, 1]], ["thief", [0, 2]], ["police", lastCell]];
    const records = turns.map(([role, position], at) =>
      after({
        step: 1 + (at >> 1),
        role,
        position,
        move: role === "thief" ? "STAY" : position[0] ? "S" : "E",
      })
    );
    return auditLog(read({ summary: { role: "thief", result: "capture" }, terms, records }));
  };
  assert.deepEqual(log([0, 2]).verdict, { kind: "verified" });
  assert.match(log([0, 2]).notes.join(), /which league play does not give it/);
  assert.equal(log([1, 1]).verdict.kind, "illegal");
});

Deno.test("a log with any part missing or of another type is judged or refused, and never crashes", () => {
  const random = seededRandom(3);
  const parts = (value) =>
    Object.entries(value).flatMap(([key, inner]) => [
      [value, key],
      ...typeof inner === "object" && inner !== null ? parts(inner) : [],
    ]);
  for (const shape of Object.keys(SHAPES)) {
    const { document } = logOf(shape, 2, "police", (turns) => turns.slice(0, 2));
    const places = parts(document).length;
    for (let edits = 0; edits < 40; edits++) {
      const edited = structuredClone(document), outer = Object.keys(edited);
      const [parent, key] = edits < outer.length
        ? [edited, outer[edits]]
        : parts(edited)[Math.floor(random() * places)];
      parent[key] = edits < outer.length ? null : pick(random, [null, undefined, 7, "7", [], {}]);
      try {
        stepsOf(read(edited).subGame);
        auditLog(read(edited));
      } catch (error) {
        assert.ok(error instanceof UnreadableFile, `${shape}, ${key}: ${error.stack}`);
      }
    }
  }
});

Deno.test("a layout that lacks a part of itself is not guessed at", () => {
  const lacking = [
    ["commits in a list of their own", (log) => delete log.my_hashes],
    ["commits in a list of their own", (log) => delete log.my_records],
    ["both reveals by group id", (log) => log.roles.third = "thief"],
    ["both reveals by group id", (log) => delete log.live_commits],
    ["flat steps", (log) => delete log.steps[1].claimed_digest],
    ["flat steps", (log) => delete log.steps[1].state],
  ];
  for (const [shape, spoil] of lacking) {
    const { document } = logOf(shape, 1, "thief");
    spoil(document);
    assert.throws(() => read(document), /cannot read/, String(spoil));
  }
});

Deno.test("an event stream holds a run for each first step, and one with no nonces is incomplete", () => {
  const { events } = logOf("an event on each line", 1, "thief").document;
  const all = [events.at(-1), ...events, { event: "stopped" }, ...events.slice(0, -1)];
  using folder = scratch();
  const path = join(folder.path, "log_a_g01.json");
  Deno.writeTextFileSync(path, all.map((event) => JSON.stringify(event)).join("\n\n"));
  assert.deepEqual(judgeFiles([path]).series[0].logs.map(({ verdict }) => verdict), [
    "verified",
    "incomplete",
  ]);
  Deno.writeTextFileSync(path, "\n{", { append: true });
  assert.throws(() => readLog(path), /more text follows/);
});

Deno.test("the nonce inside is noted, and a state that is not hex is hashed as it stands", () => {
  const { document } = logOf("an event on each line", 1, "thief");
  assert.match(auditLog(read(document)).notes.join(), /hashes its nonce inside/);
  document.events[1].state = "zz";
  assert.equal(auditLog(read(document)).verdict.kind, "tampered");
});

Deno.test("a writer that names its role in one record only still owns the rest", () => {
  const records = ["N", "W", "S"].map((move, at) =>
    after({ step: at + 1, move, ...at === 1 && { role: "thief" } })
  );
  const { sides } = read({ records }).subGame;
  assert.deepEqual([sides.thief.records.length, sides.police.records], [3, null]);
});

Deno.test("two players share a counter only if one has all the odd steps and the other all the even", () => {
  const shares = (thief, police) => {
    const records = Object.entries({ thief, police })
      .flatMap(([role, steps]) => steps.map((step) => after({ step, role, move: "STAY" })));
    return read({ records }).subGame.sides.thief.sharedCounter;
  };
  assert.deepEqual(
    [
      shares([1, 3], [2]),
      shares([2], [1, 3]),
      shares([1, 2], [1]),
      shares([1], [1, 2]),
      shares([1], [1]),
    ],
    [true, true, false, false, false],
  );
});

Deno.test("an opponent's record that was sealed again is found by the commits that the log heard", () => {
  const keeping = {
    "commits in a list of their own": (log) => {
      log.opponent_hashes = log.opponent_records.map(({ commit }) => commit);
      return log.opponent_records;
    },
    "both reveals by group id": ({ records: { them }, live_commits }) => {
      for (const { payload, commit } of them) live_commits.them[payload.step] = commit;
      return them;
    },
  };
  for (const [shape, keep] of Object.entries(keeping)) {
    const { document } = logOf(shape, 1, "police"), theirs = keep(document);
    theirs.splice(2, 0, after({ step: 2, signal: "ready" }));
    assert.deepEqual(auditLog(read(document)).verdict, { kind: "verified" });
    theirs.splice(1, 2, after({ ...theirs[1].payload, hint: "Afterwards." }));
    const { kind, by, step } = auditLog(read(document)).verdict;
    assert.deepEqual([kind, by, step], ["tampered", "thief", 2], shape);
  }
});

Deno.test("a log that states no result does not bear out a survival that its thief's moves lack", () => {
  const verdictOn = (steps, role = "thief") => {
    using folder = scratch();
    const save = (name, document) =>
      Deno.writeTextFileSync(join(folder.path, name), JSON.stringify(document));
    const stays = Array.from({ length: steps }, (_, at) => ({ step: at + 1, role, move: "STAY" }));
    save("log_a_g01.json", stays.map(after));
    save("result_a.json", { sub_game: 1, outcome: "survival", cop_score: 5, thief_score: 10 });
    return judgeFiles([folder.path]).series[0].verdict.verdict;
  };
  assert.deepEqual(
    [verdictOn(35), verdictOn(34), verdictOn(34, "police")],
    ["verified", "illegal", "verified"],
  );
});

Deno.test("a file that keeps the players apart has only its writer's records in its first list", () => {
  const records = [after({ step: 1, role: "police", move: "STAY" })];
  const owners = (more) => {
    const { sides } = read({ records, opponent_records: null, ...more }).subGame;
    return [sides.police.records?.length, sides.thief.records?.length];
  };
  assert.deepEqual(owners({ summary: { role: "thief" } }), [undefined, 1]);
  assert.deepEqual(owners({}), [1, undefined]);
});

Deno.test("a stray commit among those heard accuses nobody", () => {
  const { document } = logOf("commits in a list of their own", 1, "police");
  document.opponent_hashes = [
    sha256("stray"),
    ...document.opponent_records.map(({ commit }) => commit),
  ];
  assert.deepEqual(auditLog(read(document)).verdict, { kind: "verified" });
});

Deno.test("a declaration cannot stand in for a withheld turn, and is not accused of trying", () => {
  const { document } = logOf("commits in a list of their own", 1, "police");
  document.opponent_hashes = document.opponent_records.map(({ commit }) => commit);
  document.opponent_records[1] = after({ step: 2, type: "system_spec" });
  const { kind, by, step } = auditLog(read(document)).verdict;
  assert.deepEqual([kind, by, step], ["incomplete", "thief", 2]);
});

Deno.test("two players' records in one list, with no names, are told apart by where each begins", () => {
  const stays = (position, steps) => steps.map((step) => after({ step, position, move: "STAY" }));
  const { sides } = read({ records: [...stays([3, 3], [1, 2, 3]), ...stays([0, 0], [1, 2])] })
    .subGame;
  assert.deepEqual([sides.thief.records.length, sides.police.records?.length], [3, 2]);
});

Deno.test("an outcome in a team's own words is read as the league's result, or as none", () => {
  const { document } = logOf("flat steps", 1, "thief");
  assert.deepEqual(
    ["thief survived", "thief caught", "stopped"].map((outcome) =>
      read({ ...document, outcome }).result
    ),
    ["survival", "capture", null],
  );
});
