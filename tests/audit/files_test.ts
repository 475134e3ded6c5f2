/** The edges of reading and joining saved files. */
import assert from "node:assert/strict";
import { basename } from "node:path";
import { LEAGUE_TERMS } from "../../lib/chase/terms.ts";
import { agreedPart, hashOf } from "../../lib/league/artifacts/shared.ts";
import { stepsOf } from "../../lib/league/audit/mod.ts";
import { spaced } from "../../lib/league/protocol/json.ts";
import { seal, sha256 } from "../../lib/league/protocol/seal.ts";
import { readHead } from "../../lib/league/saved/file.ts";
import { auditLog, findRuns, judgeFiles, readLogs } from "../../lib/league/saved/mod.ts";
import { sameRun } from "../../lib/league/saved/sets.ts";
import { scratch } from "../support/cli.ts";
import { playGame, script, stand, writeGames } from "../support/games.ts";
import { unixTest } from "../support/programs.ts";
import { edit, failures, findings, keepOneSide } from "./folders.ts";
import { assertVerdict, CAPTURES, CLOSE, resealed, savedLog, scene } from "./scenes.ts";

const SHORT = { games: 2, terms: CLOSE, ...CAPTURES.claim };
const [LOG, CONFIG] = ["log", "config"].map((kind) => `${kind}_alpha-vs-beta_g01.json`);
const [RESULT, DECLARATION] = ["result", "declaration"].map((kind) => `${kind}_alpha-vs-beta.json`);

function asAnotherTeams(log) {
  for (const key of ["gridlock", "turns", "opponent_turns", "opponent_records"]) delete log[key];
}

Deno.test("a lone log's step limit is searched for only where the league's cannot be right", () => {
  const source = (max_steps, options, role = "thief") => {
    const game = playGame({ terms: { ...LEAGUE_TERMS, max_steps }, police: stand, ...options });
    const { termsFrom, subGame } = savedLog(game[role], asAnotherTeams, { alone: true });
    return `${termsFrom} ${subGame.terms.max_steps}`;
  };
  assert.deepEqual([
    source(35),
    source(35, {}, "police"),
    source(35, { stopAfter: 20 }),
    source(50, { stopAfter: 70 }),
    source(50, { stopAfter: 72 }),
    source(50, { stopAfter: 72 }, "police"),
    source(20, {}, "police"),
    source(1),
  ], [
    "defaults 35",
    "defaults 35",
    "defaults 35",
    "defaults 35",
    "game_uid 50",
    "game_uid 50",
    "game_uid 20",
    "defaults 35",
  ]);
});

Deno.test("a file holds at most 100 sub-games and 64 levels, and each sub-game is named", () => {
  using logs = scratch();
  const path = `${logs.path}/log_series.json`;
  const holding = (length) => {
    const records = Array.from({ length }, (_, at) => {
      const { commit, ...payload } = seal({ step: 1, role: "thief", move: "N" }, "nonce");
      return { sub_game_number: at + 1, payload, commit };
    });
    Deno.writeTextFileSync(path, JSON.stringify({ records }));
    return findings(path);
  };
  assert.equal(holding(100)[99].notes[0], "Sub-game 100 of this file.");
  assert.match(holding(101)[0].reason, /more than 100 sub-games/);
  Deno.writeTextFileSync(path, "[".repeat(65) + "]".repeat(65));
  assert.throws(() => readLogs(path), /nests deeper than 64 levels, which is the limit/);
  Deno.writeTextFileSync(path, '{"summary": {"steps": 1}, "records": [{"cut short');
  assert.deepEqual(readHead(path), { summary: { steps: 1 }, records: [] });
});

Deno.test("one log with nothing beside it is no series, and with any other file it is one", () => {
  const seriesNotes = (games, ...kept) => {
    using logs = scratch();
    const [alpha] = writeGames(logs.path, { ...SHORT, games });
    for (const { name } of [...Deno.readDirSync(alpha)]) {
      if (!name.startsWith("log") && !kept.includes(name)) Deno.removeSync(`${alpha}/${name}`);
    }
    const named = Array.from(
      { length: games },
      (_, at) => `${alpha}/${LOG.replace("1.", `${at + 1}.`)}`,
    );
    assert.equal(findings(...named).length, games);
    return findings(alpha)[games]?.notes[0].replace("Missing from this series: ", "");
  };
  assert.deepEqual(
    [[1], [1, CONFIG], [1, RESULT], [1, DECLARATION], [6], [7]].map((kept) => seriesNotes(...kept)),
    [
      undefined,
      "the result; the declaration.",
      "the config of sub-game 1; the declaration.",
      "the config of sub-game 1; the result.",
      "the config of sub-game 1, 2, 3, 4, 5, 6; the result; the declaration.",
      "7 configs; the result; the declaration.",
    ],
  );
});

