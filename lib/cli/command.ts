/** 0: done, and every check held. 1: it ran and something did not hold. 2: it could not run. */
export type ExitStatus = 0 | 1 | 2;

export type OptionSpec =
  & { readonly help: string }
  & (
    | { readonly type: "flag" }
    | { readonly type: "text"; readonly value: string }
    /** Items separated by commas. Given again, it adds to them, where any other option is replaced. */
    | { readonly type: "list"; readonly value: string }
    | { readonly type: "choice"; readonly choices: readonly string[] }
    | {
      readonly type: "integer" | "number";
      readonly value: string;
      readonly min: number;
      readonly max: number;
    }
  );

/** A command's usage, from which its help, its parsing and the types of its options all come. */
export interface CommandSpec {
  /** How the operands read in the usage line, such as `PATH...`. Without it none are taken. */
  readonly operands?: string;
  readonly options: Readonly<Record<string, OptionSpec>>;
  /** Each without the program's name, such as `play --role thief`. */
  readonly examples: readonly string[];
}

type OptionValue<Option> = Option extends { type: "flag" } ? boolean
  : Option extends { type: "text" | "list" } ? string
  : Option extends { choices: readonly (infer Choice)[] } ? Choice
  : number;

export interface Arguments<Spec extends CommandSpec = CommandSpec> {
  readonly options: {
    readonly [Name in keyof Spec["options"]]?: OptionValue<Spec["options"][Name]>;
  };
  readonly operands: readonly string[];
}

/** For a command that looks up a team's saved series. */
export const TEAM_OPTIONS = {
  config: {
    type: "text",
    value: "DIR",
    help: "The settings folder (default: config/police, or else the only one here)",
  },
  logs: { type: "text", value: "DIR", help: "Our logs folder (default: logs)" },
  group: { type: "text", value: "ID", help: "Our group id, if not the one in game.toml" },
} as const satisfies CommandSpec["options"];
