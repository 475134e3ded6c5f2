import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { LEAGUE_TERMS } from "../../lib/chase/terms.ts";
import { archiveSeries } from "../../lib/league/artifacts/mod.ts";
import { auditLog, judgeFiles } from "../../lib/league/saved/mod.ts";
import { canonical, spaced } from "../../lib/league/protocol/json.ts";
import { sha256 } from "../../lib/league/protocol/seal.ts";
import { CAPTURES, CLOSE, savedLog, scene } from "../audit/scenes.ts";
import { edit, failures, findings, keepOneSide } from "../audit/folders.ts";
import { gridlock, scratch } from "../support/cli.ts";
import { stand, writeGames } from "../support/games.ts";
import { unixTest } from "../support/programs.ts";
import { LEAGUE_DATA, leagueTest } from "../support/shared.ts";

const SHORT = { games: 2, terms: CLOSE, ...CAPTURES.claim };
const [LOG, CONFIG] = ["log", "config"].map((kind) => `${kind}_alpha-vs-beta_g01.json`);
const [RESULT, DECLARATION] = ["result", "declaration"].map((kind) => `${kind}_alpha-vs-beta.json`);

async function json(...paths) {
  const { code, stdout } = await gridlock(["verify", "--json", ...paths]);
  return { code, lines: stdout.trim().split("\n").map((line) => JSON.parse(line)) };
}

leagueTest("every real log is verified, and every real series adds up", async () => {
  const { code, lines } = await json(`${LEAGUE_DATA}/series`);
  assert.deepEqual([code, lines.length, failures(lines)], [0, 26, []]);
});

Deno.test("verify reads ./logs by default, and prints outside text as text", async () => {
  using folder = scratch();
  const [alpha] = writeGames(`${folder.path}/logs`, SHORT);
  edit(`${alpha}/${LOG}`, (log) => log.gridlock.remarks = ["\x1b[2J\x9b1m\u202e"]);
  const run = (...args) => gridlock(["verify", ...args], { cwd: folder.path });
  const [text, lines] = await Promise.all([run(), run("--json")]);
  assert.equal(text.code, 0);
  assert.match(text.stdout, /Files: 4 verified\. Series that add up: 2 of 2\.\n$/);
  assert.doesNotMatch((text.stdout + lines.stdout).replaceAll("\n", ""), /\p{Cc}|\u202e/u);
});

Deno.test("a failure exits with 1, an unreadable file with 2, and the rest is still checked", async () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, SHORT);
  edit(`${alpha}/${LOG}`, (log) => log.opponent_records[2].payload.move = "N");
  const failed = await json(alpha), [{ checked: _, notes: __, ...line }] = failed.lines;
  const reason = "The thief's record of step 2 does not match its commit.";
  assert.deepEqual(line, {
    path: join(alpha, LOG),
    verdict: "tampered",
    by: "thief",
    step: 2,
    reason,
  });
  assert.deepEqual([failed.code, failed.lines.length], [1, 2]);

  Deno.writeTextFileSync(`${alpha}/${LOG}`, "");
  const { code, lines } = await json(`${logs.path}/absent`, alpha);
  assert.deepEqual([code, ...lines.map(({ verdict }) => verdict)], [
    2,
    "unreadable",
    "verified",
    "unreadable",
  ]);
});

