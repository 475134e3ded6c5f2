import assert from "node:assert/strict";
import { isTransient } from "../../lib/models/gatekeeper/mod.ts";
import { claudeApi } from "../../lib/models/providers/claude.ts";
import { ollama } from "../../lib/models/providers/ollama.ts";
import { openAi } from "../../lib/models/providers/openai.ts";
import {
  anthropicError,
  anthropicServer,
  environment,
  KEY,
  ollamaServer,
  openAiError,
  openAiServer,
} from "../support/models.ts";

const ask = (provider, setup = {}) =>
  provider({ system: "", tools: [], maxTokens: 9, ...setup })("a", new AbortController().signal);

function askClaude(url, key = KEY) {
  using _set = environment({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key });
  return ask(claudeApi("m"));
}

Deno.test("an address may end as the service's own examples do", async () => {
  await using claude = anthropicServer(() => ({ text: "hi" }));
  await using local = ollamaServer(() => ({ text: "hi" }));
  for (const end of ["", "/", "/v1", "/v1/", "/v1/messages"]) {
    assert.equal((await askClaude(claude.url + end)).text, "hi", end);
  }
  for (const end of ["", "/", "/api", "/api/chat/", "/v1", "/v1/"]) {
    assert.equal((await ask(ollama("m", local.url + end))).text, "hi", end);
  }
});

Deno.test("a wrong address is named, without its query", async () => {
  await using server = openAiServer(() => new Response("<html>Sign in</html>"));
  const { origin } = new URL(server.url);
  await assert.rejects(ask(openAi("m", new URL(`${origin}?key=hunter2`), null)), {
    message: `${origin.slice(7)} answered 404: no page. ` +
      `Check the address: the call went to ${origin}/chat/completions.`,
  });
  await assert.rejects(
    ask(openAi("m", new URL(server.url), null)),
    /is not JSON\. Check the address: the call went to \S+\/v1\/chat\/completions\.$/,
  );
});

Deno.test("a redirect to another host takes no key there, and is named", async () => {
  await using other = anthropicServer(() => ({ text: "It got the key." }));
  await using first = anthropicServer(() => Response.redirect(`${other.url}/v1/messages`, 307));
  await assert.rejects(askClaude(first.url), {
    message: "Anthropic answered 401: invalid API key. " +
      `The call was redirected to ${other.url}/v1/messages. Check the address.`,
  });
});

Deno.test("an error in plain text is quoted briefly, and a web page is not", async () => {
  const bodies = [`no upstream for ${KEY}\n`, "x".repeat(9000), "\n<html>Down</html>"];
  await using server = anthropicServer((_, at) => new Response(bodies[at], { status: 503 }));
  for (const said of ["no upstream for [key]", `${"x".repeat(399)}…`, "Service Unavailable"]) {
    await assert.rejects(askClaude(server.url), { message: `Anthropic answered 503: ${said}` });
  }
});

Deno.test("an endless answer is dropped, and not asked for again", async () => {
  const pull = (stream) => stream.enqueue(new Uint8Array(2 ** 20));
  await using server = ollamaServer(() => new Response(new ReadableStream({ pull })));
  const error = await ask(ollama("m", server.url)).catch((error) => error);
  assert.equal(error.message, "The answer from Ollama is over 16 MB.");
  assert.equal(isTransient(error), false);
});

Deno.test("a key in quotes is refused before it is sent", () => {
  for (const key of [`"${KEY}"`, `'${KEY}'`]) {
    assert.throws(() => askClaude("http://127.0.0.1:1", key), /ANTHROPIC_API_KEY holds .*a quote/);
  }
});

/** Refuses what Anthropic's documentation says that each generation and API version refuses. */
function strictClaude(budgetOnly) {
  return anthropicServer(({ model, thinking, output_config, ...body }, _, { headers }) => {
    const isOld = budgetOnly.includes(model), budget = thinking?.budget_tokens;
    const refused = isOld && (thinking?.type === "adaptive" || output_config) ||
      thinking?.type === "enabled" && !(isOld && budget >= 1024 && budget < body.max_tokens) ||
      "temperature" in body && headers.get("anthropic-version") !== "2023-06-01";
    return refused ? anthropicError(400, "invalid_request_error", model) : { text: "hi" };
  });
}

Deno.test("each Claude is asked to think in the form that it takes", async () => {
  const old = [
    ...["claude-haiku-4-5", "claude-haiku-4-5-20251001", "claude-opus-4-1", "claude-sonnet-4-0"],
    ...["claude-sonnet-4-20250514", "claude-3-7-sonnet-latest", "anthropic/claude-opus-4.5"],
  ];
  const recent = ["claude-sonnet-4-6", "claude-opus-4.8", "claude-haiku-5-5", "claude-fable-5"];
  await using claude = strictClaude(old);
  using _set = environment({ ANTHROPIC_BASE_URL: claude.url, ANTHROPIC_API_KEY: KEY });
  const sent = async (model, thinking, maxTokens = 8192) => {
    await ask(claudeApi(model), { thinking, maxTokens });
    const request = claude.requests.at(-1);
    return request.thinking.budget_tokens ?? request.output_config?.effort ?? request.thinking.type;
  };
  for (const model of [...old, ...recent]) {
    const forms = [];
    for (const thinking of [true, "low", "max", "none"]) forms.push(await sent(model, thinking));
    const wanted = old.includes(model) ? [4096, 2048, 6144] : ["adaptive", "low", "max"];
    assert.deepEqual(forms, [...wanted, "disabled"], model);
  }
  assert.equal(await sent(old[0], "low", 1500), 1024);
});

Deno.test("a temperature goes to the version of Anthropic's API that takes one", async () => {
  await using claude = strictClaude([]);
  using _set = environment({ ANTHROPIC_BASE_URL: claude.url, ANTHROPIC_API_KEY: KEY });
  await ask(claudeApi("claude-haiku-4-5"), { temperature: 0 });
  assert.equal(claude.requests[0].temperature, 0);
});

Deno.test("a model that cannot think while it has tools is answered with our own settings", async () => {
  const said =
    "Function tools with reasoning_effort are not supported for m in /v1/chat/completions.";
  await using server = openAiServer(() => openAiError(400, said));
  const error = await ask(openAi("m", new URL(server.url), null)).catch((error) => error);
  assert.match(error.message, /Add \+mode=text to the mind, or \+thinking=off/);
  assert.equal(isTransient(error), false);
});

Deno.test("a service is not offered HTTP/2, whose one dead connection would take every call", async () => {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const failed = assert.rejects(askClaude(`https://127.0.0.1:${listener.addr.port}`));
  const connection = await listener.accept(), hello = new Uint8Array(4096);
  await connection.read(hello);
  connection.close();
  await failed;
  // TLS lists the protocols in the clear, each after its length.
  const text = new TextDecoder().decode(hello);
  assert.ok(text.includes("\x08http/1.1") && !text.includes("\x02h2\x08"));
});
