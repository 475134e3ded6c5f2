/**
 * React and Ink's colours configure themselves from `process.env` as they load, so this module must
 * be evaluated before any other that imports them or holds JSX. It changes only what libraries in
 * this process read; the real environment, which child processes inherit, stays as it is.
 */
import process from "node:process";

/** Whether screens may use colour. Without it they must say everything in characters. */
export const COLOUR: boolean = !Deno.noColor;

process.env = { ...process.env, NODE_ENV: "production", ...(COLOUR ? {} : { FORCE_COLOR: "0" }) };