Deno.test("a series that does not add up is named, and absent files are only noted", () => {
  const spoilers = [
    [CONFIG, (config) => config.movement_and_barriers.max_barriers++, "tampered", /config_sha256/],
    [
      RESULT,
      (result) => result.sub_games[0].result = "survival",
      "illegal",
      /"capture" in its log/,
    ],
    [
      RESULT,
      (result) => result.sub_games[1].score.alpha = 20,
      "illegal",
      /Sub-game 2 has the score/,
    ],
    [RESULT, (result) => result.sub_games[0].winner_group = "beta", "illegal", /winner_group/],
    [
      RESULT,
      (result) => result.sub_games[0].roles.alpha = "thief",
      "illegal",
      /as police in its log/,
    ],
    [RESULT, (result) => result.sub_games[0].tie = true, "illegal", /called a tie/],
    [RESULT, (result) => result.sub_games.pop(), "illegal", /no row/],
    [RESULT, (result) => result.final_result.total_score.alpha++, "illegal", /total_score/],
    [RESULT, (result) => result.final_result.ties = 1, "illegal", /ties/],
    [RESULT, (result) => result.game_uid = "other", "illegal", /different series/],
    [RESULT, (result) => result.mutual_agreement.sha256 = "0", "tampered", /not the hash/],
    [RESULT, (result) => delete result.sub_games, "unreadable", /not a result/],
    [
      DECLARATION,
      (declaration) => declaration.groups.group_1.members = [],
      "tampered",
      /declaration/,
    ],
    [LOG, (log) => log.gridlock.terms.barriers_max++, "illegal", /other terms/],
  ];
  using logs = scratch();
  const [alpha] = writeGames(logs.path, SHORT);
  for (const [name, spoil, verdict, reason] of spoilers) {
    const path = `${alpha}/${name}`, original = Deno.readFileSync(path);
    edit(path, spoil);
    const failed = failures(findings(alpha));
    assert.deepEqual(
      failed.map((one) => [basename(one.path), one.verdict]),
      [[RESULT, verdict]],
      String(spoil),
    );
    assert.match(failed[0].reason, reason);
    Deno.writeFileSync(path, original);
  }
  for (const name of [LOG, CONFIG, DECLARATION]) Deno.removeSync(`${alpha}/${name}`);
  const all = findings(alpha);
  assert.deepEqual(failures(all), []);
  assert.match(all.at(-1).notes[0], /log of sub-game 1; the config of sub-game 1; the declaration/);
});

Deno.test("what no hash of a result covers is still held to its rows and its logs", () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, { ...SHORT, games: 1 });
  const path = `${alpha}/${RESULT}`;
  const log = `${alpha}/${LOG}`;
  edit(log, (document) => document.mutual_agreement.confirmed = false);
  edit(path, ({ sub_games: [row], mutual_agreement: agreement }) => {
    row.audit.log_verified = agreement.confirmed = false;
  });
  assert.deepEqual(failures(findings(alpha)), []);
  const spoilers = [
    [({ final_result: final }) => final.tokens_total_series.alpha++, /tokens_total_series/],
    [({ final_result: final }) => final.diversity_reward_applied.beta = true, /diversity/],
    [({ sub_games: [row] }) => row.audit.log_verified = true, /reported as verified/],
    [({ mutual_agreement: agreement }) => agreement.confirmed = true, /is confirmed/],
    [(result) => result.groups[1] = "gamma", /gamma/],
    [(result) => {
      delete result.sub_games[0].roles.beta;
      delete result.mutual_agreement;
      result.final_result.total_score.alpha = 99;
    }, /roles/],
  ];
  const honest = Deno.readFileSync(path), reasons = [];
  for (const [spoil] of spoilers) {
    edit(path, spoil);
    reasons.push(failures(findings(alpha))[0]?.reason ?? "passed");
    Deno.writeFileSync(path, honest);
  }
  assert.deepEqual(reasons.filter((reason, at) => !spoilers[at][1].test(reason)), []);
});

Deno.test("another team's hash accuses only where the rest of its series shows the recipe", () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, SHORT);
  keepOneSide(alpha);
  for (const name of [RESULT, DECLARATION]) {
    edit(`${alpha}/${name}`, (file) => delete file.gridlock);
  }
  const spoil = (name, change) => {
    edit(`${alpha}/${name}`, change);
    return failures(findings(alpha)).map(({ path, verdict }) => `${verdict} ${basename(path)}`);
  };
  const second = (name) => name.replace("g01", "g02"),
    rehash = (file) => file.mutual_agreement.sha256 = "0";
  edit(`${alpha}/${RESULT}`, (result) => result.sub_games.forEach((row) => delete row.audit));
  assert.deepEqual(spoil(LOG, rehash), [`tampered ${LOG}`]);
  assert.deepEqual(spoil(second(LOG), rehash), []);
  assert.deepEqual(spoil(RESULT, rehash), []);
  const extend = (config) => config.report_type = "config";
  assert.deepEqual(spoil(CONFIG, extend), [`tampered ${RESULT}`]);
  assert.deepEqual(spoil(second(CONFIG), extend), []);
  assert.deepEqual(spoil(DECLARATION, ({ groups }) => groups.group_1.members = []), [
    `tampered ${RESULT}`,
  ]);
  assert.deepEqual(spoil(DECLARATION, ({ groups }) => groups.group_2.members = []), []);
  const [log, , series] = findings(alpha);
  assert.match(log.notes.join(), /sha256 is not a digest of its records/);
  assert.deepEqual(series.checked, ["rows against logs", "scores", "totals"]);
  assert.equal(series.notes.length, 3);
});

