/** Claude, over the Messages API or through the user's own Claude Code. */
import { join } from "node:path";
import { z } from "zod";
import { stateFolder } from "../../platform/folders.ts";
import { messageOf } from "../../platform/text.ts";
import {
  addressIn,
  apiKeyIn,
  type ChatSetup,
  jsonOrText,
  ModelError,
  post,
  type Prompt,
  type Provider,
  type Reply,
  Tokens,
} from "./model.ts";

const ANTHROPIC_URL = "https://api.anthropic.com";
const API_VERSION = "2026-10-21";
/** The last version that takes a temperature. The two agree on all else that we send. */
const TEMPERATURE_VERSION = "2023-06-01";

/** Claude 4.5 and earlier refuse adaptive thinking and think only within a budget of tokens. */
const BUDGET_ONLY = /claude-([a-z]+-)?(3|4(?![-.][6-9]))/;
const LEAST_BUDGET = 1024;
/** The share of the longest reply that such a model may think for, at each effort. */
const BUDGET_SHARES = new Map<ChatSetup["thinking"], number>([
  [true, 0.5],
  ["low", 0.25],
  ["medium", 0.5],
  ["high", 0.75],
  ["xhigh", 0.75],
  ["max", 0.75],
]);

/** Claude Code reports it in the same way. */
const Usage = z.object({
  input_tokens: Tokens,
  cache_creation_input_tokens: Tokens,
  cache_read_input_tokens: Tokens,
  output_tokens: Tokens,
}).transform((used) => ({
  tokensIn: used.input_tokens + used.cache_creation_input_tokens + used.cache_read_input_tokens,
  tokensOut: used.output_tokens,
}));

/** Loose, because every block must go back as it came, the signature of its thinking included. */
const Block = z.looseObject({ type: z.string() });
const Message = z.object({
  content: z.array(Block),
  stop_reason: z.string().nullish(),
  usage: Usage,
});
const ToolUse = z.object({
  type: z.literal("tool_use"),
  id: z.string(),
  name: z.string(),
  input: z.unknown(),
});

