import type {
  CallToolResult,
  Tool as ListedTool,
  ToolAnnotations,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { UserError } from "../../platform/errors.ts";
import { suggestionFor } from "../../platform/spelling.ts";
import { printable } from "../../platform/text.ts";

export interface Progress {
  readonly progress: number;
  readonly total?: number;
  readonly message: string;
}

/** One call in flight. */
export interface Call {
  readonly signal: AbortSignal;
  /** Says how to read the call's progress, for a client that asked to be told. */
  watch(read: (elapsedSeconds: number) => Progress): void;
}

/** A tool over some `Context`, the state of one client's session. */
export interface Tool<Context> {
  readonly listing: ListedTool;
  /** Mistakes that the client can put right come back as tool errors. */
  call(context: Context, args: Record<string, unknown>, call: Call): Promise<CallToolResult>;
}

export const READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
export const CHANGES: ToolAnnotations = {
  readOnlyHint: false,
  destructiveHint: false,
  idempotentHint: false,
  openWorldHint: false,
};

interface Definition<Context, Input extends z.ZodObject, Output extends z.ZodObject> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly annotations: ToolAnnotations;
  readonly input: Input;
  readonly output: Output;
  run(
    context: Context,
    input: z.output<Input>,
    call: Call,
  ): z.output<Output> | Promise<z.output<Output>>;
  /** The result for clients that read only text. Its JSON by default. */
  text?(output: z.output<Output>): string;
}

export function defineTool<Context, Input extends z.ZodObject, Output extends z.ZodObject>(
  definition: Definition<Context, Input, Output>,
): Tool<Context> {
  const { name, title, description, annotations, input, output, text = JSON.stringify } =
    definition;
  const inputSchema = schemaOf(input);
  return {
    listing: { name, title, description, annotations, inputSchema, outputSchema: schemaOf(output) },
    async call(context, args, call): Promise<CallToolResult> {
      try {
        refuseUnknown(name, args, Object.keys(input.shape));
        const parsed = input.safeParse(tidied(args, inputSchema), { reportInput: true });
        if (!parsed.success) {
          throw new UserError(parsed.error.issues.slice(0, 5).map(complaint).join(" "));
        }
        const result = await definition.run(context, parsed.data, call);
        return {
          content: [{ type: "text", text: text(result) }],
          structuredContent: result,
          ..."error" in result && { isError: true },
        };
      } catch (error) {
        if (error instanceof UserError) return refusal(error.message);
        throw error;
      }
    },
  };
}

export function refusal(text: string): CallToolResult {
  return { content: [{ type: "text", text }], isError: true };
}

function schemaOf(shape: z.ZodObject): ListedTool["inputSchema"] {
  // The keywords we use mean the same in every dialect, and some clients know only their own.
  const { $schema: _, ...schema } = z.toJSONSchema(shape, { io: "input" });
  return schema as ListedTool["inputSchema"];
}

/** A misspelt argument would otherwise leave its default in force without a word. */
function refuseUnknown(tool: string, args: Record<string, unknown>, known: string[]): void {
  const unknown = Object.keys(args).find((name) => !known.includes(name));
  // Some clients cannot call a tool without an argument, and make one up.
  if (unknown === undefined || known.length === 0) return;
  const meant = suggestionFor(unknown, known);
  throw new UserError(
    `${tool} has no argument "${printable(unknown, 40)}". ` +
      (meant ? `Did you mean ${meant}?` : `Its arguments are: ${known.join(", ")}.`),
  );
}

/** Takes arguments as small models write them: null for absent, quoted numbers, any letter case. */
function tidied(
  args: Record<string, unknown>,
  { properties = {} }: ListedTool["inputSchema"],
): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(properties).map(([name, schema]) => {
      const value = args[name] ?? undefined;
      const { type, enum: choices } = schema as { type?: string; enum?: unknown };
      if (typeof value !== "string") return [name, value];
      if (type === "string") return [name, choices ? value.trim().toLowerCase() : value];
      return [name, Number.isFinite(parseFloat(value) - Number(value)) ? Number(value) : value];
    }),
  );
}

function complaint({ path, message, input }: z.core.$ZodIssue): string {
  const name = path.join(".");
  if (input === undefined) return `The argument ${name} is required.`;
  const got = typeof input === "object" ? "" : `, but got ${printable(JSON.stringify(input), 40)}`;
  return `Bad argument ${name}. ${message}${got}.`;
}