Deno.test("a log slipped in from another run of the same series is found", () => {
  using logs = scratch();
  const [[alpha], [rerun]] = [1, 2].map((seed) =>
    writeGames(`${logs.path}/${seed}`, { ...SHORT, seed })
  );
  Deno.copyFileSync(`${rerun}/${LOG}`, `${alpha}/${LOG}`);
  assert.match(failures(findings(alpha))[0].reason, /from another run/);
});

Deno.test("two one-sided folders pass alone, and together show the denied capture", () => {
  using logs = scratch();
  const dialect = ({ claim_response: _, ...payload }) => payload;
  const teams = writeGames(logs.path, { ...SHORT, games: 1, answer: () => false, dialect });
  for (const team of teams) {
    keepOneSide(team);
    assert.deepEqual(failures(findings(team)), []);
  }
  for (const paths of [teams, teams.map((team) => `${team}/${LOG}`)]) {
    const failed = failures(findings(...paths));
    assert.deepEqual(
      failed.map(({ verdict, by, step }) => [verdict, by, step]),
      Array(2).fill(["illegal", "thief", 3]),
    );
  }
});

Deno.test("a log forged whole is shown up by what the other team saw in play", () => {
  using logs = scratch();
  const [alpha, beta] = writeGames(`${logs.path}/real`, SHORT);
  const [forgery] = writeGames(`${logs.path}/forged`, {
    ...SHORT,
    rewrite: (payload) => (
      payload.role === "police" && payload.step === 2 ? { ...payload, intent: "lie" } : payload
    ),
  });
  keepOneSide(forgery);
  assert.deepEqual(failures(findings(alpha, beta)), []);
  assert.deepEqual(failures(findings(forgery)), []);
  const [{ verdict, by, step }] = failures(findings(forgery, beta));
  assert.deepEqual([verdict, by, step], ["tampered", "police", 2]);
});

Deno.test("a difference between two reports is named, and different runs are not joined", () => {
  using logs = scratch();
  const [alpha] = writeGames(`${logs.path}/1`, SHORT);
  const [, beta] = writeGames(`${logs.path}/2`, { ...SHORT, seed: 2, police: stand });
  const all = findings(alpha, beta), failed = failures(all);
  assert.deepEqual(failed.map(({ path }) => basename(path)), [RESULT, RESULT]);
  assert.match(failed[0].reason, /sub-game 1's result is "capture" here and "survival" in/);
  assert.match(all[0].notes.at(-1), /Not joined/);
});

Deno.test("a series kept in one log named by its uid is one series, and its report is compared", () => {
  using logs = scratch();
  const [alpha, beta] = writeGames(`${logs.path}/1`, SHORT);
  const [rerun] = writeGames(`${logs.path}/2`, { ...SHORT, seed: 2, police: stand });
  const documents = [LOG, LOG.replace("g01", "g02")].map((name) => {
    const document = JSON.parse(Deno.readTextFileSync(`${beta}/${name}`));
    Deno.removeSync(`${beta}/${name}`);
    return document;
  });
  const records = documents.flatMap(({ records }, at) =>
    records.map(({ commit, ...payload }) => ({ sub_game_number: at + 1, payload, commit }))
  );
  Deno.writeTextFileSync(
    `${beta}/log_${documents[0].game_uid}.json`,
    JSON.stringify({ records, terms: CLOSE }),
  );
  edit(`${beta}/${RESULT}`, (result) => result.sub_games.forEach((row) => delete row.audit));

  const alone = findings(beta);
  assert.deepEqual([alone.length, failures(alone), alone[2].notes], [3, [], []]);
  const together = findings(alpha, beta);
  assert.deepEqual(failures(together), []);
  assert.equal(together.filter(({ checked }) => checked.includes("both reports")).length, 2);
  assert.match(failures(findings(rerun, beta))[0].reason, /The two reports differ/);
});

unixTest("archived runs are separate series, each joined with its own other side", () => {
  using logs = scratch();
  for (const seed of [1, 2, 3]) {
    const teams = writeGames(logs.path, {
      games: 2,
      seed,
      start: Date.UTC(2026, 0, 1, 0, 0, 3 * seed),
    });
    keepOneSide(teams[1]);
    if (seed < 3) teams.forEach((team) => archiveSeries(team, "alpha-vs-beta"));
  }
  Deno.symlinkSync(logs.path, `${logs.path}/alpha/loop`);
  const all = findings(logs.path, `${logs.path}/beta`);
  assert.deepEqual([all.length, failures(all)], [18, []]);
  assert.ok(all.every(({ checked }) => checked.some((check) => check.startsWith("both"))));
});

Deno.test("a folder large enough for Workers is answered in order", async () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, { games: 1, terms: { ...LEAGUE_TERMS, max_steps: 2 } });
  const names = Array.from({ length: 900 }, (_, index) => `log_copy${1000 + index}_g01.json`);
  Deno.mkdirSync(`${logs.path}/many`);
  for (const name of names) {
    Deno.linkSync(`${alpha}/${name === names[700] ? RESULT : LOG}`, `${logs.path}/many/${name}`);
  }
  const { code, lines } = await json(`${logs.path}/many`);
  assert.deepEqual(lines.map(({ path }) => basename(path)), names);
  assert.deepEqual([code, failures(lines)], [2, [lines[700]]]);
});

