import { z } from "zod";
import { isLoopback } from "../../platform/network.ts";
import { messageOf } from "../../platform/text.ts";
import {
  apiKeyIn,
  asFunction,
  type ChatSetup,
  jsonOrText,
  MALFORMED_CALL,
  MalformedCall,
  ModelError,
  post,
  type Prompt,
  type Provider,
  type Reply,
  Tokens,
} from "./model.ts";

const Words = z.string().catch("");

/** Loose, because Gemini and OpenRouter add signatures that they want back with the next turn. */
const Said = z.looseObject({
  content: z.string().nullish(),
  tool_calls: z.array(z.looseObject({
    id: z.string().nullish(),
    function: z.looseObject({ name: z.string(), arguments: z.unknown() }),
  })).nullish(),
});

/** Servers disagree on the name of the thinking. */
const Aside = z.object({ refusal: Words, reasoning: Words, reasoning_content: Words });

const Completion = z.object({
  choices: z.array(z.object({ message: Said, finish_reason: Words })).min(1),
  usage: z.object({ prompt_tokens: Tokens, completion_tokens: Tokens, total_tokens: Tokens })
    .nullish(),
});

const Failure = z.object({ message: z.string(), code: z.int().catch(502) }).nullable().catch(null);

/** Where an answer whose own status is 200 may tell of a failure. */
const Ending = z.object({
  error: Failure,
  choices: z.array(z.object({ error: Failure, finish_reason: Words, native_finish_reason: Words }))
    .catch([]),
});

/** How OpenRouter, vLLM and DeepSeek end a reply that the service broke off. */
const BROKEN_OFF = ["error", "abort", "insufficient_system_resource"];

/** From GPT-5.4 on. OpenAI's own advice names an API and a field that the user cannot choose. */
const NO_TOOLS_WHILE_THINKING = /Function tools with reasoning_effort are not supported/;

/** A model behind the Chat Completions API. `keyVariable` is null for a server that takes no key. */
export function openAi(model: string, base: URL, keyVariable: string | null): Provider {
  const service = base.hostname === "api.openai.com" ? "OpenAI" : base.host;
  const apiKey = keyVariable === null ? undefined : apiKeyIn(keyVariable);
  const endpoint = { service, base, path: "/chat/completions", apiKey };
  // Every server knows `max_tokens` but OpenAI's reasoning models, and few know its successor.
  let limitField = "max_tokens";

  async function complete(request: object, limit: number, signal: AbortSignal): Promise<unknown> {
    const field = limitField;
    try {
      return await post(endpoint, { ...request, [field]: limit }, signal);
    } catch (error) {
      if (NO_TOOLS_WHILE_THINKING.test(messageOf(error))) {
        const advice = "Add +mode=text to the mind, or +thinking=off.";
        throw new ModelError(
          `${model} cannot both think and call tools in this API. ${advice}`,
          400,
        );
      }
      if (field !== "max_tokens" || !/max_completion_tokens/.test(messageOf(error))) throw error;
      limitField = "max_completion_tokens";
      return complete(request, limit, signal);
    }
  }

  return (setup) => {
    const history: object[] = [{ role: "system", content: setup.system }];
    const request = { ...requestOf(setup, isLoopback(base.href)), model };
    return async (prompt, signal) => {
      const asked = messagesOf(prompt), messages = [...history, ...asked];
      const response = await complete({ ...request, messages }, setup.maxTokens, signal);
      throwIfBrokenOff(response, service);
      const completion = Completion.safeParse(response).data;
      if (!completion) {
        throw new ModelError(`${service} gave no chat completion. Should its address end in /v1?`);
      }
      const reply = replyOf(completion, history.length);
      history.push(...asked, echoOf(completion.choices[0].message, reply));
      return reply;
    };
  };
}

function throwIfBrokenOff(response: unknown, service: string): void {
  const { error, choices: [choice] } = Ending.parse(Object(response));
  const failure = error ?? choice?.error;
  const cause = failure?.message ?? (choice?.native_finish_reason || choice?.finish_reason);
  const words = `${service} answered: ${cause}`;
  if (MALFORMED_CALL.test(words)) throw new MalformedCall(words);
  if (failure || BROKEN_OFF.includes(choice?.finish_reason)) {
    throw new ModelError(words, failure?.code);
  }
}

function requestOf(
  { tools, temperature, seed, thinking, extra }: ChatSetup,
  local: boolean,
): object {
  const efforts = { true: "medium", false: "none" };
  return {
    temperature,
    seed,
    reasoning_effort: typeof thinking === "boolean" ? efforts[`${thinking}`] : thinking,
    // llama.cpp and vLLM have their switch in the model's template. Hosted services refuse the field.
    ...local && thinking !== undefined && {
      chat_template_kwargs: { enable_thinking: thinking !== false && thinking !== "none" },
    },
    ...tools.length > 0 && { tools: tools.map(asFunction) },
    ...extra,
  };
}

function messagesOf(prompt: Prompt): object[] {
  if (typeof prompt === "string") return [{ role: "user", content: prompt }];
  return prompt.map(({ call, text }) => ({ role: "tool", tool_call_id: call.id, content: text }));
}

function replyOf({ choices, usage }: z.infer<typeof Completion>, turn: number): Reply {
  const [{ message, finish_reason }] = choices, aside = Aside.parse(message);
  // A server with no parser for the model's thinking leaves it in the text.
  const [, inline = "", text] = /^(?:\s*<think>(.*?)(?:<\/think>\s*|$))?(.*)$/s
    .exec(message.content ?? "")!;
  const { prompt_tokens = 0, completion_tokens = 0, total_tokens = 0 } = usage ?? {};
  return {
    text,
    thinking: aside.reasoning_content || aside.reasoning || inline.trim(),
    refusal: aside.refusal || (finish_reason === "content_filter" ? "The reply was filtered." : ""),
    calls: (message.tool_calls ?? []).map(({ id, function: called }, index) => (
      { id: id || `call_${turn}_${index}`, name: called.name, input: inputOf(called.arguments) }
    )),
    cutShort: finish_reason === "length",
    tokensIn: prompt_tokens,
    // Gemini counts its thinking in the total alone.
    tokensOut: Math.max(completion_tokens, total_tokens - prompt_tokens),
  };
}

/** Text that is not JSON stays text, which the caller refuses as the model's own mistake. */
function inputOf(written: unknown): unknown {
  return typeof written === "string" ? jsonOrText(written || "{}") : written;
}

/** The model's turn as a server takes it back: with no nulls, and no arguments that are not JSON. */
function echoOf(message: z.infer<typeof Said>, { calls, text }: Reply): object {
  const toolCalls = message.tool_calls?.map((call, index) => {
    const { id, name, input } = calls[index];
    const written = JSON.stringify(typeof input === "object" && input !== null ? input : {});
    return { ...call, id, type: "function", function: { name, arguments: written } };
  });
  return {
    role: "assistant",
    content: text,
    ...calls.length > 0 && { tool_calls: toolCalls },
    reasoning_content: message.reasoning_content ?? undefined,
    reasoning_details: message.reasoning_details ?? undefined,
  };
}
