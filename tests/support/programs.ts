function needing(program) {
  const { success } = new Deno.Command("sh", { args: ["-c", `command -v ${program}`] })
    .outputSync();
  return (name, fn) => Deno.test({ name: `${name} (${program})`, ignore: !success, fn });
}

/** Tests that are listed as ignored on a machine without the program. CI installs all three. */
export const terminalTest = needing("tmux");
export const browserTest = needing("chromium");
export const processTest = needing("pgrep");
