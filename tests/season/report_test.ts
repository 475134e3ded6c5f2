import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { countedSoFar, entriesOf, record } from "../../lib/league/season/ledger.ts";
import { canonical } from "../../lib/league/protocol/json.ts";
import {
  checkReporting,
  confirmSent,
  holdNumber,
  opponentsInPlay,
  prepareReport,
  reportCommand,
  reportSeries,
  sendReport,
} from "../../lib/league/season/report/mod.ts";
import { checkSignIn, signIn } from "../../lib/league/season/report/gmail.ts";
import {
  LEAGUE_ADDRESS,
  mailFor,
  outboxPath,
  tokenPath,
} from "../../lib/league/season/report/mail.ts";
import { readSeries } from "../../lib/league/season/result.ts";
import { ACCOUNT, CLIENT, gmailError, INVALID_GRANT, SCOPE } from "./google_stand_in.ts";
import { COUNTED, FRIENDLY, team } from "./report_support.ts";

/** Runs in this process, which sees the team's environment and no other meanwhile. */
function teamTest(name, toml, fn) {
  Deno.test(name, async () => {
    await using us = await team(toml);
    // Test files share one environment, so this one gets a view of its own.
    const { get } = Deno.env;
    Deno.env.get = (key) => us.env[key] ?? get(key);
    try {
      await fn(us);
    } finally {
      Deno.env.get = get;
    }
  });
}

const counted = { counted: true }, friendly = { counted: false };
const send = (us, path, said) => sendReport(us.settings(), readSeries(path, "us"), said);

async function refused(reported, cause) {
  const { kind, detail } = await reported;
  assert.equal(kind, "refused", detail);
  assert.match(detail, cause);
}

