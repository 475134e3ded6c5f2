import { pointOf, type Rules } from "../chase/mod.ts";

export function counted(amount: number, noun: string): string {
  return `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function describeTerms({ size, barrierQuota, start }: Rules): string {
  return `${size}×${size} board, ${counted(barrierQuota, "barrier")}, ` +
    `police on [${pointOf(size, start.police)}], thief on [${pointOf(size, start.thief)}]`;
}
