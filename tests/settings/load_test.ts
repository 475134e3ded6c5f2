import assert from "node:assert/strict";
import { gitHubPageOf } from "../../lib/league/settings/identity.ts";
import { isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import * as fc from "fast-check";
import { LEAGUE_SCORING } from "../../lib/chase/mod.ts";
import { UserError } from "../../lib/platform/errors.ts";
import { LEAGUE_TERMS } from "../../lib/chase/terms.ts";
import { groupId, parseTyped, peerUrl } from "../../lib/league/settings/fields.ts";
import { loadSettings } from "../../lib/league/settings/load.ts";
import { STOCK_TEAMS } from "../../lib/league/settings/settings.ts";
import { settingsFiles } from "../../lib/league/settings/template.ts";
import { keyInFile, termsIn } from "../../lib/league/settings/terms.ts";
import { gridlock, scratch } from "../support/cli.ts";
import { gitTest } from "../support/programs.ts";
import { load, refusal, writeSettings } from "./support.ts";

const CONFIG = fileURLToPath(new URL("../../config", import.meta.url));
const TEMPLATE = settingsFiles({ groupId: "ourteam1", port: 9000 });
const toml = (text) => ({ "game.toml": text });
const game = (sections) => ({ "game.json": sections });
const parseGroupId = (typed) => parseTyped(groupId, typed, "--group");
const parseOpponentUrl = (typed) => parseTyped(peerUrl, typed, "--opponent");
const comparable = ({ paths: _, gameJson: _text, unset: _unset, ...rest }) => rest;

Deno.test("the shipped folders are the template, and play the league's game against nobody", () => {
  for (const [role, team] of Object.entries(STOCK_TEAMS)) {
    for (const [name, text] of Object.entries(settingsFiles(team))) {
      assert.equal(Deno.readTextFileSync(join(CONFIG, role, name)), text, `${role}/${name}`);
    }
    const settings = loadSettings({ config: join(CONFIG, role) });
    assert.deepEqual([settings.terms, settings.scoring], [LEAGUE_TERMS, LEAGUE_SCORING]);
    assert.deepEqual([settings.network.opponentUrls, settings.email.send], [null, false]);
    assert.deepEqual(comparable(settings), comparable(load({}, { role })));
  }
  assert.notEqual(STOCK_TEAMS.police.groupId, STOCK_TEAMS.thief.groupId);
  assert.notEqual(STOCK_TEAMS.police.port, STOCK_TEAMS.thief.port);
});

Deno.test("every key that the template suggests is one that we read", () => {
  const settings = load(toml(TEMPLATE["game.toml"].replace(/^# (\w+ = )/gm, "$1")));
  assert.deepEqual(settings.notices, []);
  assert.deepEqual(settings.network.opponentUrls, {
    police: "https://their-cop.example/mcp",
    thief: "https://their-thief.example/mcp",
  });
  assert.deepEqual(settings.network.publicHosts, ["your-tunnel.example"]);
  assert.equal(settings.league.beliefLock, true);
  assert.equal(settings.play.paceMs, 300);
});

Deno.test("a missing folder, a missing game.json and a misnamed file are errors", () => {
  assert.throws(() => loadSettings({ config: join(CONFIG, "nobody") }), /no settings folder/);
  assert.throws(() => loadSettings({ config: join(CONFIG, "thief/game.json") }), /is a file/);
  assert.match(refusal({ "game.json": null, "game.toml": "" }), /has no game\.json/);
  assert.equal(refusal({ "game.toml.txt": "" }), "Rename game.toml.txt to game.toml.");
});

Deno.test("a folder in SMNGRP05's style loads, with one notice, our brains and no mail", () => {
  const settings = load({
    "game.toml": `version = "1.00"
      [network]
      opponent_url = "http://127.0.0.1:1/mcp"
      opponent_urls = { cop = "http://127.0.0.1:2/mcp" }
      poll_interval_seconds = 0.5
      audit_send_timeout_seconds = 10
      [strategy]
      police_class = "package.module:Class"
      [strategy.police]
      wall_threshold = 3.0
      [llm]
      model = "template-zero-token"
      timeout_seconds = 60
      [email]
      enabled = true
      recipient = "a@example.com, b@example.com"
      sender = "me"`,
    "rate_limits.json": {
      _note: "",
      rate_limits: { services: { gmail: { requests_per_hour: 60, daily_quota: 7 } } },
    },
  });
  assert.equal(settings.notices.length, 1);
  for (const key of ["police_class", "poll_interval", "email.enabled", "requests_per_hour"]) {
    assert.ok(settings.notices[0].includes(key), key);
  }
  assert.deepEqual(settings.play.brains, { police: "solver", thief: "solver" });
  assert.equal(settings.email.send, false);
  assert.deepEqual(settings.email.recipients, ["a@example.com", "b@example.com"]);
  assert.equal(settings.timeouts.audit, 60_000);
  assert.deepEqual(Object.values(settings.network.opponentUrls).map((url) => new URL(url).port), [
    "2",
    "1",
  ]);
  assert.deepEqual([settings.limits.gmail.daily, settings.limits.gmail.perMinute], [7, 6]);
});

Deno.test("a mistyped, shortened or misplaced key is an error that names the right one", () => {
  const cases = [
    [toml("[network]\n\noponent_url = 'x'"), "game.toml:3", "network.opponent_url"],
    [toml("[network]\nport = 1"), "game.toml:2", "network.my_port"],
    [toml("[network]\nturn-timeout = 1"), "game.toml:2", "network.turn_timeout_seconds"],
    [toml("[game]\n# Group_ID = 1\nGroup_ID = 'a'"), "game.toml:3", "game.group_id"],
    [toml("[leage]\ncounted = true"), "game.toml:1", "league"],
    [toml("[email]\ncounted = true"), "game.toml:2", "league.counted"],
    [game({ world: { map_aera: "Haifa" } }), "game.json:3", "world.map_area"],
    [game({ board_size: 9 }), "game.json:2", "board_and_agents.grid_size"],
    [
      { "rate_limits.json": { rate_limits: { services: { gmial: {} } } } },
      "rate_limits.json:4",
      "gmail",
    ],
  ];
  for (const [files, place, meant] of cases) {
    const message = refusal(files);
    assert.ok(message.startsWith(`${place}: `) && message.endsWith(`${meant}.`), message);
  }
});

Deno.test("every wrong value is reported at once, with its file, line and cause", () => {
  assert.deepEqual(
    refusal(toml(`[network]\nmy_port = "8802"\n[league]\ncounted = "yes"`)).split("\n"),
    [
      'game.toml:2: network.my_port must be a whole number from 1 to 65535, but is "8802". Write it without quotes.',
      'game.toml:4: league.counted must be true or false, without quotes, but is "yes".',
    ],
  );
  assert.match(refusal(toml("[network]\nmy_port = 70000")), /from 1 to 65535, but is 70000/);
  assert.match(refusal(toml("version = '2.00'")), /^game.toml:1: version must be "1.00"/);
  assert.match(refusal(toml("[network]\nopponent_urls = { thief = 'http://a' }")), /for cop too/);
  assert.match(refusal(toml("[email]\nsend_friendlies = true")), /needs a recipient/);
  assert.match(refusal(toml('[email]\nrecipient = "a@b.co\\nBcc: c@d.co"')), /plain addresses/);
});

Deno.test("a character that came with pasted text is named", () => {
  assert.match(refusal(toml("[game]\nmembers = [“Ann”]")), /^game.toml:2: .* curly quotes/);
  assert.match(refusal(toml('[game]\ngroup_id =\u00a0"us"')), /^game.toml:2: .* invisible/);
  assert.match(refusal(game('{\n\u00a0"world": {} }')), /^game.json:2: .* invisible/);
});

Deno.test("broken syntax gives the line", () => {
  assert.match(refusal(game('{\n"world": {},\n}')), /^game.json:3: .*comma .* too many/);
  assert.match(refusal(game('{"a": 1\n"b": 2}')), /^game.json:2: .*comma or a colon is missing/);
  assert.match(refusal(game('{\n\n"world": {“a”: 1}}')), /^game.json:3: Invalid JSON/);
  assert.match(refusal(game('{"world": {},\n"world": {}}')), /^game.json:2: .* on line 1/);
  assert.match(refusal(toml('[paths]\nlogs_dir = "C:\\games"')), /^game.toml:2: .*escape/);
  assert.equal(refusal(game(" \n")), "game.json is empty.");
  assert.match(refusal(game("[]")), /must hold one JSON object/);
  assert.match(refusal(game("[".repeat(100_000))), /nested too deeply/);
  const deep = `{"extra": ${"[".repeat(64)}${"]".repeat(64)}}`;
  assert.match(refusal(game(deep)), /^game.json: .*nests deeper than 64 levels/);
  assert.match(refusal(game(" ".repeat(300_000))), /larger than the limit of 256 KB/);
});

Deno.test("files saved on Windows read like clean ones, or say how to save them", () => {
  const windows = Object.entries(TEMPLATE)
    .map(([name, text]) => [name, `\uFEFF${text.replaceAll("\n", " \r\n")}`]);
  const settings = load(Object.fromEntries(windows));
  assert.deepEqual(comparable(settings), comparable(load(TEMPLATE)));
  assert.deepEqual(JSON.parse(settings.gameJson), JSON.parse(TEMPLATE["game.json"]));
  assert.match(refusal(game(Uint8Array.of(0xff, 0xfe, 0x7b, 0, 0x7d, 0))), /save it as UTF-8/);
  const typed = load(toml("[game]\ngroup_id = ' Team1 '\n[trash_talk]\nprovider = ' Ollama'"));
  assert.deepEqual([typed.team.group_id, typed.talk.provider], ["Team1", "ollama"]);
});

Deno.test("a counted series may raise a minimum, but not lower it or change a fixed term", () => {
  const raised = game({ board_and_agents: { grid_size: 9 }, world: { map_area: "Haifa" } });
  assert.equal(load(raised, { counted: true }).terms.board_size, 9);
  const changed = game({
    movement_and_barriers: { max_barriers: 13 },
    scoring: { capture_cop: 21 },
    network_and_league: { num_games: 2 },
  });
  assert.equal(load(changed).scoring.capture.police, 21);
  const message = refusal(changed, { counted: true });
  assert.deepEqual(message.split("\n"), [
    "game.json:3: movement_and_barriers.max_barriers must be at least 14 in a counted series, but is 13.",
    "game.json:6: scoring.capture_cop must be 20 in a counted series, but is 21.",
    "game.json:9: network_and_league.num_games must be 6 in a counted series, but is 2.",
  ]);
  assert.equal(refusal({ ...changed, ...toml("league.counted = true") }), message);
});

Deno.test("terms that we cannot play are refused", () => {
  const cases = [
    [{ board_and_agents: { grid_size: 1e6 } }, /grid_size must be a whole number from 2 to/],
    [
      { board_and_agents: { grid_size: 3 } },
      /thief_start must have a row and a column from 0 to 2/,
    ],
    [{ board_and_agents: { cop_start: [3, 3] } }, /must differ from thief_start/],
    [{ board_and_agents: { axis_start_index: 1 } }, /axis_start_index must be 0/],
    [{ board_and_agents: { axis_origin_corner: "bottom-left" } }, /must be "top-left"/],
    [{ movement_and_barriers: { survival_threshold: 1e9 } }, /from 1 to/],
    [{ movement_and_barriers: { max_moves: 40 } }, /must equal survival_threshold \(35\)/],
    [{ movement_and_barriers: { move_set: ["N", "NE"] } }, /move_set must be/],
    [{ pheromones: { pheromone_grid_size: 4 } }, /must be odd/],
  ];
  for (const [sections, cause] of cases) assert.match(refusal(game(sections)), cause);
});

Deno.test("a lock is a registered name or hash, and we play as it promises", () => {
  const hash = "934c220d5bf62acaa3297c6c9d723ea954c220260b02292ca17f6d5daef9f4d9";
  for (const written of ["multiplicative_book_v1", hash, hash.toUpperCase()]) {
    const { league, play } = load(toml(`league.scent_model_sha256 = "${written}"`));
    assert.deepEqual(league.locks, { scent_model_sha256: hash });
    assert.deepEqual([play.scentModel, league.beliefLock], ["multiplicative", false]);
  }
  assert.match(refusal(toml(`league.info_mode_sha256 = "${hash}"`)), /must be "belief"/);
  assert.match(
    refusal(toml(`league.scent_model_sha256 = "${hash}"\nsmell.decay_mode = "subtractive"`)),
    /^game.toml:2: smell.decay_mode must be "multiplicative"/,
  );
});

Deno.test("public hosts come from our declared URLs too", () => {
  const { network, team } = load(toml(`
    game.mcp_servers = { cop = "https://A.example:8443", thief = "http://localhost:1/mcp" }
    network.public_hosts = ["https://b.example/mcp", "c.example:80"]`));
  assert.deepEqual(network.publicHosts, ["b.example", "c.example", "a.example"]);
  assert.equal(team.mcp_servers.cop, "https://a.example:8443/mcp");
});

Deno.test("a brain's path is taken from the settings folder", () => {
  const { brains } = load(toml("[strategy]\npolice_brain = 'my.ts'\nthief_brain = 'Greedy'")).play;
  assert.ok(isAbsolute(brains.police) && /gridlock-\w+.my\.ts$/.test(brains.police));
  assert.equal(brains.thief, "greedy");
});

Deno.test("the ledger gives the count and the first-meeting flag", () => {
  const entry = {
    group_id: "us",
    opponent_id: "them",
    game_id: "g",
    fingerprint: "f",
    mail: "sent",
  };
  const series = [{ ...entry, number: 3 }, { ...entry, group_id: "other", number: 9 }];
  const against = (opponent, before) => {
    const { team, league } = load({
      "ledger.json": { version: 1, series },
      "game.toml": `game = { group_id = "us", counted_games_played = ${before} }
        league.opponent_id = "${opponent}"`,
    });
    return [team.counted_games_played, league.firstMeeting];
  };
  assert.deepEqual([against("them", 2), against("new", 5)], [[3, false], [5, true]]);
  assert.match(refusal({ "ledger.json": { version: 3, series } }), /version must be 1 or 2/);
});

Deno.test("the watchdog outlasts the turn deadline, and a turn fits the agreed time", async () => {
  const time = fc.integer({ min: 1, max: 2000 });
  await fc.assert(
    fc.property(time, time, time, time, (turn, watchdog, response, wanted) => {
      const { network, play, talk } = load({
        "game.json": { network_and_league: { response_timeout_sec: response } },
        "game.toml":
          `network = { turn_timeout_seconds = ${turn}, watchdog_timeout_seconds = ${watchdog} }
          strategy.move_budget_seconds = ${wanted}
          llm.step_deadline_seconds = ${wanted}`,
      });
      assert.ok(network.watchdogTimeoutMs > turn * 1000);
      assert.ok(network.watchdogTimeoutMs >= watchdog * 1000);
      assert.ok(play.moveBudgetMs + talk.deadlineMs < response * 1000);
    }),
    { seed: 1, numRuns: 30 },
  );
});

Deno.test("a damaged file loads or is refused by name, and never crashes the reader", async () => {
  const files = {
    ...TEMPLATE,
    "game.toml": TEMPLATE["game.toml"].replace(/^# (\w+ = )/gm, "$1").replace(/#.*\n/g, "\n"),
  };
  const names = fc.constantFrom("game.json", "game.toml", "rate_limits.json");
  await fc.assert(
    fc.property(names, fc.nat(), fc.nat(8), fc.string({ maxLength: 3 }), (name, at, cut, put) => {
      const text = files[name], from = at % text.length;
      try {
        load({ [name]: text.slice(0, from) + put + text.slice(from + cut) });
      } catch (error) {
        assert.ok(error instanceof UserError && error.message.includes(name), error.stack);
      }
    }),
    { seed: 2, numRuns: 300 },
  );
});

Deno.test("parseOpponentUrl and parseGroupId tidy what was typed, or say what is wrong", () => {
  assert.equal(parseOpponentUrl(" HTTPS://Team.example "), "https://team.example/mcp");
  assert.equal(parseOpponentUrl("http://127.0.0.1:8801/x/mcp#a"), "http://127.0.0.1:8801/x/mcp");
  for (const url of ["team.example/mcp", "localhost:8801", "ftp://a", "http://u:p@a/", "http://"]) {
    assert.throws(() => parseOpponentUrl(url), /^UserError: --opponent must be a URL such as/);
  }
  assert.equal(parseGroupId(" uoh-ay26 "), "uoh-ay26");
  for (const id of ["", "../up", "a/b", "a b", "a.", "x".repeat(65)]) {
    assert.throws(() => parseGroupId(id), /^UserError: --group must be/);
  }
});

Deno.test("another team's game.json loads with its own keys and spellings", () => {
  const { terms, scoring, play, notices, gameJson } = load(game({
    version: "1.00",
    board_and_agents: { board_size: 8, first_mover: "thief" },
    board: { width: 8, police_start: { row: 1, col: 2 } },
    scoring: {
      diversity_reward: 10,
      capture: { police: 21 },
      technical_loss: { police: 0, thief: 0 },
    },
    pheromones: { pheromone_decay: 0.1, decay: 0.1, decay_model: "multiplicative", falloff: 0.7 },
    rate_limiter_gatekeeper: { response_timeout_sec: 45 },
  }));
  assert.deepEqual(terms, { ...LEAGUE_TERMS, board_size: 8, cop_start: [1, 2] });
  assert.deepEqual([scoring.capture.police, play.scentModel], [21, "multiplicative"]);
  assert.match(
    notices[0],
    /json: version, scoring.diversity_reward, pheromones.falloff, rate_limiter_gatekeeper.response_timeout_sec\.$/,
  );
  const document = JSON.parse(gameJson);
  assert.deepEqual(termsIn(document), terms);
  assert.deepEqual(
    ["board_size", "setting", "nonce"].map((term) => keyInFile(term, document)),
    ["board_and_agents.board_size", "world.map_area", "nonce"],
  );
});

Deno.test("a key that would change play is refused where it is written", () => {
  const cases = [
    [
      { board_and_agents: { first_mover: "police" } },
      /:3: board_and_agents.first_mover must be "thief"/,
    ],
    [{ capture: { swap_is_capture: true } }, /swap_is_capture must be false/],
    [{ board: { width: 7, height: 9 } }, /:4: board.height must equal board.width \(7\), but is 9/],
    [{ pheromones: { decay: 2 } }, /:3: pheromones.decay must be a number above 0/],
    [{ terms: { board_size: 9 } }, /terms is not a setting/],
    [{ wrold: { map_area: "Haifa" } }, /Write it as world/],
  ];
  for (const [sections, cause] of cases) assert.match(refusal(game(sections)), cause);
});

Deno.test("a service takes the limits that it leaves out from default", () => {
  const services = { default: { max_retries: 1, daily_quota: 9 }, gmail: { daily_quota: 5 } };
  const { gmail, ollama } = load({ "rate_limits.json": { rate_limits: { services } } }).limits;
  assert.deepEqual([gmail.attempts, gmail.daily, gmail.perMinute, ollama.daily], [1, 5, 6, 9]);
  const edited = TEMPLATE["rate_limits.json"].replace('"max_retries": 3', '"max_retries": 7');
  assert.equal(load({ "rate_limits.json": edited }).limits.gmail.attempts, 7);
});

Deno.test("a saved opponent brings its terms and keys, and takes none meant for another", () => {
  using home = scratch();
  const config = writeSettings(
    home.path,
    toml(`game = { group_id = "us", series_id = "old" }
    network = { opponent_url = "http://127.0.0.1:1", turn_timeout_seconds = 7 }
    league = { opponent_id = "old", tie_rule = "per_subgame" }`),
  );
  const save = (name, files) => writeSettings(join(config, "opponents", name), files);
  save("Rivals01", {
    ...game({ world: { map_area: "Haifa" } }),
    ...toml('network.opponent_url = "http://127.0.0.1:2"'),
  });
  save("short", { "game.json": null, ...toml('league.opponent_id = "their-real-id"') });
  const against = (opponent, more) => loadSettings({ config, opponent, ...more });
  const { terms, scoring, timeouts, network, league, paths } = against("rivals01");
  assert.deepEqual(
    [terms.setting, scoring.tieRule, network.opponentUrls.thief, timeouts.turn],
    ["Haifa", "per_subgame", "http://127.0.0.1:2/mcp", 7000],
  );
  assert.deepEqual([league.opponentId, league.gameId, paths.ledger], [
    "Rivals01",
    null,
    join(config, "ledger.json"),
  ]);
  assert.equal(against("rivals01", { sparring: "greedy" }).network.opponentUrls, null);
  assert.deepEqual([
    against("short").league.opponentId,
    against("their-real-id").network.opponentUrls,
  ], ["their-real-id", null]);
  assert.throws(() => against("nobody"), /saved opponent \(Rivals01, short\)/);
  save("short", toml("[network]\nmy_port = 0"));
  assert.throws(() => against("short"), /short.game\.toml:2: network.my_port/);
});

Deno.test("a remote on GitHub is declared by its page, without a token, and no other is", () => {
  const remotes = [
    "https://github.com/team/our.peer",
    "https://user:t0ken@github.com/team/our.peer.git",
    "git@github.com:team/our.peer.git",
    "ssh://git@github.com/team/our.peer/",
    "ssh://git@ssh.github.com:443/team/our.peer.git",
    "git+ssh://git@github.com:22/team/our.peer",
    "https://www.github.com/team/our.peer",
  ];
  for (const remote of remotes) {
    assert.equal(gitHubPageOf(remote), "https://github.com/team/our.peer");
  }
  for (const remote of ["", "/home/team/peer", "https://example.com/github.com/team/peer"]) {
    assert.equal(gitHubPageOf(remote), "");
  }
});

gitTest("git's origin is declared unless repos is set or declare_origin is off", async () => {
  using folder = scratch();
  const cwd = folder.path;
  for (const args of [["init"], ["remote", "add", "origin", "git@github.com:team/peer.git"]]) {
    await new Deno.Command("git", { cwd, args }).output();
  }
  const lines = [
    "",
    'repos = { cop = "https://me:t0ken@x.example/ours" }',
    "declare_origin = false",
  ];
  const declared = await Promise.all(lines.map(async (line, at) => {
    const config = writeSettings(`${cwd}/${at}`, { "game.toml": `[game]\n${line}` });
    const args = ["play", "--config", config, "--logs", config, "--games", "1", "--json"];
    const { code, stdout, stderr } = await gridlock(args, { cwd });
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout).links.github.gridblue.thief;
  }));
  assert.deepEqual(declared, ["https://github.com/team/peer", "https://x.example/ours", ""]);
});