/** Claude over the Messages API, at `ANTHROPIC_BASE_URL` if that is set. */
export function claudeApi(model: string): Provider {
  const written = Deno.env.get("ANTHROPIC_BASE_URL")?.trim() || ANTHROPIC_URL;
  const host = written.replace(/\/v1(\/messages)?\/*$/, "");
  const base = addressIn(host, "ANTHROPIC_BASE_URL", ANTHROPIC_URL);
  const apiKey = apiKeyIn("ANTHROPIC_API_KEY", "from the Claude Console");
  const endpoint = { service: "Anthropic", base, path: "/v1/messages", apiKey };
  return ({ system, tools, maxTokens, thinking, temperature }) => {
    const history: object[] = [];
    const version = temperature === undefined ? API_VERSION : TEMPERATURE_VERSION;
    const versioned = { ...endpoint, headers: { "anthropic-version": version } };
    const request = {
      model,
      system,
      max_tokens: maxTokens,
      temperature,
      ...thinkingOf(BUDGET_ONLY.test(model) ? asBudget(thinking, maxTokens) : thinking),
      ...tools.length > 0 && {
        tools: tools.map(({ name, description, inputSchema }) => (
          { name, description, input_schema: inputSchema }
        )),
        // Each turn repeats the whole game so far, which costs a tenth when read from the cache.
        cache_control: { type: "ephemeral" },
      },
    };
    return async (prompt, signal) => {
      const asked = { role: "user", content: contentOf(prompt) };
      const response = await post(versioned, { ...request, messages: [...history, asked] }, signal);
      const message = Message.safeParse(response).data;
      if (!message) {
        throw new ModelError(
          "The answer is not one from the Messages API. Check ANTHROPIC_BASE_URL.",
        );
      }
      history.push(asked);
      // The API refuses an empty message, and joins two user messages in a row.
      if (message.content.length > 0) history.push({ role: "assistant", content: message.content });
      return replyOf(message);
    };
  };
}

/** An effort that Anthropic does not have is left for it to refuse. */
function asBudget(thinking: ChatSetup["thinking"], maxTokens: number): ChatSetup["thinking"] {
  const share = BUDGET_SHARES.get(thinking);
  return share === undefined ? thinking : Math.max(LEAST_BUDGET, Math.floor(share * maxTokens));
}

function thinkingOf(thinking: ChatSetup["thinking"]): object {
  if (thinking === undefined) return {};
  if (thinking === false || thinking === "none") return { thinking: { type: "disabled" } };
  if (typeof thinking === "number") {
    return { thinking: { type: "enabled", budget_tokens: thinking } };
  }
  return {
    thinking: { type: "adaptive", display: "summarized" },
    ...thinking !== true && { output_config: { effort: thinking } },
  };
}

function contentOf(prompt: Prompt): string | object[] {
  if (typeof prompt === "string") return prompt;
  return prompt.map(({ call, text, isError }) => (
    { type: "tool_result", tool_use_id: call.id, content: text, is_error: isError }
  ));
}

function replyOf({ content, usage, stop_reason }: z.infer<typeof Message>): Reply {
  const said = (type: "text" | "thinking"): string =>
    content.filter((block) => block.type === type).map((block) => block[type]).join("\n");
  return {
    text: said("text"),
    thinking: said("thinking"),
    refusal: stop_reason === "refusal" ? "The model declined to answer." : "",
    calls: content.flatMap((block) => ToolUse.safeParse(block).data ?? []),
    cutShort: stop_reason === "max_tokens" || stop_reason === "model_context_window_exceeded",
    ...usage,
  };
}

/**
 * The user's settings are read, as a sign-in may be kept there. `--safe-mode` leaves out their
 * hooks, plug-ins, MCP servers and CLAUDE.md, and an empty `--tools` the built-in tools.
 */
const WORDS_ONLY = [
  ["--print", "--output-format", "json"],
  ["--tools", ""],
  ["--strict-mcp-config", "--safe-mode"],
  ["--setting-sources", "user"],
  ["--disable-slash-commands", "--no-session-persistence"],
].flat();

const Result = z.object({
  type: z.literal("result"),
  is_error: z.boolean(),
  result: z.string().default(""),
  usage: Usage,
});

/** The user's own Claude Code, asked one question at a time, with no shell and no tools. */
export function claudeCli(model: string): Provider {
  return ({ system }) => async (prompt, signal) => {
    if (typeof prompt !== "string") throw new TypeError("claude_cli has no tools to answer.");
    const args = [...WORDS_ONLY, "--system-prompt", system, `--model=${model}`];
    const child = await start(args, signal);
    // Claude Code attaches the file that an @path names. Our prompts are JSON, so this reads the same.
    const input = new Blob([prompt.replaceAll("@", "\\u0040")]).stream();
    // A program that exits without reading is explained by its output, not by the broken pipe.
    const [output] = await Promise.all([child.output(), input.pipeTo(child.stdin).catch(() => {})]);
    return printedReply(output);
  };
}

async function start(args: string[], signal: AbortSignal): Promise<Deno.ChildProcess> {
  // An empty folder, so that nothing from the user's project joins the prompt.
  const cwd = join(stateFolder(), "claude_cli");
  await Deno.mkdir(cwd, { recursive: true });
  signal.throwIfAborted();
  try {
    const env = { MAX_THINKING_TOKENS: "0" };
    const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    return new Deno.Command("claude", { args, cwd, env, signal, ...pipes }).spawn();
  } catch (error) {
    throw new ModelError(`claude could not be started. Is it on PATH? ${messageOf(error)}`);
  }
}

function printedReply({ code, stdout, stderr }: Deno.CommandOutput): Reply {
  const [printed, complaint] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  // With `verbose` in the user's configuration it prints every message, and the result last.
  const answer = Result.safeParse([jsonOrText(printed)].flat().at(-1)).data;
  if (!answer || answer.is_error) {
    const key = Deno.env.get("ANTHROPIC_API_KEY")?.trim();
    const cause = (answer?.result || complaint).trim() || "it printed no result";
    const words = `claude failed with status ${code}: ${cause}`;
    throw new ModelError(key ? words.replaceAll(key, "[key]") : words);
  }
  return { text: answer.result, calls: [], cutShort: false, ...answer.usage };
}
