import { fileURLToPath } from "node:url";
import { ownCode, ownFile } from "./installation.ts";

/**
 * Starts the Worker whose entry file is at `path` from the project's root, however the program was
 * installed. One that may read a list of paths may also read our own code, which plug-ins import.
 */
export function startWorker(
  path: `${string}.worker.ts`,
  permissions: Deno.PermissionOptions = "inherit",
): Worker {
  if (typeof permissions === "object" && Array.isArray(permissions.read)) {
    const code = ownCode().map((url) => fileURLToPath(url));
    permissions = { ...permissions, read: [...permissions.read, ...code] };
  }
  return new Worker(ownFile(path), { type: "module", deno: { permissions } });
}
