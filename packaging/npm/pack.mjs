// Builds the npm package from GoReleaser's output, beside which it leaves the tarball.
//
//   node packaging/npm/pack.mjs [DIST]
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const root = fileURLToPath(new URL("../..", import.meta.url));
const dist = resolve(process.argv[2] ?? join(root, "dist"));
const stage = join(dist, "npm");

/** @type {{ type: string, path: string, goos: string, goarch: string }[]} */
const artifacts = JSON.parse(readFileSync(join(dist, "artifacts.json"), "utf8"));
/** @type {{ version: string }} */
const { version } = JSON.parse(readFileSync(join(dist, "metadata.json"), "utf8"));
const binaries = artifacts.filter((artifact) => artifact.type === "Binary");
if (binaries.length === 0) throw new Error(`${dist} holds no binaries; run goreleaser release --snapshot --clean`);

rmSync(stage, { recursive: true, force: true });
cpSync(join(root, "packaging/npm/package"), stage, { recursive: true });
copyFileSync(join(root, "LICENSE"), join(stage, "LICENSE"));
mkdirSync(join(stage, "binaries"));

/** @type {Record<string, string>} */
const checksums = {};
for (const { path, goos, goarch } of binaries) {
  const platform = `${goos === "windows" ? "win32" : goos}-${goarch === "amd64" ? "x64" : goarch}`;
  const bytes = readFileSync(resolve(root, path));
  checksums[platform] = createHash("sha256").update(bytes).digest("hex");
  writeFileSync(join(stage, "binaries", `${platform}.gz`), gzipSync(bytes));
}
writeFileSync(join(stage, "checksums.json"), `${JSON.stringify(checksums, null, 2)}\n`);

const manifest = join(stage, "package.json");
writeFileSync(manifest, `${JSON.stringify({ ...JSON.parse(readFileSync(manifest, "utf8")), version }, null, 2)}\n`);
const tarball = execSync("npm pack --silent --pack-destination ..", { cwd: stage, encoding: "utf8" });
console.log(join(dist, tarball.trim()));
