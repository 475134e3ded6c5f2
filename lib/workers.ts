/**
 * Starts the Worker whose entry file is at `path` from the project's root. A bundle keeps that
 * layout with `.js` files, which is why every Worker starts here.
 */
export function startWorker(
  path: `${string}.worker.ts`,
  permissions: Deno.PermissionOptions = "inherit",
): Worker {
  return new Worker(new URL(`../${path}`, import.meta.url), {
    type: "module",
    deno: { permissions },
  });
}