Deno.test("in Gridlock's series every hash binds, and an unreadable config or declaration is named", () => {
  const failed = (spoil) => {
    using logs = scratch();
    const [alpha] = writeGames(logs.path, { ...SHORT, games: 1 });
    spoil(alpha);
    return failures(findings(alpha)).map(({ path, verdict }) => `${verdict} ${basename(path)}`);
  };
  assert.deepEqual(failed((alpha) => edit(`${alpha}/${CONFIG}`, (config) => config.more = 1)), [
    `tampered ${RESULT}`,
  ]);
  assert.deepEqual(failed((alpha) => edit(`${alpha}/${DECLARATION}`, (file) => file.groups = {})), [
    `tampered ${RESULT}`,
  ]);
  for (const name of [CONFIG, DECLARATION]) {
    assert.deepEqual(failed((alpha) => Deno.writeTextFileSync(`${alpha}/${name}`, "{")), [
      `unreadable ${name}`,
    ]);
  }
});

Deno.test("a result may leave out its tokens, reward its winner, or be of a team against itself", () => {
  using logs = scratch();
  const [alpha, beta] = writeGames(logs.path, { ...SHORT, games: 1 });
  edit(`${alpha}/${RESULT}`, ({ final_result: final }) => {
    delete final.tokens_total_series;
    final.diversity_reward_applied.alpha = true;
  });
  const together = findings(alpha, beta);
  assert.deepEqual([
    failures(together),
    together.flatMap(({ notes }) => notes).filter((note) => /joined/.test(note)),
  ], [[], []]);
  edit(`${alpha}/${RESULT}`, (result) => {
    Object.assign(result, { groups: ["alpha", "alpha"], mutual_agreement: {} });
    result.sub_games[0].roles = { alpha: "thief" };
  });
  assert.deepEqual(failures(findings(alpha)), []);
});

Deno.test("a row without a number is named by its place", () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, { ...SHORT, games: 1 }), path = `${logs.path}/${RESULT}`;
  Deno.copyFileSync(`${alpha}/${RESULT}`, path);
  edit(path, ({ sub_games: [row] }) => delete row.sub_game_number);
  assert.match(findings(path)[0].reason, /^Sub-game 1 has the sub_game_number null/);
});

Deno.test("two full logs that disagree on a turn, a reveal or a claim are judged together", () => {
  const together = (change) => {
    const { police, thief } = scene();
    change(thief);
    return auditLog(savedLog(police), savedLog(thief));
  };
  assertVerdict(together(() => {}), "verified");
  assertVerdict(
    together(({ received }) => received[1].commit = "0".repeat(64)),
    "tampered",
    "police",
    2,
  );
  assertVerdict(
    together(({ records }) => records[2] = resealed(records[2], { hint: "?" })),
    "tampered",
    "thief",
    2,
  );
  assertVerdict(together((thief) => thief.result = "capture"), "illegal", "thief", 8);
  assertVerdict(together(({ records }) => records.pop()), "incomplete", "thief", 8);
});

Deno.test("a summary is held to how play ended, and another team's forfeit to nothing", () => {
  const stopped = scene({ stopAfter: 4 }).police;
  const relabelled = savedLog(stopped, ({ summary }) => summary.result = "technical_loss");
  assert.match(auditLog(relabelled).verdict.reason, /but play ended in timeout/);
  const forfeit = savedLog(scene().police, (log) => {
    const { opponent_records } = log;
    asAnotherTeams(log);
    Object.assign(log, { opponent_records }).summary.result = "tamper_forfeit";
  });
  assertVerdict(auditLog(forfeit), "verified");
  const thief = script([0, 3]), won = scene({ thief }).thief;
  const disowned = savedLog(won, (log) => {
    asAnotherTeams(log);
    log.summary.result = "timeout";
  });
  assert.match(auditLog(disowned).verdict.reason, /records timeout, but the moves end in survival/);
});

Deno.test("a folder with neither a log nor a result says so, and a hidden one is not searched", () => {
  using logs = scratch();
  const [alpha] = writeGames(`${logs.path}/.hidden`, SHORT);
  keepOneSide(alpha);
  Deno.copyFileSync(`${alpha}/${CONFIG}`, `${logs.path}/${CONFIG}`);
  assert.match(findings(logs.path)[0].reason, /no log_\*\.json files/);
  assert.match(findings(alpha, `${alpha}/log_absent_g01.json`).at(-1).reason, /no such file/);
});

/** The series' own finding, after `spoil` has edited one team's files. */
function seriesAfter(spoil, options = SHORT) {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, options);
  spoil((name, change) => edit(`${alpha}/${name}`, change), alpha);
  return findings(alpha).at(-1);
}

Deno.test("a result is held to its logs in any order of rows, and to each log once", () => {
  const plain = seriesAfter((change) => change(RESULT, (result) => result.sub_games.reverse()));
  assert.deepEqual([plain.verdict, plain.notes], ["verified", []]);
  const twice = seriesAfter((_, alpha) =>
    Deno.copyFileSync(`${alpha}/${LOG}`, `${alpha}/${LOG.replace("g01", "g03")}`)
  );
  assert.match(twice.reason, /Sub-game 1 has two logs/);
  const unhashed = seriesAfter((change) =>
    change(RESULT, (result) => delete result.mutual_agreement)
  );
  assert.deepEqual(unhashed.notes, ["The result has no settlement hash."]);
});

