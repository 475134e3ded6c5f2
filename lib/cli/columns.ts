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
