import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { countedSoFar, entriesOf, record } from "../../lib/league/season/ledger.ts";
import { canonical } from "../../lib/league/protocol/json.ts";
import {
  confirmSent,
  prepareReport,
  reportSeries,
  sendReport,
} from "../../lib/league/season/report/mod.ts";
import { LEAGUE_ADDRESS } from "../../lib/league/season/report/mail.ts";
import { readSeries } from "../../lib/league/season/result.ts";
import { gmailError, INVALID_GRANT, SCOPE } from "./google_stand_in.ts";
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
