// Runs Cargo in the workspace.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The package's folder. */
export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/**
 * Gives what the command prints. Its progress goes to the terminal.
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export function cargo([command, ...args], env = {}) {
  return execFileSync("cargo", [command, "--locked", ...args], {
    cwd: join(ROOT, "../.."),
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
}
