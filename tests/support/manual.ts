/** The code blocks of a page of the manual, by their language. */
export function blocksIn(page) {
  const text = Deno.readTextFileSync(new URL(`../../docs/${page}`, import.meta.url));
  return Object.fromEntries(
    text.matchAll(/^```(\w+)\n([^]*?)^```$/gm).map((block) => block.slice(1)),
  );
}