Deno.test("a very large log is judged with the rest", async () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, { games: 1, terms: { ...LEAGUE_TERMS, max_steps: 2 } });
  const path = (index) => `${logs.path}/many/log_copy${1000 + index}_g01.json`;
  Deno.mkdirSync(`${logs.path}/many`);
  for (let index = 1; index < 900; index++) Deno.linkSync(`${alpha}/${LOG}`, path(index));
  const padding = `{"padding": [${"[],".repeat(2_500_000)}[]],`;
  Deno.writeTextFileSync(path(0), Deno.readTextFileSync(path(1)).replace("{", padding));
  const { code, lines } = await json(`${logs.path}/many`);
  assert.deepEqual([code, lines.length, failures(lines)], [0, 900, []]);
});

Deno.test("a batch is judged even if its list of files overflows a Worker, which Deno never reports", async () => {
  // In a process of its own, which the Workers strip of its permissions, and which must end.
  const script = `
    import { judgeInWorkers } from "${import.meta.resolve("../../lib/cli/verify_pool.ts")}";
    const name = (_, at) => ((at > 0 ? "/" : "") + at).padEnd(20_000, "x");
    const set = { prefix: "", stem: "", whole: false, pattern: Array.from({ length: 3000 }, name) };
    for await (const { logs } of judgeInWorkers([[set]], 2, 1000)) console.log(logs.length);`;
  const { code, stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["eval", script],
    env: { NO_COLOR: "1" },
    signal: AbortSignal.timeout(120_000),
  }).output();
  assert.deepEqual([code, new TextDecoder().decode(stdout).trim()], [0, "3000"]);
});

Deno.test("a series' files named one by one, as by a shell's *, are checked as their folder is", async () => {
  using folder = scratch();
  const [alpha] = writeGames(folder.path, SHORT);
  const files = Array.from(Deno.readDirSync(alpha), ({ name }) => join(alpha, name)).sort();
  assert.deepEqual(findings(...files), findings(alpha));
  assert.deepEqual(findings(alpha, ...files), findings(alpha));
  assert.equal((await gridlock(["replay", ...files])).code, 0);
  edit(`${alpha}/${RESULT}`, (result) => result.final_result.total_score.alpha++);
  const failed = failures(findings(...files));
  assert.deepEqual(failed.map(({ path }) => basename(path)), [RESULT]);
});

Deno.test("a result stands for the files of its series beside it, and for no others", () => {
  using folder = scratch();
  const [alpha] = writeGames(folder.path, SHORT), alone = findings(alpha);
  writeGames(folder.path, { ...SHORT, ids: ["alpha", "gamma"] });
  assert.deepEqual(findings(join(alpha, RESULT)), alone);
});

/** What `verify` and `replay` say of the same paths. */
async function bothCommands(folder, ...paths) {
  const page = `${folder}/replay.html`;
  const [verify, replay] = await Promise.all([
    json(...paths),
    gridlock(["replay", "--html", page, ...paths]),
  ]);
  assert.equal(replay.code, verify.code);
  return { ...verify, page: Deno.readTextFileSync(page) };
}

