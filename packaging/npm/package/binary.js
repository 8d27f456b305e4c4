import { createHash } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";

/** @param {string} name */
const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/**
 * Returns the path of this platform's binary. The first call unpacks it, and
 * keeps it only if its SHA-256 is the one recorded when the package was built.
 */
export function binary() {
  const platform = `${process.platform}-${process.arch}`;
  const path = here(`rind-${platform}${process.platform === "win32" ? ".exe" : ""}`);
  if (existsSync(path)) return path;

  /** @type {Record<string, string | undefined>} */
  const checksums = JSON.parse(readFileSync(here("checksums.json"), "utf8"));
  const expected = checksums[platform];
  if (!expected) {
    throw new Error(`this package has no binary for ${platform}, only for ${Object.keys(checksums).join(", ")}; build rind with Go`);
  }
  const bytes = gunzipSync(readFileSync(here(`binaries/${platform}.gz`)));
  const actual = createHash("sha256").update(bytes).digest("hex");
  if (actual !== expected) {
    throw new Error(`the binary for ${platform} has SHA-256 ${actual}, not ${expected}; get the package again`);
  }
  // Two first runs may race, and neither may start half a file.
  const staged = `${path}.${process.pid}`;
  writeFileSync(staged, bytes, { mode: 0o755 });
  renameSync(staged, path);
  return path;
}

/**
 * Ends the process with an error's message and no stack.
 * @param {unknown} error
 * @returns {never}
 */
export function fail(error) {
  console.error(`rind: ${error instanceof Error ? error.message : error}`);
  process.exit(1);
}