Deno.test("a row is not verified where its log is silent or the opponent was absent", () => {
  const silent = seriesAfter((change) => {
    change(LOG, (log) => delete log.mutual_agreement);
    change(RESULT, ({ sub_games: [row] }) => delete row.audit.records_sha256);
  });
  const absent = seriesAfter((change) =>
    change(RESULT, ({ sub_games: [row] }) => row.audit.opponent_present = false)
  );
  for (const { reason } of [silent, absent]) assert.match(reason, /reported as verified/);
});

Deno.test("a row's own time shows another run only for a team that copies it from the log", () => {
  const retimed = (audit) =>
    seriesAfter((change) =>
      change(
        RESULT,
        ({ sub_games: [row] }) => Object.assign(row, { started_at: "2020-01-01T00:00:00Z", audit }),
      )
    ).verdict;
  assert.deepEqual([{}, { opponent_present: true }].map(retimed), ["verified", "illegal"]);
});

Deno.test("tokens are summed over the rows, where every row has them", () => {
  const spent = (first, total) =>
    seriesAfter((change) =>
      change(RESULT, ({ sub_games: rows, final_result: final }) => {
        [rows[0].tokens.alpha, rows[1].tokens.alpha, final.tokens_total_series.alpha] = [
          first,
          4,
          total,
        ];
      })
    ).verdict;
  assert.deepEqual([spent(3, 7), spent(3, 8), spent(null, 8)], ["verified", "illegal", "verified"]);
});

Deno.test("a series' notes stop at 30", () => {
  const { notes } = seriesAfter(
    (change) =>
      change(
        RESULT,
        ({ sub_games }) => sub_games.forEach((row) => row.score = row.winner_group = 0),
      ),
    { ...SHORT, games: 17 },
  );
  assert.deepEqual([notes.length, notes.at(-1)], [31, "And 5 more."]);
});

Deno.test("a turn that cannot be read is a gap in the log, and a turn's scent must be numbers", () => {
  for (
    const damage of [
      () => 7,
      (turn) => ({ ...turn, step: "x" }),
      (turn) => ({ ...turn, commit: 7 }),
    ]
  ) {
    const log = savedLog(
      scene().police,
      ({ opponent_turns: turns }) => turns[7] = damage(turns[7]),
    );
    assert.equal(log.subGame.sides.thief.turns.length, 7);
  }
  const { subGame } = savedLog(scene().police, ({ opponent_turns: [turn] }) => {
    turn.scent = turn.scent.replace(/^[^,]+/, '"0"');
  });
  assert.deepEqual(stepsOf(subGame).thief.slice(0, 2).map(({ scent }) => scent?.length), [
    undefined,
    49,
  ]);
});

Deno.test("a log keeps the belief lock, and a digest of its records may be of their spaced text", () => {
  const locked = (lock) =>
    savedLog(scene().police, (log) => log.gridlock.belief_lock = lock).beliefLock;
  assert.deepEqual([true, false].map(locked), [true, false]);
  const log = savedLog(
    scene().police,
    (log) => log.mutual_agreement.sha256 = sha256(spaced(log.records)),
  );
  assertVerdict(auditLog(log), "verified");
});

Deno.test("a summary's counts bind where the log says that it checked itself", () => {
  const counting = (audit, steps = 8) =>
    auditLog(savedLog(scene({ stopAfter: 6 }).thief, (log) => {
      asAnotherTeams(log);
      Object.assign(log.summary, { audit, steps });
    }));
  assertVerdict(counting({}), "verified");
  assertVerdict(counting({ self_check: { total_steps: 4 } }, 3), "verified");
  assertVerdict(
    counting({ self_check: { total_steps: 4 } }),
    "incomplete",
    "thief",
    4,
    /did not reveal step 4/,
  );
  assertVerdict(counting({ opponent: { total_steps: 4 } }), "verified");
  const dropped = savedLog(scene({ stopAfter: 6 }).thief, (log) => {
    log.opponent_records = [];
    delete log.gridlock.opponent_commits_sha256;
    log.summary.audit.opponent = { total_steps: 4 };
  });
  assertVerdict(auditLog(dropped), "incomplete", "police", 1, /revealed no records/);
});

Deno.test("a summary proves a shorter game only by the opponent's exact number of records", () => {
  const source = (role, total_steps) =>
    savedLog(scene()[role], (log) => {
      asAnotherTeams(log);
      log.summary.audit = { opponent_result_claim: "survival", opponent: { total_steps } };
    }, { alone: true }).termsFrom;
  assert.deepEqual([source("police", 9), source("police", 8), source("thief", 9)], [
    "summary",
    "defaults",
    "defaults",
  ]);
});

