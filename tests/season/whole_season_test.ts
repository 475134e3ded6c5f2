/** A season as a team plays it, through the real commands, with our process killed along the way. */
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../../lib/platform/random.ts";
import { writeSettings } from "../settings/support.ts";
import { freePort, start } from "../support/cli.ts";
import { team } from "./report_support.ts";

const SEEDS = (Deno.env.get("SEASON_SEEDS") ?? "1").split(",").map(Number);

const TERMS = {
  honest01: { version: "1.00", world: { map_area: "Haifa" } },
  cheater2: { board_and_agents: { cop_start: [2, 2] } },
  noshow03: { board_and_agents: { grid_size: 8 } },
  splitup4: { movement_and_barriers: { max_barriers: 16 } },
};

/** Keeps our police's claims from the thief behind it, which so denies every capture. */
function claimHider(port) {
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const text = await request.text(), headers = new Headers(request.headers);
    for (const name of ["host", "content-length"]) headers.delete(name);
    const body = text.replace(
      /"capture_claim":\[\d+,\d+\](?=.*"sender":"police")|(?<="sender":"police".*)"capture_claim":\[\d+,\d+\]/,
      '"capture_claim":null',
    );
    const forwarded = {
      method: request.method,
      headers,
      body: (text.includes('"receive_turn"') ? body : text) || null,
    };
    return fetch(`http://127.0.0.1:${port}/mcp`, forwarded).catch(() =>
      new Response(null, { status: 502 })
    );
  });
}

