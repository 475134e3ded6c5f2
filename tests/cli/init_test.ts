import assert from "node:assert/strict";
import { join } from "node:path";
import { loadSettings } from "../../lib/league/settings/load.ts";
import { gridlock, scratch } from "../support/cli.ts";
import { gitTest } from "../support/programs.ts";

gitTest("init writes a folder that loads, and git leaves out its keys and journals", async () => {
  using home = scratch();
  const cwd = home.path;
  assert.equal((await gridlock(["init", "ourteam1", "--port", "9001"], { cwd })).code, 0);
  const { team, network, notices } = loadSettings({ config: join(cwd, "ourteam1") });
  assert.deepEqual([team.group_id, network.port, notices], ["ourteam1", 9001, []]);

  const git = (...args) => new Deno.Command("git", { cwd, args }).outputSync();
  git("init");
  const secret = [
    "credentials.json",
    "ourteam1/credentials.json",
    "ourteam1/token.json",
    "logs/us/series.journal",
  ];
  const ignored = git("check-ignore", ...secret, "ourteam1/ledger.json", "logs/us/result_a.json");
  assert.deepEqual(new TextDecoder().decode(ignored.stdout).trim().split("\n"), secret);
});

Deno.test("init keeps an agreed game.json and a .gitignore, and never runs twice", async () => {
  using folder = scratch();
  const read = (name) => Deno.readTextFileSync(join(folder.path, name));
  Deno.writeTextFileSync(join(folder.path, "game.json"), "{}");
  Deno.writeTextFileSync(join(folder.path, ".gitignore"), "mine");
  assert.equal((await gridlock(["init", folder.path, "--group", "first"])).code, 0);
  assert.equal(read("game.json"), "{}");
  assert.match(read(".gitignore"), /^mine\ncredentials\.json\n/);

  const again = await gridlock(["init", folder.path, "--group", "second"]);
  assert.equal(again.code, 2);
  assert.match(again.stderr, /overwrites nothing/);
  assert.match(read("game.toml"), /group_id = "first"/);
});

Deno.test("init quotes a path with spaces, and saves an opponent's terms as they are", async () => {
  using home = scratch();
  const cwd = home.path, terms = '{ "version": "1.00",\r\n"world": { "map_area": "Haifa" } }';
  Deno.writeTextFileSync(join(cwd, "theirs.json"), terms);
  const save = () =>
    gridlock([
      "init",
      "our team",
      "--opponent",
      "rivals01",
      "--url",
      "https://a.example",
      "--terms",
      "theirs.json",
    ], { cwd });
  assert.match((await save()).stderr, /team's folder first/);
  assert.match(
    (await gridlock(["init", "our team", "--group", "us"], { cwd })).stdout,
    /--config "our team"$/m,
  );
  assert.equal((await save()).code, 0);
  const { gameJson, network, league } = loadSettings({
    config: join(cwd, "our team"),
    opponent: "rivals01",
  });
  assert.deepEqual([gameJson, network.opponentUrls.police, league.opponentId], [
    terms,
    "https://a.example/mcp",
    "rivals01",
  ]);
  assert.match((await save()).stderr, /overwrites nothing/);
});

Deno.test("without --config, a team's repository does not play as the stock team", async () => {
  using home = scratch();
  const run = (...args) => gridlock(args, { cwd: home.path });
  await run("init", "team", "--group", "ourteam1");
  const { stdout, stderr } = await run("play", "--games", "1", "--brain", "random");
  assert.match(stdout, /^ourteam1 /);
  assert.match(stderr, /No --config was given, so we are ourteam1, from team/);
  await run("init", "other");
  assert.match((await run("play")).stderr, /several settings folders here \(other, team\)/);
});

Deno.test("our own id, another kind of file and an opponent's folder are each refused", async () => {
  using home = scratch();
  const cwd = home.path, save = ["init", "team", "--opponent"];
  await gridlock(["init", "team", "--group", "ourteam1"], { cwd });
  await gridlock([...save, "rivals01"], { cwd });
  const slips = [
    [[...save, "OurTeam1"], /OurTeam1 is our own/],
    [[...save, "rivals02", "--terms", "team/rate_limits.json"], /rate_limits.json is not one/],
    [[...save, "rivals02", "--terms", "team/game.toml"], /game.toml is not one/],
    [["season", "--config", "team/opponents/rivals01"], /saved opponent.* folder, team\.$/m],
  ];
  for (const [args, cause] of slips) {
    const { code, stderr } = await gridlock(args, { cwd });
    assert.deepEqual([code, cause.test(stderr)], [2, true], stderr);
  }
  const saved = [...Deno.readDirSync(join(cwd, "team", "opponents"))];
  assert.deepEqual(saved.map(({ name }) => name), ["rivals01"]);
});