Deno.test("terms are refused just past each limit", () => {
  const under = (terms) => () =>
    savedLog(scene().police, (log) => Object.assign(log.gridlock.terms, terms));
  const origin = { cop_start: [0, 0], thief_start: [0, 0] };
  for (const terms of [{ ...origin, board_size: 1 }, { max_steps: 1 }, { max_steps: 1000 }]) {
    under(terms)();
  }
  assert.throws(under({ board_size: 0 }), /a board of 0/);
  assert.throws(under({ max_steps: 0 }), /0 steps/);
  assert.throws(under({ max_steps: 1001 }), /1001 steps/);
  assert.throws(under({ cop_start: [7, 0] }), /a start cell off the board/);
});

Deno.test("folders are paired by their teams, and then by the nearest clock within two minutes", () => {
  /** The partner of each folder, given as its team, the opponent that it names and when it ended. */
  const partners = (...folders) => {
    using logs = scratch();
    folders.forEach(([group_id, opponent_group_id, seconds], at) => {
      const summary = { group_id, opponent_group_id, ended_at: new Date(1e12 + 1000 * seconds) };
      Deno.mkdirSync(`${logs.path}/${at}`);
      Deno.writeTextFileSync(`${logs.path}/${at}/${LOG}`, JSON.stringify({ summary, records: [] }));
    });
    return findRuns([logs.path]).runs.map((run) =>
      run.map(({ folder }) => basename(folder)).join("+")
    ).join(" ");
  };
  const [a, b] = [(time) => ["a", "b", time], (time) => ["b", "a", time]];
  assert.equal(partners(a(0), b(9000)), "0+1");
  assert.equal(partners(a(0), b(9000), ["c", null, 0]), "0+1 2");
  assert.equal(partners(a(0), b(120), a(9000)), "0+1 2");
  assert.equal(partners(a(0), b(121), a(9000)), "0 1 2");
  assert.equal(partners(a(0), b(50), a(60)), "0 1+2");
  assert.equal(partners(a(0), b(10), a(60)), "0+1 2");
  assert.equal(partners(a(0), b(10), a(60), b(160)), "0+1 2+3");
  assert.equal(partners(a(0), ["b", "c", 0]), "0+1");
  assert.equal(partners(a(0), ["c", "a", 0]), "0+1");
  assert.equal(partners(a(0), ["c", "d", 0]), "0 1");
  assert.equal(partners(["a", "a", 0], ["a", "a", 0]), "0 1");
});

Deno.test("two logs are of one run by a nonce, by a commit seen in play, or else by their clocks", () => {
  const { police, thief } = scene(), rerun = scene({ seed: 2 }).thief;
  const oneSided = (evidence, seconds) =>
    savedLog(evidence, (log) => {
      asAnotherTeams(log);
      log.summary.ended_at = seconds === null ? null : new Date(1e12 + 1000 * seconds);
    });
  const renonced = { ...rerun, greetingNonces: police.greetingNonces };
  assert.deepEqual([
    sameRun(savedLog(police), savedLog(renonced)),
    sameRun(savedLog(police), savedLog(rerun)),
    sameRun(oneSided(thief, 9000), savedLog(police)),
    ...[120, 121, null].map((seconds) => sameRun(oneSided(police, 0), oneSided(rerun, seconds))),
  ], [true, false, true, true, false, true]);
});

Deno.test("the other team's side is shown only where a log lacks its own copy", () => {
  using logs = scratch();
  const [alpha, beta] = writeGames(logs.path, { ...SHORT, games: 1 });
  edit(`${beta}/${LOG}`, ({ records }) => records.pop());
  const shown = () =>
    judgeFiles([alpha, beta]).series[0].subGames[0].subGame.sides.thief.records.length;
  assert.equal(shown(), 4);
  keepOneSide(alpha);
  assert.equal(shown(), 3);
});

unixTest("a linked folder is searched, and a linked log is read", () => {
  using logs = scratch();
  const [alpha] = writeGames(`${logs.path}/real`, SHORT);
  Deno.mkdirSync(`${logs.path}/links`);
  Deno.symlinkSync(alpha, `${logs.path}/links/alpha`);
  assert.equal(findings(`${logs.path}/links`).length, 3);
  Deno.renameSync(`${alpha}/${LOG}`, `${logs.path}/kept.json`);
  Deno.symlinkSync(`${logs.path}/kept.json`, `${alpha}/${LOG}`);
  assert.deepEqual(findings(alpha).map(({ verdict }) => verdict), Array(3).fill("verified"));
});

Deno.test("our own summary must record a result of the league's, and a result is not a log", () => {
  const log = savedLog(scene({ stopAfter: 4 }).police, ({ summary }) => {
    summary.result = "draw";
    delete summary.audit;
  });
  assert.match(auditLog(log).verdict.reason, /no result that the league knows/);
  using logs = scratch();
  Deno.writeTextFileSync(`${logs.path}/${LOG}`, JSON.stringify({ sub_games: [{ commit: "" }] }));
  assert.throws(() => readLogs(`${logs.path}/${LOG}`), /This is not a log/);
});