Deno.test("verify and replay agree on an edited total, and on an edited log", async () => {
  using folder = scratch();
  const [alpha, beta] = writeGames(folder.path, SHORT);
  edit(`${alpha}/${RESULT}`, (result) => result.final_result.total_score.alpha++);
  edit(`${beta}/${LOG}`, (log) => log.records[1].payload.intent = "lie");
  for (const [team, reason] of [[alpha, /total_score is/], [beta, /does not match its commit/]]) {
    const { code, lines, page } = await bothCommands(folder.path, team);
    assert.equal(code, 1);
    assert.match(failures(lines)[0].reason, reason);
    assert.match(page, reason);
  }
});

Deno.test("a denied capture that takes two layouts of log to see is illegal in both commands", async () => {
  using folder = scratch();
  const { code, lines, page } = await bothCommands(
    folder.path,
    join(import.meta.dirname, "../audit/cases/denied-capture-two-layouts"),
  );
  assert.deepEqual([code, ...failures(lines).map(({ verdict, by }) => `${verdict} ${by}`)], [
    1,
    "illegal thief",
    "illegal thief",
  ]);
  assert.match(page, /denied its capture/);
});

Deno.test("two results are compared without their logs, whatever they are called", async () => {
  using logs = scratch();
  const [alpha, beta] = writeGames(`${logs.path}/1`, SHORT);
  const [, rerun] = writeGames(`${logs.path}/2`, { ...SHORT, seed: 2, police: stand, start: 0 });
  const [ours, theirs, other] = [[alpha, RESULT], [beta, "theirs.json"], [
    rerun,
    "result_x (1).json",
  ]].map(([team, name]) => {
    Deno.copyFileSync(`${team}/${RESULT}`, `${logs.path}/${name}`);
    return `${logs.path}/${name}`;
  });
  edit(theirs, (result) => result.sub_games[0].roles.alpha = "cop");
  const { code, lines } = await json(ours, theirs);
  assert.deepEqual([code, lines.map(({ checked }) => checked.at(-1))], [0, [
    "both reports",
    "both reports",
  ]]);
  assert.match(failures(findings(ours, other))[0].reason, /The two reports differ/);
  assert.match(failures(findings(alpha, other))[0].reason, /The two reports differ/);
});

Deno.test("reports found in folders are compared only if they can be two teams' of one run", () => {
  using logs = scratch();
  const keep = (team, folder) => {
    Deno.mkdirSync(`${logs.path}/${folder}`, { recursive: true });
    Deno.copyFileSync(`${team}/${RESULT}`, `${logs.path}/${folder}/${RESULT}`);
  };
  const [alpha, beta] = writeGames(`${logs.path}/1`, SHORT);
  const [, later] = writeGames(`${logs.path}/2`, { ...SHORT, start: Date.UTC(2026, 0, 2) });
  const compared = Object.entries({ rival: beta, copy: alpha, rerun: later }).map(
    ([name, other]) => {
      keep(alpha, `${name}/a`);
      keep(other, `${name}/b`);
      return findings(`${logs.path}/${name}`)[0].checked.includes("both reports");
    },
  );
  assert.deepEqual(compared, [true, false, false]);
});

Deno.test("a level series is held to the tie rule that it states, and another team's to any", () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, SHORT), path = `${alpha}/${RESULT}`;
  const totalled = (total, change) => {
    edit(path, (result) => {
      result.final_result.total_score = { alpha: total, beta: total };
      result.mutual_agreement = {};
      change(result);
    });
    return failures(findings(alpha)).length === 0;
  };
  const under = (rule) =>
    [27, 2, 25, 26].filter((total) => totalled(total, ({ league }) => league.tie_rule = rule));
  assert.deepEqual([undefined, "series_replace", "per_subgame"].map(under), [[27], [2], [25]]);
  keepOneSide(alpha);
  for (const name of [RESULT, DECLARATION]) {
    edit(`${alpha}/${name}`, (file) => delete file.gridlock);
  }
  assert.deepEqual(under(undefined), [27, 2, 25]);
});

