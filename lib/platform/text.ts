/**
 * Makes outside text safe to print on one line: control characters, line separators and
 * bidirectional overrides become spaces, and anything past `limit` characters is cut.
 */
export function printable(text: string, limit: number = 400): string {
  const cut = text.length > limit ? `${text.slice(0, limit - 1)}…` : text;
  return cut.toWellFormed().replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, " ");
}

/** {@link printable} for a message of our own that may span lines. */
export function printableLines(text: string): string {
  return text.split("\n").map((line) => printable(line, 2000)).join("\n");
}

/** `count(1, "move")` is "1 move", `count(2, "move")` is "2 moves". */
export function count(amount: number, noun: string): string {
  return `${grouped(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** `grouped(12345)` is "12,345". Not `toLocaleString`, whose first call takes 20 ms. */
export function grouped(amount: number): string {
  return String(amount).replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** "No space left on device", without the error number and path that Deno adds. */
export function systemCause(error: unknown): string {
  return messageOf(error).replace(/ \(os error.*/s, "");
}

/**
 * A share out of 100. Only all reads as 100 and only none as 0, so one in 10,000 does not round
 * away.
 */
export function percentage(share: number, decimals: number = 0): string {
  if (share === 0 || share === 1) return String(100 * share);
  const least = 10 ** -decimals;
  return Math.min(100 - least, Math.max(least, 100 * share)).toFixed(decimals);
}

/** Rows as aligned text. The first is the heading; columns of figures align to the right. */
export function textTable(rows: readonly (readonly string[])[]): string {
  const columns = rows[0].map((_, column) => ({
    width: rows.reduce((widest, row) => Math.max(widest, row[column].length), 0),
    figures: rows.slice(1).every((row) => /^(-?$|-?\d)/.test(row[column])),
  }));
  const aligned = (text: string, column: number): string => {
    const { width, figures } = columns[column];
    return figures ? text.padStart(width) : text.padEnd(width);
  };
  return rows.map((row) => row.map(aligned).join("  ").trimEnd()).join("\n");
}