Deno.test("a series with logs of its own takes none of another's, whatever they are called", () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, { ...SHORT, games: 1 });
  const { game_uid } = JSON.parse(Deno.readTextFileSync(`${alpha}/${RESULT}`));
  Deno.copyFileSync(`${alpha}/${LOG}`, `${alpha}/log_${game_uid}.json`);
  assert.deepEqual(findRuns([alpha]).runs.map(([{ logs }]) => logs.length), [1, 1]);
});

Deno.test("a claim that a log only quotes is not held against moves that it does not keep", () => {
  const log = savedLog(scene().thief, (log) => {
    asAnotherTeams(log);
    log.summary.audit = { opponent_result_claim: "capture" };
  });
  assertVerdict(auditLog(log), "verified");
});

Deno.test("a series' fault names the team's role in that sub-game, and an honest one has no notes", () => {
  const honest = seriesAfter(() => {});
  assert.deepEqual([honest.notes, honest.checked.at(-1)], [[], "declaration hash"]);
  const by = (row) =>
    seriesAfter((change) => change(RESULT, ({ sub_games }) => sub_games[row].tie = true)).by;
  assert.deepEqual([by(0), by(1)], ["police", "thief"]);
  const marked = seriesAfter((change) =>
    change(RESULT, ({ sub_games: [row] }) => row.audit.tampered = true)
  );
  const abandoned = seriesAfter(() => {}, { ...SHORT, stopAfter: 0 });
  assert.deepEqual([marked.notes, abandoned.notes], [[], []]);
});

Deno.test("only the ties may count a timeout, and a team may be called `none`", () => {
  const miscounted = seriesAfter((change) =>
    change(RESULT, (result) => {
      delete result.mutual_agreement;
      Object.assign(result.final_result, { ties: 1, total_score: { alpha: 9, beta: 0 } });
    }), { ...SHORT, stopAfter: 0 });
  assert.match(miscounted.reason, /total_score/);
  using logs = scratch();
  assert.deepEqual(
    failures(findings(...writeGames(logs.path, { ...SHORT, ids: ["none", "beta"] }))),
    [],
  );
});

Deno.test("a report is compared with a rival's of its run, whichever of them has logs or is named", () => {
  using logs = scratch();
  const [alpha, beta] = writeGames(`${logs.path}/1`, SHORT);
  const [, later] = writeGames(`${logs.path}/2`, { ...SHORT, start: Date.UTC(2026, 0, 2) });
  const mailed = (team, name) => {
    Deno.mkdirSync(`${logs.path}/${name}/in`, { recursive: true });
    Deno.copyFileSync(`${team}/${RESULT}`, `${logs.path}/${name}/in/${RESULT}`);
    return `${logs.path}/${name}`;
  };
  const compared = (...paths) =>
    findings(...paths).some(({ checked }) => checked.includes("both reports"));
  const [same, rerun] = [mailed(beta, "same"), mailed(later, "rerun")];
  assert.deepEqual(
    [
      compared(same, alpha),
      compared(alpha, same),
      compared(alpha, `${rerun}/in`),
      compared(alpha, rerun),
      compared(rerun, alpha),
    ],
    [true, true, true, false, false],
  );
  Deno.removeSync(`${alpha}/${RESULT}`);
  assert.deepEqual([compared(alpha, beta), failures(findings(alpha, beta))], [false, []]);
});

Deno.test("a report that differs is found, whoever and whenever its logs name, and beside an archive", () => {
  using logs = scratch();
  const [alpha] = writeGames(`${logs.path}/1`, { ...SHORT, games: 1 });
  const [, beta] = writeGames(`${logs.path}/2`, { ...SHORT, games: 1, police: stand });
  const differs = (theirs) =>
    failures(findings(alpha, theirs)).some(({ reason }) => /two reports differ/.test(reason));
  edit(`${beta}/${LOG}`, ({ summary }) => summary.opponent_group_id = "gamma");
  assert.ok(differs(beta));

  const [earlier] = writeGames(`${logs.path}/3`, { ...SHORT, start: Date.UTC(2020, 0, 1) });
  Deno.renameSync(earlier, `${alpha}/archive`);
  edit(`${beta}/${LOG}`, ({ summary }) => summary.ended_at = "2030-01-01T00:00:00Z");
  assert.ok(differs(beta));
  Deno.renameSync(`${beta}/${RESULT}`, `${logs.path}/mailed.json`);
  assert.ok(differs(`${logs.path}/mailed.json`));
});

