// Runs Cargo in the workspace.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The package's folder. */
export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/**
 * Gives what the command prints.
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export function cargo([command, ...args], env = {}) {
  return execFileSync("cargo", [command, "--quiet", "--locked", ...args], {
    cwd: join(ROOT, "../.."),
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
}