Deno.test("a settled result is held to its logs, its evidence and the result as played", () => {
  using logs = scratch();
  const [alpha] = writeGames(`${logs.path}/denied`, { ...SHORT, games: 1, answer: () => false });
  const [fair] = writeGames(`${logs.path}/fair`, { ...SHORT, games: 1 });
  const path = `${alpha}/${RESULT}`,
    original = `original_0123abcd_${RESULT}`,
    played = Deno.readTextFileSync(path);
  const { sub_games: [{ audit: _, ...row }], final_result, mutual_agreement } = JSON.parse(
    Deno.readTextFileSync(`${fair}/${RESULT}`),
  );
  Deno.writeTextFileSync(`${alpha}/${original}`, played);
  const settled = (change = {}) => {
    edit(path, (result) => {
      Object.assign(result.sub_games[0], row);
      const sub_games = [{
        sub_game_number: 1,
        recorded: "survival",
        result: "capture",
        basis: "evidence",
        ...change,
      }];
      result.settlement = { original, original_sha256: sha256(played), sub_games };
      Object.assign(result, {
        final_result,
        mutual_agreement: { ...mutual_agreement, confirmed: false },
      });
    });
    return findings(alpha).at(-1);
  };
  assert.deepEqual([settled().verdict, settled().notes], ["verified", [
    'Sub-game 1 was recorded as "survival" and settled as "capture" by the evidence.',
  ]]);
  assert.deepEqual(
    findings(`${alpha}/${original}`).map(({ path, verdict }) => [basename(path), verdict]),
    [[LOG, "illegal"], [original, "verified"]],
  );
  assert.match(
    settled({ recorded: "timeout" }).reason,
    /"timeout" in the result and "survival" in its log/,
  );
  assert.match(settled({ result: "timeout" }).reason, /its row has another result/);
  Deno.writeTextFileSync(`${alpha}/${original}`, `${played} `);
  assert.match(settled().reason, /original_sha256/);
  Deno.removeSync(`${alpha}/${original}`);
  assert.match(settled().notes.at(-1), /as it was played is not beside/);
  edit(`${alpha}/${LOG}`, (log) => log.opponent_records[1].nonce = "0");
  assert.match(settled().reason, /by the evidence, which gives "tamper_forfeit"/);
  assert.equal(settled({ basis: "agreement" }).verdict, "verified");
});

Deno.test("a settlement hash in either early form holds, with a note", () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, SHORT);
  const only = (from, keys) => Object.fromEntries(keys.split(" ").map((key) => [key, from[key]]));
  for (const [spell, more] of [[spaced, " tie"], [canonical, ""]]) {
    edit(`${alpha}/${RESULT}`, ({ game_id, final_result, sub_games, mutual_agreement }) => {
      mutual_agreement.sha256 = sha256(spell({
        game_id,
        aggregate: only(final_result, "total_score sub_games_won ties winner_group series_tie"),
        sub_games: sub_games.map((row) =>
          only(row, `sub_game_number roles result winner_group score${more}`)
        ),
      }));
    });
    const { verdict, notes } = findings(alpha).at(-1);
    assert.deepEqual([verdict, notes.length], ["verified", 1]);
    assert.match(notes[0], /in an early form/);
  }
});

Deno.test("scores written as floats are the same scores", () => {
  using logs = scratch();
  const [alpha, beta] = writeGames(logs.path, SHORT);
  edit(`${beta}/${RESULT}`, (result) => {
    result.sub_games[0].score.alpha = JSON.rawJSON("20.0");
    result.final_result.total_score.beta = JSON.rawJSON("27.0");
  });
  for (const team of [alpha, beta]) {
    const text = Deno.readTextFileSync(`${team}/${RESULT}`);
    Deno.writeTextFileSync(`${team}/${RESULT}`, text.replace('"mutual_agreement"', '"unhashed"'));
  }
  assert.deepEqual(failures(findings(alpha, beta)), []);
});

Deno.test("records withheld in play stay withheld, unless the other team's log shows a breach", () => {
  const joined = (game) => {
    const { police, thief } = scene(game);
    const { verdict, provenResult } = auditLog(
      savedLog({ ...police, reveal: null }),
      savedLog(thief),
    );
    return [verdict.kind, provenResult];
  };
  assert.deepEqual(joined({}), ["incomplete", null]);
  assert.deepEqual(joined({ ...CAPTURES.claim, answer: () => false }), ["illegal", "capture"]);
});