Deno.test("the halves that one team's police and thief wrote are not two teams' reports", () => {
  using logs = scratch();
  const [alpha] = writeGames(`${logs.path}/whole`, SHORT);
  const halves = ["police", "thief"].map((role, at) => {
    const folder = `${logs.path}/halves/${role}`;
    Deno.mkdirSync(folder, { recursive: true });
    Deno.copyFileSync(`${alpha}/${RESULT}`, `${folder}/${RESULT}`);
    edit(`${folder}/${RESULT}`, (result) => {
      delete result.gridlock;
      result.sub_games = [result.sub_games[at]];
    });
    return folder;
  });
  const runs = (...paths) => findRuns(paths).runs.length;
  assert.deepEqual([runs(`${logs.path}/halves`), runs(...halves)], [2, 1]);

  // Logs tell whose they are in any layout, even where the two folders are named.
  const roles = { alpha: "police", beta: "thief" };
  const log = JSON.stringify({ roles, records: { alpha: [] }, live_commits: { beta: {} } });
  for (const folder of halves) Deno.writeTextFileSync(`${folder}/${LOG}`, log);
  assert.equal(runs(...halves), 2);
});

Deno.test("a file of any name is judged beside its folder, and a digest that fails was checked", () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, SHORT), copy = `${alpha}/game.json`;
  Deno.copyFileSync(`${alpha}/${LOG}`, copy);
  edit(copy, (log) => log.mutual_agreement.sha256 = "0");
  const [{ path, checked, notes }] = failures(findings(alpha, copy));
  assert.deepEqual([path, checked.at(-1), /not checked/.test(notes.join())], [
    copy,
    "digest",
    false,
  ]);
  Deno.writeTextFileSync(copy, '{"records": [');
  assert.throws(() => readLogs(copy), /cut short/);
});

Deno.test("Gridlock's logs alone make a series' hashes bind, and a file that is no JSON is no result", () => {
  const stripped = seriesAfter((change) => {
    change(DECLARATION, (declaration) => delete declaration.gridlock);
    change(
      RESULT,
      (result) => Object.assign(result, { gridlock: null, mutual_agreement: { sha256: "0" } }),
    );
  });
  assert.equal(stripped.verdict, "tampered");
  using logs = scratch();
  Deno.writeTextFileSync(`${logs.path}/notes.txt`, "No JSON.");
  assert.match(findings(`${logs.path}/notes.txt`)[0].reason, /not JSON/);
});

Deno.test("another team's result that holds is checked, and may name either team a timeout's winner", () => {
  for (const winner of ["alpha", "beta"]) {
    using logs = scratch();
    const [alpha] = writeGames(logs.path, { ...SHORT, stopAfter: 0 }),
      path = `${logs.path}/${RESULT}`;
    Deno.copyFileSync(`${alpha}/${RESULT}`, path);
    edit(path, (result) => delete result.gridlock);
    assert.equal(findings(path)[0].checked.at(-1), "settlement hash");
    edit(path, ({ sub_games: [row], final_result }) => {
      row.winner_group = winner;
      final_result.sub_games_won[winner]++;
    });
    assert.deepEqual(failures(findings(path)), []);
  }
});

Deno.test("greetings that never came join no two logs, and a log of one sub-game is not numbered", () => {
  const greetingNonces = { police: null, thief: null };
  const [police, thief] = [scene().police, scene({ seed: 2 }).thief]
    .map((evidence) => savedLog({ ...evidence, greetingNonces }));
  assert.deepEqual([sameRun(police, thief), police.sharesFile], [false, false]);
});

Deno.test("a lone log's step limit is recovered up to the largest that a game may have", () => {
  const game = playGame({
    terms: { ...LEAGUE_TERMS, max_steps: 1000 },
    police: stand,
    stopAfter: 1,
  });
  const lasting = (log) => {
    asAnotherTeams(log);
    Object.assign(log.summary, { result: "survival", steps: 1000 });
  };
  assert.equal(savedLog(game.thief, lasting, { alone: true }).termsFrom, "game_uid");
});

Deno.test("a declaration with no other file is still a series", () => {
  using folder = scratch();
  Deno.writeTextFileSync(`${folder.path}/${DECLARATION}`, "{}");
  assert.equal(
    findRuns([`${folder.path}/${DECLARATION}`]).runs[0][0].declaration,
    `${folder.path}/${DECLARATION}`,
  );
});

Deno.test("only a result that was named, and has no logs, is paired by the game id inside it", () => {
  using folder = scratch();
  const save = (path) => {
    Deno.mkdirSync(`${folder.path}/${path.split("/")[0]}`, { recursive: true });
    Deno.writeTextFileSync(`${folder.path}/${path}`, '{"game_id": "a", "sub_games": []}');
    return `${folder.path}/${path}`;
  };
  const ours = save("ours/result_a.json"), theirs = save("theirs/result_b.json");
  const sizes = (...paths) => findRuns(paths).runs.map((run) => run.length);
  assert.deepEqual([sizes(ours, theirs), sizes(folder.path)], [[2], [1, 1]]);
  save("theirs/log_b_g01.json");
  assert.deepEqual(sizes(ours, theirs), [1, 1]);
});