async function playSeason(seed) {
  await using us = await team("");
  await using running = new AsyncDisposableStack();
  const random = seededRandom(seed), { home, google } = us, logs = join(home, "logs", "us");
  const ports = { police: freePort(), thief: freePort(), theirs: freePort() };
  const quick = "[network]\nretry_interval_seconds = 0.05\n";
  writeSettings(us.config, {
    "game.toml":
      `game = { group_id = "us", members = ["A member"] }\n${quick}my_port = ${ports.police}`,
  });
  const launch = (...args) => {
    const run = start(args, { cwd: home, env: us.env });
    run.done.then(() => run.exited = true);
    run.kill = async () => {
      // It may have exited a moment ago.
      await Promise.try(() => run.child.kill("SIGKILL")).catch(() => {});
      await run.done;
    };
    running.defer(run.kill);
    return run;
  };
  const must = async (...args) => {
    const { code, stdout, stderr } = await launch(...args).done;
    assert.equal(code, 0, `${args.join(" ")}\n${stdout}${stderr}`);
    return stdout;
  };
  const entry = (name) =>
    existsSync(join(us.config, "ledger.json"))
      ? us.ledger().findLast((e) => e.opponent_id === name)
      : undefined;
  const edit = (name, from, to) => {
    const path = join(us.config, "opponents", name, "game.toml");
    Deno.writeTextFileSync(path, Deno.readTextFileSync(path).replace(from, to));
  };
  const arm = (name) => edit(name, /^counted = false/m, "counted = true");
  const play = (
    name,
    ...args
  ) => ["play", "--opponent", name, "--brain", "greedy", "--seed", "1", ...args];
  const until = async (run, moment) => {
    while (!run.exited && !moment()) await sleep(5);
  };

  function opponent(name, ...args) {
    const url = (role) => `"http://127.0.0.1:${ports[role]}/mcp"`;
    const thief = name === "splitup4" && args.length === 0 ? "thief" : "police";
    const config = writeSettings(join(home, "others", name), {
      "game.json": TERMS[name],
      "game.toml": `game.group_id = "${name}"\nleague.opponent_id = "us"\n${quick}` +
        `my_port = ${ports.theirs}\nopponent_urls = { cop = ${url("police")}, thief = ${
          url(thief)
        } }`,
    });
    return launch(
      "play",
      "--config",
      config,
      "--brain",
      "random",
      "--seed",
      "1",
      "--fresh",
      ...args,
    );
  }

  async function friendly(name) {
    const them = opponent(name, "--games", "1");
    await must(...play(name, "--games", "1"));
    await them.kill();
  }

  /** Kills a counted run in mid-play, once it has a result, and around the mail, and repeats it. */
  async function despiteKills(name, ...args) {
    const result = join(logs, `result_${name}-vs-us.json`), mails = google.mails.length;
    const log = `log_${name}-vs-us_g0${1 + Math.floor(4 * random())}.json`;
    const inPlay = () => entry(name)?.mail === "pending";
    const moments = [
      () =>
        inPlay() &&
        (random() < 0.02 ||
          ["", "only-police", "only-thief"].some((sub) => existsSync(join(logs, sub, log)))),
      () => existsSync(result) && JSON.parse(readFileSync(result, "utf8")).league.counted,
      [
        () => entry(name).mail === "unsent",
        () => entry(name).mail === "unknown",
        () => google.mails.length > mails,
      ][Math.floor(3 * random())],
    ];
    const command = play(name, "--counted", ...args);
    for (const moment of moments) {
      const run = launch(...command);
      await until(run, () => {
        try {
          return moment();
        } catch {
          return false; // The file was moved to the archive just then.
        }
      });
      await run.kill();
    }
    if (entry(name).mail !== "sent") await launch(...command).done;
  }

  /** What the guide says to do when nobody knows whether a mail left. */
  async function lookInSent(name) {
    if (["sent", "pending"].includes(entry(name).mail)) return;
    // A kill can fall between the outbox and the ledger, and `season` reads both.
    assert.match(await must("season"), new RegExp(`against ${name}. It may not have left`));
    const isThere = google.mails.some(({ parts }) => parts[0].body.includes(name));
    await must(
      "report",
      name,
      ...isThere ? ["--found-in-sent"] : ["--send", "--counted", "--missing-from-sent"],
    );
  }

  const filesOf = (name) =>
    readdirSync(logs).filter((file) => file.includes(name)).map((
      file,
    ) => [file, readFileSync(join(logs, file), "utf8")]);
  const kept = {},
    counted = {
      async honest01(name) {
        const them = opponent(name);
        await despiteKills(name);
        await them.kill();
      },
      async cheater2(name) {
        await using hider = claimHider(ports.theirs);
        edit(name, `:${ports.theirs}/`, `:${hider.addr.port}/`);
        const them = opponent(name);
        await despiteKills(name);
        await them.kill();
        edit(name, `:${hider.addr.port}/`, `:${ports.theirs}/`);
        assert.deepEqual([entry(name).mail, google.mails.length], ["pending", 1]);
        const { stdout } = await launch("doctor", "--opponent", name, "--json").done;
        assert.match(stdout, /"report","ok":false.*Only one series against cheater2 counts/);
        const settled = JSON.parse(await must("settle", name, "--by-evidence", "--json"));
        const asPolice = settled.sub_games.filter(({ roles }) => roles.us === "police");
        assert.deepEqual(asPolice.map(({ result }) => result), Array(3).fill("capture"));
        assert.ok(settled.settlement.sub_games.some(({ recorded }) => recorded === "survival"));
        edit(name, /^counted = true/m, "counted = false");
      },
      async noshow03(name) {
        const first = opponent(name, "--pace", "200"), ours = launch(...play(name, "--counted"));
        await until(ours, () => entry(name));
        await Promise.all([first.kill(), ours.kill()]);
        assert.equal(entry(name).number, 3, "the disputed series holds number 2");
        assert.match(
          (await launch(...play(name, "--counted", "--fresh")).done).stderr,
          /void it first/,
        );
        const next = await launch(...play("honest01", "--counted", "--fresh")).done;
        assert.match(next.stderr, /against noshow03 has started/);
        await must("settle", name, "--void");
        await counted.honest01(name);
      },
      async splitup4(name) {
        const them = opponent(name), thief = ["--only", "thief", "--port", `${ports.thief}`];
        const police = launch(...play(name, "--counted", "--only", "police"));
        await despiteKills(name, ...thief);
        await police.done;
        await them.kill();
      },
    };

  for (const [name, terms] of Object.entries(TERMS)) {
    const file = join(
      writeSettings(join(home, "others", name), { "game.json": terms }),
      "game.json",
    );
    await must(
      "init",
      "team",
      "--opponent",
      name,
      "--url",
      `http://127.0.0.1:${ports.theirs}`,
      "--terms",
      file,
    );
    await friendly(name);
    arm(name);
    await counted[name](name);
    await lookInSent(name);
    kept[name] = filesOf(name);
    await friendly(name);
  }
  assert.match((await launch(...play("honest01", "--counted")).done).stderr, /It has been mailed/);
  arm("cheater2");
  await must("report", "cheater2", "--send", "--counted", "--agreed");

  const mailed = google.mails.map(({ parts }) => JSON.parse(parts[0].body));
  assert.deepEqual(
    mailed.map((
      { groups, final_result },
    ) => [groups[0], final_result.games_played_including_this.us]),
    [["honest01", 1], ["noshow03", 3], ["splitup4", 4], ["cheater2", 2]],
  );
  for (const result of mailed) {
    const [name] = result.groups;
    assert.deepEqual(filesOf(name), kept[name]);
    assert.deepEqual(JSON.parse(readFileSync(join(logs, result.links.result), "utf8")), result);
    assert.equal(result.sub_games.length, 6);
  }
  await must(
    "verify",
    join(logs, "result_splitup4-vs-us.json"),
    join(home, "logs", "splitup4", "archive"),
  );
  const rows = (await must("season", "--json")).trim().split("\n").map((line) => JSON.parse(line));
  const statuses = Object.groupBy(rows, ({ status }) => status);
  assert.deepEqual(
    Object.entries(statuses).map(([status, { length }]) => [status, length]).sort(),
    [["friendly", 8], ["sent", 4], ["void", 1]],
  );
  assert.match(
    await must("season"),
    /played 4 counted series[^]*6 of 10 counted series remain.\nNo report is owed/,
  );
}

for (const seed of SEEDS) {
  Deno.test(`every counted series of a season is mailed once and never changes (seed ${seed})`, () =>
    playSeason(seed));
}
