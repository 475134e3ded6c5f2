import { z } from "zod";
import {
  addressIn,
  apiKeyIn,
  type ChatSetup,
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
export const Usage = z.object({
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
  const endpoint = {
    service: "Anthropic",
    base: addressIn(
      written.replace(/\/v1(\/messages)?\/*$/, ""),
      "ANTHROPIC_BASE_URL",
      ANTHROPIC_URL,
    ),
    path: "/v1/messages",
    apiKey: apiKeyIn("ANTHROPIC_API_KEY", "from the Claude Console"),
  };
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