Deno.test("a series shows thirty notes in full, and counts any more", () => {
  const notesWith = (logs) => {
    using folder = scratch();
    const save = (name, document) =>
      Deno.writeTextFileSync(`${folder.path}/${name}`, JSON.stringify(document));
    save("result_a.json", {
      sub_games: [{ sub_game: 99, outcome: "survival", cop_score: 5, thief_score: 10 }],
    });
    for (let number = 1; number <= logs; number++) {
      save(`log_a_g${number + 10}.json`, { summary: { role: "thief" }, records: [] });
    }
    return judgeFiles([folder.path]).series[0].verdict.notes;
  };
  const room = 31 - notesWith(1).length;
  assert.deepEqual([notesWith(room).length, notesWith(room + 1).at(-1)], [30, "And 1 more."]);
});

Deno.test("a result whose rows name no role is not held to a total for the other team", () => {
  using folder = scratch();
  const sub_games = [{ sub_game: 1, outcome: "survival", cop_score: 5, thief_score: 10 }];
  for (const theirs of [5, 10]) {
    Deno.writeTextFileSync(
      `${folder.path}/${RESULT}`,
      JSON.stringify({ sub_games, totals: { theirs } }),
    );
    assert.deepEqual(failures(findings(folder.path)), []);
  }
});

Deno.test("configs that each give their own hash must still be one, and hold their logs' terms", () => {
  const rewritten = (names, alter) =>
    seriesAfter((change) => {
      for (const name of names) {
        change(name, (config) => {
          alter(config);
          config.config_sha256 = hashOf(agreedPart(config));
        });
      }
    });
  const second = CONFIG.replace("g01", "g02");
  assert.partialDeepStrictEqual(rewritten([second], (config) => config.more = 1), {
    verdict: "illegal",
    by: "thief",
    reason: `${second} differs from ${CONFIG}.`,
  });
  assert.equal(rewritten([CONFIG, second], (config) => config.more = 1).verdict, "verified");
  assert.match(
    rewritten([CONFIG, second], (config) => config.movement_and_barriers.max_barriers++).reason,
    /holds other terms than its log/,
  );
});

Deno.test("two teams that kept different terms of one series are both told so", () => {
  using logs = scratch();
  const [alpha] = writeGames(`${logs.path}/1`, SHORT);
  const [, beta] = writeGames(`${logs.path}/2`, { ...SHORT, terms: { ...CLOSE, barriers_max: 3 } });
  const reasons = failures(findings(`${alpha}/${RESULT}`, `${beta}/${RESULT}`))
    .filter(({ path }) => basename(path) === RESULT).map(({ reason }) => reason);
  assert.deepEqual(
    reasons.map((reason) => /reports differ: game_uid/.test(reason)),
    [true, true],
  );
});

Deno.test("what another team's summary says of the audit is held against it only where it binds", () => {
  const saying = (audit) =>
    auditLog(savedLog(scene().thief, (log) => {
      asAnotherTeams(log);
      delete log.mutual_agreement;
      log.summary.audit = audit;
    }));
  const plain = saying({ results_agree: true });
  assertVerdict(plain, "verified");
  assert.doesNotMatch(plain.notes.join(), /digest|failed its audit/);
  const accusing = saying({ opponent: { passed: false } });
  assertVerdict(accusing, "verified");
  assert.match(accusing.notes.join(), /police failed its audit, but keeps no evidence/);
  const unknown = (audit) => {
    const log = savedLog(scene({ stopAfter: 4 }).thief, (log) => {
      asAnotherTeams(log);
      Object.assign(log.summary, { audit, result: "draw" });
    });
    return auditLog(log).verdict.kind;
  };
  assert.deepEqual([{}, { self_check: {} }].map(unknown), ["verified", "illegal"]);
});

Deno.test("a record that the summary counts and the log lacks is named only if it is step 0", () => {
  const lacking = (drop, total_steps) =>
    auditLog(savedLog(scene().thief, (log) => {
      asAnotherTeams(log);
      delete log.mutual_agreement;
      log.records.splice(0, drop);
      log.summary.audit = { self_check: { total_steps } };
    }));
  assertVerdict(lacking(1, 9), "incomplete", "thief", 0, /8 records where the summary counts 9/);
  assertVerdict(lacking(0, 10), "incomplete", "thief", null, /9 records where/);
});

Deno.test("a summary gives the step limit only of a survival that a game can have", () => {
  const source = (result, steps) =>
    savedLog(scene().thief, (log) => {
      asAnotherTeams(log);
      const audit = { opponent_result_claim: "survival", opponent: { total_steps: steps } };
      Object.assign(log.summary, { audit, result, steps });
    }, { alone: true }).termsFrom;
  assert.deepEqual(
    [source("survival", 40), source("timeout", 40), source("survival", 1001)],
    ["summary", "defaults", "defaults"],
  );
});