teamTest(
  "a counted report goes to the league alone, as the league wants it",
  `${COUNTED}\n${FRIENDLY}`,
  async (us) => {
    await prepareReport(us.settings(), counted);
    const path = us.play();
    assert.equal((await reportSeries(us.settings(), path, counted)).kind, "sent");
    const [{ headers, parts }, ...others] = us.google.mails;
    const json = canonical(JSON.parse(Deno.readTextFileSync(path)));
    assert.deepEqual([others, headers.to, headers.cc], [[], LEAGUE_ADDRESS, undefined]);
    assert.equal(headers.subject, "Police-Thief series result: winner us (reported by police)");
    assert.deepEqual(parts.map(({ body }) => body), [json, json]);
    assert.match(parts[0].headers["content-type"], /^text\/plain; charset=utf-8/);
    assert.match(parts[1].headers["content-type"], /^application\/json/);
    assert.match(parts[1].headers["content-disposition"], /filename="?result_them-vs-us\.json/);
  },
);

teamTest(
  "a mailed series is in the ledger, disarms the settings and counts once",
  COUNTED,
  async (us) => {
    const armed = us.settings(), path = us.play();
    const toml = () => Deno.readTextFileSync(join(us.config, "game.toml")), before = toml();
    await reportSeries(armed, path, counted);
    assert.equal(toml(), before.replace("true # armed", "false # armed"));
    assert.deepEqual(us.ledger().map((e) => [e.opponent_id, e.number, e.mail]), [[
      "them",
      1,
      "sent",
    ]]);
    const { team, league } = us.settings();
    assert.deepEqual([team.counted_games_played, league.firstMeeting], [1, false]);

    us.configure(COUNTED);
    await refused(send(us, path, counted), /mailed already/);
    await refused(send(us, path, { ...counted, missingFromSent: true }), /mailed already/);
    await assert.rejects(prepareReport(us.settings(), counted), /Only one series against them/);
    await refused(reportSeries(us.settings(), us.play(), counted), /Only one series against them/);

    // A teammate's computer has the ledger but not our outbox.
    Deno.removeSync(us.env.XDG_STATE_HOME, { recursive: true });
    await refused(send(us, path, counted), /mailed already/);
    assert.equal(us.google.mails.length, 1);
  },
);

teamTest("a false count is caught, even from a folder without the ledger", COUNTED, async (us) => {
  const stale = us.play({ theirs: "next" });
  await reportSeries(us.settings(), us.play(), counted);
  const next = COUNTED.replace('"them"', '"next"');
  const copy = us.configure(next, join(us.home, "copy"));
  await assert.rejects(prepareReport(us.settings(copy), counted), /lacks the counted series/);
  us.configure(`${next}\n[paths]\nledger = "../team/ledger.json"`, copy);
  await prepareReport(us.settings(copy), counted);
  await refused(reportSeries(us.settings(copy), stale, counted), /number 1, but .* has 1 before/);
});

teamTest(
  "the league is reachable only if settings, command line and series all say counted",
  COUNTED,
  async (us) => {
    const countedSeries = us.play(), friendlySeries = us.play(friendly);
    await assert.rejects(prepareReport(us.settings(), friendly), /Add --counted/);
    await refused(send(us, countedSeries, friendly), /needs --counted/);
    await refused(send(us, friendlySeries, counted), /played as a friendly/);
    us.configure("");
    await assert.rejects(prepareReport(us.settings(), counted), /needs counted = true/);
    await refused(send(us, countedSeries, counted), /needs counted = true/);
    const [name] = LEAGUE_ADDRESS.split("+");
    for (
      const address of [
        ` ${LEAGUE_ADDRESS.toUpperCase()} `,
        `${[...name].join(".")}@googlemail.com`,
      ]
    ) {
      us.configure(`[email]\nsend_friendlies = true\nrecipient = ["a@example.com,${address}"]`);
      await assert.rejects(prepareReport(us.settings(), friendly), /Only a counted report/);
      await refused(reportSeries(us.settings(), friendlySeries, friendly), /Only a counted report/);
    }
    assert.deepEqual(us.google.paths, []);
  },
);

teamTest(
  "a friendly is mailed only if asked, to the teams, once, and counts for nothing",
  "",
  async (us) => {
    const path = us.play();
    us.configure('[email]\nenabled = true\nrecipient = "us@example.com"');
    assert.equal((await reportSeries(us.settings(), path, friendly)).kind, "off");
    us.configure(FRIENDLY);
    const settings = us.settings();
    const sparring = { ...settings, network: { ...settings.network, opponentUrls: null } };
    assert.equal((await reportSeries(sparring, path, friendly)).kind, "off");
    assert.equal((await reportSeries(settings, path, friendly)).kind, "sent");
    await refused(send(us, path, friendly), /mailed already/);
    assert.equal((await reportSeries(settings, us.play(), friendly)).kind, "sent");
    const recipients = us.google.mails.map(({ headers }) => headers.to);
    assert.deepEqual(recipients, Array(2).fill("us@example.com, them@example.com"));
    assert.ok(!existsSync(join(us.config, "ledger.json")));
  },
);

teamTest("a counted run does not start unless it could send", COUNTED, async (us) => {
  const start = () => prepareReport(us.settings(), counted);
  us.google.onToken.push(INVALID_GRANT);
  await assert.rejects(start(), /lasts 7 days.*--sign-in/);
  us.google.onToken.push({ body: { access_token: "a", refresh_token_expires_in: 60 } });
  await assert.rejects(start(), /ends within the hour/);
  us.google.paths.length = 0;
  us.google.onToken.push(...Array(3).fill({ status: 503 }));
  await assert.rejects(start(), /HTTP 503/);
  assert.equal(us.google.paths.length, 3, "only the gatekeeper repeats a call");
  us.google.onToken.push({}, { body: {} }, {});
  await assert.rejects(start(), /no usable answer/);
  us.google.scope = `${SCOPE} https://mail.google.com/`;
  await assert.rejects(start(), /more than send mail/);
  Deno.writeTextFileSync(us.env.P2P_GMAIL_TOKEN, '{"refresh_token": SECRET}');
  await assert.rejects(
    start(),
    ({ message }) => /not a Gmail sign-in/.test(message) && !/SECRET/.test(message),
  );
  Deno.removeSync(us.env.P2P_GMAIL_TOKEN);
  await assert.rejects(start(), /Nobody has signed in/);
  us.configure(`${COUNTED}\n[email]\nenabled = false`);
  await assert.rejects(start(), /forbids mail/);
  us.configure(`${COUNTED}\n[paths]\nledger = "game.json/ledger.json"`);
  await assert.rejects(start(), /Cannot write the ledger/);
  us.configure("league.counted = true");
  await assert.rejects(start(), /opponent_id/);
});

teamTest(
  "an unsettled series is not mailed, and a technical loss is once agreed",
  COUNTED,
  async (us) => {
    const agreed = { ...counted, agreed: true };
    const timeout = { result: "timeout", confirmed: false };
    await refused(send(us, us.play({ games: 5 }), agreed), /6 sub-games, not 5/);
    await refused(send(us, us.play({ each: () => timeout }), agreed), /No sub-game was played/);
    await refused(send(us, us.play({ each: () => ({ result: "open" }) }), agreed), /has no result/);
    await refused(send(us, us.play({ received: "0".repeat(64) }), counted), /digests .* differ/);
    const edited = us.play();
    Deno.writeTextFileSync(edited, Deno.readTextFileSync(edited).replace('"us": 90', '"us": 95'));
    await refused(send(us, edited, agreed), /has been changed/);

    const path = us.play({ each: (n) => n === 2 ? { ...timeout, result: "technical_loss" } : {} });
    await refused(
      reportSeries(us.settings(), path, counted),
      /do not confirm sub-game 2.*--agreed/,
    );
    assert.deepEqual(us.google.paths, []);
    assert.equal((await send(us, path, agreed)).kind, "sent");
  },
);

teamTest("a rate limit is waited out, as long as Retry-After says", COUNTED, async (us) => {
  us.google.onSend.push(
    gmailError(429, "rateLimitExceeded", "User-rate limit exceeded", { "retry-after": "1" }),
    gmailError(403, "userRateLimitExceeded", "User Rate Limit Exceeded"),
  );
  assert.equal((await reportSeries(us.settings(), us.play(), counted)).kind, "sent");
  const { sends, mails } = us.google;
  assert.deepEqual([sends.length, mails.length], [3, 1]);
  assert.ok(sends[1] - sends[0] >= 990);
});

teamTest(
  "a rejected send still counts the series, hides secrets and can be sent later",
  COUNTED,
  async (us) => {
    const path = us.play();
    for (
      const [reply, cause] of [
        [gmailError(403, "accessNotConfigured", "Not used before"), /Enable the Gmail API/],
        [gmailError(401, "authError", "Bad token SECRET-access"), /HTTP 401.*--sign-in/],
        [gmailError(429, "rateLimitExceeded", "Limit", { "retry-after": "9000" }), /again later/],
      ]
    ) {
      us.google.onSend.push(reply);
      // The gatekeeper remembers a pause, as a later process would not.
      const settings = us.settings();
      settings.limits.gmail.queue++;
      const { kind, detail } = await reportSeries(settings, path, counted);
      assert.equal(kind, "failed");
      assert.match(detail, cause);
      assert.match(detail, /Nothing was sent.* --config \S*team"? --group us --send --counted$/);
      assert.doesNotMatch(detail, /SECRET/);
    }
    assert.deepEqual([us.google.sends.length, us.ledger()[0].mail], [3, "unsent"]);
    await assert.rejects(prepareReport(us.settings(), counted), /can still mail that one/);
    assert.equal((await send(us, path, counted)).kind, "sent");
  },
);

teamTest(
  "a send that may have left is not repeated until the user has looked",
  FRIENDLY,
  async (us) => {
    const lostAnswers = [
      (response) => response.socket.destroy(),
      gmailError(500, "backendError", "Backend Error"),
      { status: 200 },
      { status: 307, headers: { location: "/gmail/v1/users/me/messages/send" } },
    ];
    let path;
    for (const [before, reply] of lostAnswers.entries()) {
      us.google.onSend.push(reply);
      const { kind, detail } = await reportSeries(us.settings(), path = us.play(), friendly);
      assert.equal(kind, "failed");
      assert.match(detail, /may have left/);
      await refused(send(us, path, friendly), /Sent folder/);
      assert.equal(us.google.mails.length, before + 1);
    }
    assert.equal(us.google.connections, us.google.paths.length, "no connection is used twice");
    assert.equal((await send(us, path, { ...friendly, missingFromSent: true })).kind, "sent");
  },
);

teamTest("a send that could not connect is known not to have left", FRIENDLY, async (us) => {
  const body = { access_token: "a", expires_in: 3599 };
  us.google.onToken.push((response) => {
    response.writeHead(200, { "content-type": "application/json", connection: "close" });
    response.end(JSON.stringify(body));
    us.google.stopListening();
  });
  assert.match((await send(us, us.play(), friendly)).detail, /Nothing was sent/);
});

teamTest("two senders at once mail one report", FRIENDLY, async (us) => {
  const path = us.play();
  const both = await Promise.all([send(us, path, friendly), send(us, path, friendly)]);
  assert.deepEqual(both.map(({ kind }) => kind).sort(), ["failed", "sent"]);
  assert.equal(us.google.mails.length, 1);
});

teamTest("a mail that is still on its way cannot be declared missing", COUNTED, async (us) => {
  const path = us.play(), held = Promise.withResolvers();
  us.google.onSend.push(held.resolve);
  const first = send(us, path, counted), response = await held.promise;
  const second = await send(us, path, { ...counted, missingFromSent: true });
  response.writeHead(200, { "content-type": "application/json" }).end('{"id": "1"}');
  assert.deepEqual([(await first).kind, second.kind], ["sent", "failed"]);
  assert.equal(us.google.mails.length, 1);
});

teamTest("nothing is sent that could not be written down", FRIENDLY, async (us) => {
  Deno.writeTextFileSync(us.env.XDG_STATE_HOME, "");
  await assert.rejects(send(us, us.play(), friendly), /Nothing was sent.*cannot be written/);
  assert.deepEqual(us.google.paths, []);
});

teamTest("the other team's result of a series is not mailed as ours", COUNTED, async (us) => {
  const path = us.play();
  assert.equal((await send(us, path, counted)).kind, "sent");
  us.configure(COUNTED);
  const theirs = JSON.parse(Deno.readTextFileSync(path));
  theirs.gridlock.group_id = "them";
  Deno.writeTextFileSync(path, JSON.stringify(theirs));
  await refused(send(us, path, counted), /the report of them, and we are us/);
  assert.equal(us.google.mails.length, 1);
});

teamTest("an opponent's id stays text in the subject and the file name", FRIENDLY, async (us) => {
  const theirs = '../x"\r\nBcc: spy@example.com';
  const each = () => ({ role: "thief", result: "capture" });
  assert.equal((await send(us, us.play({ theirs, each }), friendly)).kind, "sent");
  const [{ headers, parts }] = us.google.mails;
  assert.equal(headers.bcc, undefined);
  assert.match(headers.subject, /spy/);
  assert.match(parts[1].headers["content-disposition"], /filename="?result_[\w-]+\.json"?$/);
});

teamTest(
  "an eleventh counted series does not start, nor one without members",
  COUNTED,
  async (us) => {
    const start = () => prepareReport(us.settings(), counted);
    us.configure(`game.counted_games_played = 9\n${COUNTED}`);
    await start();
    us.configure(`game.counted_games_played = 10\n${COUNTED}`);
    await assert.rejects(start(), /played 10 counted series, and a team may play 10/);
    const toml = join(us.configure(COUNTED), "game.toml");
    Deno.writeTextFileSync(toml, Deno.readTextFileSync(toml).replace(/game.members.*/, ""));
    await assert.rejects(start(), /Set members/);
  },
);

teamTest("a group named __proto__ is reported like any other", FRIENDLY, async (us) => {
  const each = () => ({ role: "thief", result: "capture" });
  assert.equal((await send(us, us.play({ theirs: "__proto__", each }), friendly)).kind, "sent");
  assert.match(us.google.mails[0].parts[0].body, /"total_score":\{"__proto__":120,"us":30\}/);
});

teamTest("an attempt that is found in Sent is recorded, and no other is", COUNTED, async (us) => {
  const path = us.play(), confirm = () => confirmSent(us.settings(), readSeries(path, "us"));
  await refused(confirm(), /No attempt/);
  us.google.onSend.push(gmailError(500, "backendError", "Backend Error"));
  await send(us, path, counted);
  assert.deepEqual([confirm().kind, us.ledger()[0].mail, us.settings().league.counted], [
    "sent",
    "sent",
    false,
  ]);
});

teamTest("the count is the series that stand, whenever others were voided", "", async (us) => {
  const event = fc.oneof(fc.constantFrom("played", "played elsewhere"), fc.nat());
  await fc.assert(
    fc.property(fc.array(event, { maxLength: 12, size: "max" }), (events) => {
      const path = join(us.home, `${crypto.randomUUID()}.json`);
      let standing = 0, untold = 0;
      for (const [at, event] of events.entries()) {
        const live = entriesOf(path, "us").filter(({ mail }) => mail !== "void");
        if (event === "played elsewhere") standing++, untold++;
        else if (event === "played") {
          const ids = { group_id: "us", opponent_id: `team${at}`, game_id: "g", fingerprint: null };
          record(path, { ...ids, number: ++standing, mail: "pending" });
          untold = 0;
        } else if (live.length > 0) {
          record(path, { ...live[event % live.length], mail: "void" });
          standing--;
        }
        assert.equal(countedSoFar(entriesOf(path, "us")), standing - untold);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

teamTest("a run that resumes after its mail left says so, and succeeds", COUNTED, async (us) => {
  const armed = us.settings(), path = us.play();
  await reportSeries(armed, path, counted);
  const { kind, detail } = await reportSeries(armed, path, counted);
  assert.deepEqual([kind, us.google.mails.length], ["sent", 1]);
  assert.match(detail, /mailed already/);
});

teamTest("a mailed friendly does not hold up a counted series", FRIENDLY, async (us) => {
  assert.equal((await send(us, us.play(), friendly)).kind, "sent");
  us.configure(COUNTED);
  await prepareReport(us.settings(), counted);
  assert.equal((await send(us, us.play(), counted)).kind, "sent");
});

teamTest("a friendly needs a recipient, and may claim no reward", "", async (us) => {
  const path = us.play();
  await refused(send(us, path, friendly), /names no recipient/);
  us.configure(FRIENDLY);
  const result = JSON.parse(Deno.readTextFileSync(path));
  result.final_result.diversity_reward_applied.us = true;
  Deno.writeTextFileSync(path, JSON.stringify(result));
  await refused(send(us, path, friendly), /claims the diversity reward/);
  assert.deepEqual(us.google.mails, []);
});

teamTest("a counted report that is missing from Sent is mailed again", COUNTED, async (us) => {
  const path = us.play();
  us.google.onSend.push({ body: {} });
  assert.match((await send(us, path, counted)).detail, /names no message.*may have left/);
  assert.equal(us.ledger()[0].mail, "unknown");
  assert.equal((await send(us, path, { ...counted, missingFromSent: true })).kind, "sent");
  assert.deepEqual(us.ledger().map(({ number, mail }) => [number, mail]), [[1, "sent"]]);
});

teamTest("a damaged outbox entry is an attempt that may have left", FRIENDLY, async (us) => {
  const path = us.play();
  await send(us, path, friendly);
  Deno.writeTextFileSync(outboxPath(readSeries(path, "us").fingerprint), "{");
  await refused(send(us, path, friendly), /Sent folder/);
  assert.equal(us.google.mails.length, 1);
});

teamTest("a mail is not recorded as found while it is on its way", COUNTED, async (us) => {
  const path = us.play(), held = Promise.withResolvers();
  const confirm = () => confirmSent(us.settings(), readSeries(path, "us")).kind;
  us.google.onSend.push(held.resolve);
  const sending = send(us, path, counted), response = await held.promise, meanwhile = confirm();
  response.writeHead(200, { "content-type": "application/json" }).end('{"id": "1"}');
  await sending;
  assert.deepEqual([meanwhile, confirm()], ["refused", "sent"]);
});

teamTest("once the settings are disarmed, a rerun says that it has mailed", COUNTED, async (us) => {
  const path = us.play(), { detail } = await reportSeries(us.settings(), path, counted);
  assert.match(detail, /^Mailed the report to .* Commit it and .*ledger\.json\.$/);
  assert.match((await reportSeries(us.settings(), path, counted)).detail, /mailed already/);
  assert.throws(() => checkReporting(us.settings(), true), /has it\. It has been mailed\.$/);
  us.configure('league.opponent_id = "next"');
  assert.throws(() => checkReporting(us.settings(), true), /needs counted = true/);
});

teamTest("a series that ends unmailed is pending or unsent, not in play", COUNTED, async (us) => {
  holdNumber(us.settings());
  const path = us.play({ received: "0".repeat(64) });
  const state = () => [opponentsInPlay(us.settings()), us.ledger().map(({ mail }) => mail)];
  assert.deepEqual(state(), [["them"], ["pending"]]);
  await refused(reportSeries(us.settings(), path, counted), /differ.* To see it: gridlock report/);
  assert.deepEqual(state(), [[], ["pending"]]);
  Deno.removeSync(us.env.P2P_GMAIL_TOKEN);
  const { detail } = await send(us, path, { ...counted, agreed: true });
  assert.match(detail, /^Nobody has signed in.* Nothing was sent\.$/);
  assert.deepEqual(state(), [[], ["unsent"]]);
  us.configure('league.opponent_id = "them"');
  assert.throws(() => checkReporting(us.settings(), true), /needs counted = true/);
});

teamTest("another group's mail from this computer holds up no series", COUNTED, async (us) => {
  await send(us, us.play(), counted);
  const toml = join(us.configure(COUNTED), "game.toml");
  Deno.writeTextFileSync(toml, Deno.readTextFileSync(toml).replace('"us"', '"others"'));
  await assert.doesNotReject(prepareReport(us.settings(), counted));
});

teamTest("a friendly starts without Gmail, and sparring cannot count", FRIENDLY, async (us) => {
  await prepareReport(us.settings(), friendly);
  us.configure("email.enabled = false");
  await prepareReport(us.settings(), friendly);
  us.configure(COUNTED);
  const settings = us.settings(), network = { ...settings.network, opponentUrls: null };
  await assert.rejects(prepareReport({ ...settings, network }, counted), /needs an opponent/);
  assert.deepEqual(us.google.paths, []);
});

teamTest("the subject has our role in sub-game 1, wherever its row is", FRIENDLY, (us) => {
  const series = readSeries(us.play(), "us");
  series.result.sub_games.reverse();
  assert.match(mailFor(series, []).subject, /\(reported by police\)$/);
});

teamTest("the command to copy names a settings folder only if there is one", "", (us) => {
  const settings = us.settings(), series = { ...readSeries(us.play(), "us"), path: "result.json" };
  assert.equal(
    reportCommand({ ...settings, paths: { ...settings.paths, config: null } }, series),
    "gridlock report result.json --group us",
  );
});

teamTest("each refusal by Google is quoted, with its own fix", FRIENDLY, async (us) => {
  const limit = gmailError(403, "rateLimitExceeded", "Slow down.");
  limit.body.error.errors.push({ reason: "another" });
  const proxy = { status: 403, body: "Blocked" };
  for (
    const [reply, attempts, said] of [
      [limit, 3, /^Google answered HTTP 403 \(.*\)\. Try again later\. Nothing was sent\.$/],
      [gmailError(400, "badRequest", "Bad To."), 1, /HTTP 400 \(Bad To\)\. Nothing was sent\.$/],
      [{ status: 429, body: "Busy" }, 3, /Try again later\. Nothing was sent/],
      [gmailError(502, "gateway", "client error (Connect)"), 1, /may have left/],
      [gmailError(400, "badRequest", "unsuccessful tunnel"), 1, /^Google answered HTTP 400/],
      [gmailError(500, "backendError", "Oops"), 1, /Try again later\. This report was handed/],
      [proxy, 1, /may be a proxy's answer/],
    ]
  ) {
    Object.assign(us.google, { fault: reply, paths: [] });
    assert.match((await send(us, us.play(), friendly)).detail, said);
    assert.equal(us.google.paths.filter((path) => path !== "/token").length, attempts);
  }
});

teamTest("a sign-in that cannot be renewed says why, and mails nothing", FRIENDLY, async (us) => {
  const cause = async () => (await send(us, us.play(), friendly)).detail;
  us.google.onToken.push({ status: 400, body: { error: "invalid_request" } });
  assert.match(await cause(), /^Google answered HTTP 400 \(invalid_request\)\. Nothing was sent/);
  us.google.onToken.push(...["A portal's page", null, "Again"].map((body) => ({ body })));
  assert.match(await cause(), /empty or not JSON.*Nothing was sent/);
  await us.google.close();
  assert.match(await cause(), /^Google gave no usable answer \(.*connect.*Nothing was sent/);
  assert.deepEqual(us.google.mails, []);
});

/** Signs in with no file named, and consents as a browser would. */
async function signInAgain(us) {
  let visit;
  await signIn(undefined, us.settings().limits.gmail, (url) => {
    visit = fetch(url).then((page) => page.text());
  }).finally(() => visit);
  return JSON.parse(Deno.readTextFileSync(us.env.P2P_GMAIL_TOKEN));
}

teamTest("a sign-in is renewed without the client file, and by it if there", "", async (us) => {
  const file = us.env.P2P_GMAIL_CREDENTIALS = join(us.home, "client.json");
  const store = (account) =>
    Deno.writeTextFileSync(us.env.P2P_GMAIL_TOKEN, JSON.stringify(account));
  store({ ...CLIENT, refresh_token: "expired" });
  assert.partialDeepStrictEqual(await signInAgain(us), ACCOUNT);
  await checkSignIn(us.settings().limits.gmail);
  us.google.onToken.push({ body: { access_token: "a" } });
  await assert.rejects(signInAgain(us), /no lasting sign-in/);
  await assert.rejects(
    signIn(file, us.settings().limits.gmail, assert.fail),
    /There is no .*client\.json/,
  );
  store({ ...ACCOUNT, client_secret: "" });
  await assert.rejects(signInAgain(us), /There is no .*client\.json\. Give --sign-in the path/);
  Deno.removeSync(us.env.P2P_GMAIL_TOKEN);
  await assert.rejects(signInAgain(us), /There is no .*client\.json/);

  store({ ...ACCOUNT, client_secret: "of an earlier project" });
  Deno.writeTextFileSync(file, JSON.stringify({ installed: CLIENT }));
  assert.partialDeepStrictEqual(await signInAgain(us), ACCOUNT);
});

teamTest("the consent page is Google's own, or else a stand-in's on loopback", "", async (us) => {
  us.env.P2P_GMAIL_CREDENTIALS = join(us.home, "client.json");
  // Nothing is called before the page is opened, so throwing here keeps the test on this machine.
  const shown = (standIn) => {
    us.env.GRIDLOCK_GOOGLE_URL = standIn;
    return signIn(undefined, us.settings().limits.gmail, (url) => {
      throw new Error(url);
    });
  };
  await assert.rejects(shown(""), /https:\/\/accounts\.google\.com\/o\/oauth2\/v2\/auth\?/);
  await assert.rejects(shown("file:///stand-in"), /must be a loopback URL/);
});

teamTest("a counted run starts only if Gmail itself would take a message", COUNTED, async (us) => {
  for (
    const [fault, cause] of [
      [gmailError(403, "accessNotConfigured", "Not used before"), /Enable the Gmail API/],
      [{ status: 400, body: "Blocked" }, /may be a proxy's answer/],
    ]
  ) {
    us.google.fault = fault;
    await assert.rejects(prepareReport(us.settings(), counted), cause);
  }
});

teamTest("a long wait that Gmail asks for is named, and kept to", FRIENDLY, async (us) => {
  const settings = us.settings(), series = readSeries(us.play(), "us");
  // Limits of its own give this test a gatekeeper of its own, whose pause holds up no other.
  settings.limits.gmail.queue += 100;
  us.google.onSend.push(gmailError(429, "rateLimitExceeded", "Limit", { "retry-after": "9000" }));
  assert.match((await sendReport(settings, series, friendly)).detail, /later, in 150 minutes/);
  assert.match((await sendReport(settings, series, friendly)).detail, /^The next call to gmail/);
  assert.equal(us.google.sends.length, 1);
});

teamTest("a teammate's record of a mail outranks our unanswered attempt", COUNTED, async (us) => {
  const path = us.play();
  us.google.onSend.push(gmailError(500, "backendError", "Backend Error"));
  await send(us, path, counted);
  record(join(us.config, "ledger.json"), { ...us.ledger()[0], mail: "sent" });
  await refused(send(us, path, { ...counted, missingFromSent: true }), /mailed already/);
  assert.equal(us.google.mails.length, 1);
});

teamTest(
  "an agreed series with some timeouts is mailed, though the league is a recipient too",
  `${COUNTED}\n[email]\nrecipient = "${LEAGUE_ADDRESS}"`,
  async (us) => {
    const path = us.play({ each: (n) => n > 4 ? { result: "timeout", confirmed: false } : {} });
    await refused(send(us, path, counted), /do not confirm sub-games 5, 6/);
    assert.equal((await send(us, path, { ...counted, agreed: true })).kind, "sent");
    us.configure(
      `league.opponent_id = "them"\n[email]\nsend_friendlies = true\nrecipient = "${LEAGUE_ADDRESS}"`,
    );
    assert.throws(() => checkReporting(us.settings(), false), /Only a counted report/);
  },
);

teamTest("a friendly leaves a counted series against that team in play", COUNTED, async (us) => {
  holdNumber(us.settings());
  const held = us.ledger();
  us.configure(FRIENDLY);
  assert.equal((await reportSeries(us.settings(), us.play(), friendly)).kind, "sent");
  assert.deepEqual(us.ledger(), held);
});

teamTest("the sign-in is kept in the state folder by default", "", (us) => {
  us.env.P2P_GMAIL_TOKEN = "";
  assert.equal(tokenPath(), join(us.env.XDG_STATE_HOME, "gridlock", "gmail_token.json"));
});

teamTest("a result that nests too deep to be mailed is refused when it is read", COUNTED, (us) => {
  const path = us.play(), extra = `{"extra": ${"[".repeat(64)}${"]".repeat(64)},`;
  Deno.writeTextFileSync(path, Deno.readTextFileSync(path).replace("{", extra));
  assert.throws(() => readSeries(path, "us"), {
    name: "UserError",
    message: /deeper than 64 levels/,
  });
});