Deno.test("a row that is listed twice, or a lone pair of digests that differ, is named", () => {
  using logs = scratch();
  const [alpha, beta] = writeGames(logs.path, SHORT);
  edit(
    `${beta}/${RESULT}`,
    ({ mutual_agreement: agreement }) => agreement.sha256 = agreement.series_consensus_sha,
  );
  assert.match(
    failures(findings(alpha, beta))[0].reason,
    /reports differ: mutual_agreement.sha256/,
  );
  edit(`${alpha}/${RESULT}`, ({ sub_games: rows }) => rows[1] = rows[0]);
  const { reason, notes } = findings(alpha).at(-1);
  assert.match([reason, ...notes].join(), /lists a sub-game twice/);
});

Deno.test("a Gridlock result's hash binds even with no other file beside it", () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, SHORT), path = `${logs.path}/${RESULT}`;
  Deno.copyFileSync(`${alpha}/${RESULT}`, path);
  edit(path, (result) => result.mutual_agreement.sha256 = "0");
  const [{ verdict, checked }] = findings(path);
  assert.deepEqual([verdict, checked], ["tampered", ["scores", "totals", "settlement hash"]]);
  edit(
    path,
    (result) =>
      Object.assign(result, { sub_games: [{ outcome: "capture" }], final_result: "police" }),
  );
  assert.match(findings(path)[0].reason, /in a shape that Gridlock cannot read/);
});

Deno.test("another team's ways of writing a timeout are notes, up to the number of timeouts", () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, { ...SHORT, stopAfter: 0 }),
    path = `${logs.path}/${RESULT}`;
  const written = (ties, winner) => {
    Deno.copyFileSync(`${alpha}/${RESULT}`, path);
    edit(path, (result) => {
      for (const key of ["gridlock", "mutual_agreement"]) delete result[key];
      Object.assign(result.final_result, { ties, winner_group: "none" });
      result.sub_games[0].winner_group = winner;
      result.sub_games[0].audit.tampered = true;
      if (winner in result.final_result.sub_games_won) result.final_result.sub_games_won[winner]++;
    });
    return findings(path)[0];
  };
  assert.deepEqual(
    [written(2, "beta"), written(0, "none"), written(3, null), written(0, "gamma")].map((
      { verdict },
    ) => verdict),
    ["verified", "verified", "illegal", "illegal"],
  );
  assert.match(
    written(2, "beta").notes.join(),
    /1 timeout as tampered.*names a winner for it.*as ties/,
  );
});

Deno.test("a lone log of a shorter game is judged by the step limit that its uid proves", () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, {
    games: 1,
    police: stand,
    terms: { ...LEAGUE_TERMS, max_steps: 5 },
  });
  keepOneSide(alpha);
  Deno.removeSync(`${alpha}/${CONFIG}`);
  const [{ verdict, notes }] = findings(`${alpha}/${LOG}`);
  assert.deepEqual([
    verdict,
    notes.filter((note) => /terms were recovered from its game_uid/.test(note)).length,
  ], ["verified", 1]);
});

Deno.test("the logs of a series are judged in the order of play, past sub-game 99", () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, { ...SHORT, games: 101 });
  const [{ subGames, verdict }] = judgeFiles([alpha]).series;
  assert.deepEqual([verdict.verdict, subGames.map(({ subGame }) => subGame.number).slice(9, 12)], [
    "verified",
    [10, 11, 12],
  ]);
});

Deno.test("a row that cannot be scored is named, and a skipped sub-game is noted", () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, SHORT), path = `${logs.path}/${RESULT}`;
  const after = (change) => {
    Deno.copyFileSync(`${alpha}/${RESULT}`, path);
    edit(path, (result) => [delete result.mutual_agreement, change(result.sub_games[1])]);
    return findings(path)[0];
  };
  assert.match(after((row) => row.result = "draw").reason, /Sub-game 2 cannot be scored/);
  assert.match(after((row) => row.sub_game_number = 3).notes.join(), /skips a sub-game/);
});