Deno.test("one greeting nonce in common joins two logs, as a restarted peer draws another", () => {
  const { police, thief } = scene({ stopAfter: 0 });
  thief.greetingNonces.thief = "drawn again";
  const late = savedLog(thief, ({ summary }) => summary.ended_at = "2030-01-01T00:00:00Z");
  assert.ok(sameRun(savedLog(police), late));
});

Deno.test("a row with no role for a team, fewer ties than none, and no totals are each a fault", () => {
  const reason = (spoil) =>
    seriesAfter((change, alpha) => {
      change(RESULT, (result) => void spoil(result));
      for (const number of [1, 2]) Deno.removeSync(`${alpha}/${LOG.replace("1.", `${number}.`)}`);
    }).reason;
  assert.match(reason(({ sub_games: [row] }) => row.roles = {}), /1 cannot be scored/);
  assert.match(reason(({ final_result }) => final_result.ties = -1), /ties is -1/);
  assert.match(reason((result) => delete result.final_result), /total_score/);
});

Deno.test("a folder of empty folders has no logs, and another team's several uids are a note", () => {
  using logs = scratch();
  Deno.mkdirSync(`${logs.path}/empty`);
  assert.match(findings(logs.path)[0].reason, /no log_\*\.json files/);
  const configs = ["1", "2"].map((game_uid) => {
    const path = `${logs.path}/config_a_g0${game_uid}.json`;
    Deno.writeTextFileSync(path, JSON.stringify({ game_uid }));
    return path;
  });
  const [{ path, verdict, notes }] = findings(configs[1]);
  assert.deepEqual(
    [path, verdict, notes.at(-1)],
    [configs[0], "verified", "Its files have 2 different game_uids."],
  );
});

Deno.test("a report that stops a sub-game short differs, and its hash is not named as well", () => {
  using logs = scratch();
  const [alpha] = writeGames(`${logs.path}/1`, SHORT);
  const [, beta] = writeGames(`${logs.path}/2`, { ...SHORT, games: 1 });
  const [{ reason, notes }] = failures(findings(alpha, beta));
  assert.match(reason, /the number of sub-games is 2 here and 1 in/);
  assert.doesNotMatch(notes.join(), /sha256/);
});

Deno.test("a result's count of its sub-games is held to its rows", () => {
  const { reason } = seriesAfter((change) => change(RESULT, (result) => result.num_sub_games = 6));
  assert.equal(reason, "The result counts 6 sub-games and lists 2.");
});

Deno.test("a config may be hashed under an earlier version, or hold no terms", () => {
  const rewritten = (alter) =>
    seriesAfter((change) => change(CONFIG, alter), { ...SHORT, games: 1 }).verdict;
  assert.equal(rewritten((config) => config.schema_version = "1.1"), "verified");
  const emptied = rewritten((config) => {
    delete config.board_and_agents;
    delete config.movement_and_barriers;
    config.config_sha256 = hashOf(agreedPart(config));
  });
  assert.equal(emptied, "verified");
});

Deno.test("only Gridlock's result is accused of confirming a sub-game that it did not verify", () => {
  const verdict = (strip) =>
    seriesAfter((change) =>
      change(RESULT, (result) => {
        result.sub_games[0].audit.log_verified = false;
        if (strip) delete result.gridlock;
      })
    ).verdict;
  assert.deepEqual([false, true].map(verdict), ["illegal", "verified"]);
});

Deno.test("among three reports with no logs, none is guessed to be another's rival", () => {
  using logs = scratch();
  for (const name of ["a", "b", "c"]) {
    Deno.mkdirSync(`${logs.path}/${name}`);
    Deno.writeTextFileSync(`${logs.path}/${name}/${RESULT}`, '{"sub_games": []}');
  }
  assert.deepEqual(findRuns([logs.path]).runs.map((run) => run.length), [1, 1, 1]);
});

Deno.test("every log of a team is judged, though the other team kept fewer", () => {
  using logs = scratch();
  const [alpha, beta] = writeGames(logs.path, SHORT);
  Deno.removeSync(`${beta}/${LOG.replace("g01", "g02")}`);
  assert.deepEqual(judgeFiles([alpha, beta]).series.map(({ logs }) => logs.length), [2, 1]);
});

Deno.test("another team's empty copy of a reveal is a gap only in a game that was played out", () => {
  const verdict = (game) =>
    auditLog(savedLog(scene(game).thief, (log) => {
      asAnotherTeams(log);
      log.opponent_records = [];
    })).verdict.kind;
  assert.deepEqual(
    [{}, CAPTURES.claim, { stopAfter: 4 }].map(verdict),
    ["incomplete", "incomplete", "verified"],
  );
});

Deno.test("a series of one sub-game is scored by its own config", () => {
  const { reason } = seriesAfter((change) =>
    change(CONFIG, (config) => {
      config.scoring = { capture_cop: 30 };
      config.config_sha256 = hashOf(agreedPart(config));
    }), { ...SHORT, games: 1 });
  assert.match(reason, /but a capture gives \{"alpha":30,"beta":5\}/);
});
