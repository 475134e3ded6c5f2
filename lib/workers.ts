import { fileURLToPath } from "node:url";
import { ownCode, ownFile } from "./installation.ts";

/**
 * Starts the Worker whose entry file is at `path` from the project's root, however the program was
 * installed. Whatever else it may do, it may read our own code, which it loads on demand.
 */
export function startWorker(
  path: `${string}.worker.ts`,
  permissions: Deno.PermissionOptions = "inherit",
): Worker {
  const deno = { permissions: withOwnCode(permissions) };
  return new Worker(ownFile(path), { type: "module", deno });
}

function withOwnCode(permissions: Deno.PermissionOptions): Deno.PermissionOptions {
  if (permissions === "inherit") return permissions;
  const { read = false, ...others } = permissions === "none" ? {} : permissions;
  if (read === true || read === "inherit") return permissions;
  return { ...others, read: [...read || [], ...ownCode().map((url) => fileURLToPath(url))] };
}