Deno.test("a log of any name is a log, a missing result is unreadable, and two police logs are not joined", () => {
  using logs = scratch();
  const [alpha, beta] = writeGames(logs.path, SHORT), copy = `${logs.path}/game.json`;
  Deno.copyFileSync(`${alpha}/${LOG}`, copy);
  const [{ verdict, checked }] = findings(copy);
  assert.deepEqual([verdict, checked.at(-1)], ["verified", "digest"]);
  assert.match(findings(`${logs.path}/nowhere/${RESULT}`)[0].reason, /no such file/);
  Deno.copyFileSync(copy, `${beta}/${LOG}`);
  edit(
    `${beta}/${LOG}`,
    ({ summary }) => Object.assign(summary, { group_id: "beta", opponent_group_id: "alpha" }),
  );
  assert.match(findings(alpha, beta)[0].notes.at(-1), /Not joined/);
});

Deno.test("a summary cannot say that both agreed on another result", () => {
  const log = savedLog(
    scene().police,
    ({ summary: { audit } }) => audit.opponent_result_claim = "timeout",
  );
  assert.match(auditLog(log).verdict.reason, /both agreed on timeout/);
});

Deno.test("a config under `shared_config` gives the terms and is hashed, and a silent log denies nothing", () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, SHORT), configs = [CONFIG, CONFIG.replace("g01", "g02")];
  keepOneSide(alpha);
  const shared_config = { terms: CLOSE }, config_sha256 = sha256(canonical(shared_config));
  for (const name of configs) {
    Deno.writeTextFileSync(`${alpha}/${name}`, JSON.stringify({ shared_config, config_sha256 }));
  }
  edit(`${alpha}/${LOG}`, (log) => delete log.mutual_agreement);
  edit(`${alpha}/${RESULT}`, (result) => delete result.sub_games[0].audit.records_sha256);
  assert.deepEqual(failures(findings(alpha)), []);
  edit(`${alpha}/${configs[1]}`, (config) => config.shared_config.terms.setting = "Haifa");
  assert.deepEqual(failures(findings(alpha)).map(({ verdict }) => verdict), ["tampered"]);
});

Deno.test("a record altered in play stays tampered, whatever the other team's log shows", () => {
  const { police, thief } = scene({ ...CAPTURES.claim, answer: () => false });
  police.reveal.records[1] = { payload: { step: 1 }, nonce: "other", commit: sha256("other") };
  assert.equal(auditLog(savedLog(police), savedLog(thief)).verdict.kind, "tampered");
});

Deno.test("of two runs a minute apart, each log is joined with the nearer in time", () => {
  using logs = scratch();
  const [first, second] = [0, 1].map((run) =>
    writeGames(`${logs.path}/${run}`, { ...SHORT, seed: run, start: run * 60_000 + 1 })
  );
  const folders = [first[0], second[1], second[0], first[1]].map((folder, at) => {
    Deno.mkdirSync(`${logs.path}/apart${at}`);
    Deno.renameSync(folder, `${logs.path}/apart${at}/team`);
    return `${logs.path}/apart${at}/team`;
  });
  const joined = (...paths) =>
    findings(...paths).filter(({ checked }) => checked.includes("both logs")).length;
  assert.deepEqual([joined(...folders), joined(...folders.slice(1))], [8, 4]);
  assert.deepEqual(failures(findings(...folders)), []);
});

Deno.test("a result with no rows is noted, and the largest board is the last that is read", () => {
  using logs = scratch();
  const path = `${logs.path}/${RESULT}`;
  const empty = { groups: ["alpha", "beta"], sub_games: [], final_result: {} };
  Deno.writeTextFileSync(path, JSON.stringify(empty));
  assert.match(findings(path)[0].notes.join(), /scores were not checked/);
  const sized = (size) => savedLog(scene().police, (log) => log.gridlock.terms.board_size = size);
  assert.match(auditLog(sized(20)).checked.join(), /^(?!.*scent).*moves/);
  assert.throws(() => sized(21), /a board of 21/);
});

Deno.test("a shorter game is taken on a summary's word only if the opponent claimed survival too", () => {
  const sourceWith = (opponent_result_claim) =>
    savedLog(scene().thief, (log) => {
      for (const key of ["gridlock", "turns", "opponent_turns", "game_uid"]) delete log[key];
      log.summary.audit = { opponent_result_claim, opponent: { total_steps: 8 } };
      log.summary.group_id = "another";
    }, { alone: true }).termsFrom;
  assert.deepEqual(["survival", "timeout"].map(sourceWith), ["summary", "defaults"]);
});
