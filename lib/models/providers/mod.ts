/** Language models behind one interface and behind the gatekeeper. */
import { UserError } from "../../platform/errors.ts";
import { isLoopback } from "../../platform/network.ts";
import {
  type CallOptions,
  gatekeeperFor,
  type RateLimits,
  type ServiceLimits,
} from "../gatekeeper/mod.ts";
import { claudeApi, claudeCli } from "./claude.ts";
import {
  addressIn,
  type Chat,
  type ChatSetup,
  ModelError,
  type Prompt,
  type Provider,
  type Reply,
} from "./model.ts";
import { ollama } from "./ollama.ts";
import { openAi } from "./openai.ts";

/** A service that takes longer than this over one reply is taken to be down. */
const REPLY_SECONDS = 300;

const OPENAI_URL = "https://api.openai.com/v1";
const UNMETERED = { perMinute: 1e6, daily: Infinity, burstCalls: 1e9 };

export interface ModelChoice {
  readonly provider: "claude_api" | "ollama" | "claude_cli" | "openai";
  /** Null means the provider's default. `openai` has none. */
  readonly model: string | null;
  readonly ollamaUrl: string;
  /** For `openai`, in place of `OPENAI_BASE_URL`. */
  readonly baseUrl?: string;
  /** The environment variable with `openai`'s key. */
  readonly keyVariable?: string;
}

export interface TimedReply extends Reply {
  /** The service's own time, without the wait for our rate limits. */
  readonly seconds: number;
}

/** Starts a conversation, each turn of which passes the gatekeeper. */
export type Model = (
  setup: ChatSetup,
) => (prompt: Prompt, options?: CallOptions) => Promise<TimedReply>;

/** What a gatekeeper stands in front of. */
export interface ModelService {
  readonly name: string;
  readonly limits: ServiceLimits;
}

export function serviceOf(choice: ModelChoice, limits: RateLimits): ModelService {
  if (choice.provider === "ollama") return { name: "ollama", limits: limits.ollama };
  if (choice.provider !== "openai") return { name: "anthropic", limits: limits.anthropic };
  const { host, href } = endpointOf(choice), name = host.replace(/[^\w.]+/g, "-");
  // A server on this machine charges nothing, and slows a caller down by itself.
  return { name, limits: isLoopback(href) ? { ...limits.default, ...UNMETERED } : limits.default };
}

/** Throws a `UserError` if the provider cannot be set up, as when its key is missing. */
export function loadModel(choice: ModelChoice, service: ModelService): Model {
  const provider = providerOf(choice);
  const gatekeeper = gatekeeperFor(service.name, service.limits);
  // A model that always thinks, or never does, may refuse to be told not to.
  let hasThinkingSwitch = true;
  return (setup) => {
    const unswitched = { ...setup, thinking: undefined };
    let switchedOff = setup.thinking === false && hasThinkingSwitch;
    let chat = provider(setup.thinking === false && !switchedOff ? unswitched : setup);
    const attempt = async (prompt: Prompt, signal?: AbortSignal): Promise<TimedReply> => {
      try {
        return await timedTurn(chat, prompt, signal);
      } catch (error) {
        if (!switchedOff || !refusesThinkingSwitch(error)) throw error;
        hasThinkingSwitch = switchedOff = false;
        chat = provider(unswitched);
        return timedTurn(chat, prompt, signal);
      }
    };
    return (prompt, options = {}) =>
      gatekeeper.call(() => attempt(prompt, options.signal), options);
  };
}

async function timedTurn(chat: Chat, prompt: Prompt, signal?: AbortSignal): Promise<TimedReply> {
  const silence = AbortSignal.timeout(REPLY_SECONDS * 1000), started = performance.now();
  try {
    const reply = await chat(prompt, AbortSignal.any([silence, signal ?? silence]));
    return { ...reply, seconds: (performance.now() - started) / 1000 };
  } catch (error) {
    throw silence.aborted ? new ModelError(`No reply came in ${REPLY_SECONDS} s.`) : error;
  }
}

function refusesThinkingSwitch(error: unknown): boolean {
  return error instanceof ModelError && error.status === 400 &&
    /think|reason|chat_template/i.test(error.message);
}

function providerOf(choice: ModelChoice): Provider {
  const { provider, model, ollamaUrl } = choice;
  switch (provider) {
    case "claude_api":
      return claudeApi(model ?? "claude-haiku-4-5");
    case "ollama":
      return ollama(model ?? "llama3.2", ollamaUrl);
    case "claude_cli":
      // Claude Code's own default is its largest model.
      return claudeCli(model ?? "haiku");
    case "openai":
      if (model === null) throw new UserError("The openai provider needs the name of a model.");
      return openAi(model, endpointOf(choice), keyVariableOf(choice));
  }
}

function endpointOf({ baseUrl }: Pick<ModelChoice, "baseUrl">): URL {
  const written = baseUrl?.trim() || Deno.env.get("OPENAI_BASE_URL")?.trim() || OPENAI_URL;
  const name = baseUrl ? "base_url" : "OPENAI_BASE_URL";
  const url = addressIn(
    written.replace(/\/chat\/completions\/?$/, ""),
    name,
    "http://localhost:8080/v1",
  );
  if (url.username + url.password === "") return url;
  throw new UserError(`${name} must have no name or password in it.`);
}

/** `OPENAI_API_KEY` belongs to the environment's own endpoint, and no other is sent it unasked. */
function keyVariableOf(choice: ModelChoice): string | null {
  if (choice.keyVariable !== undefined) return choice.keyVariable;
  const { origin } = endpointOf(choice), isSet = Boolean(Deno.env.get("OPENAI_API_KEY")?.trim());
  const wanted = origin === endpointOf({}).origin &&
    (isSet || origin === new URL(OPENAI_URL).origin);
  return wanted ? "OPENAI_API_KEY" : null;
}
