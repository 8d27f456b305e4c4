#!/usr/bin/env node
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { binary, fail } from "./binary.js";

try {
  const rind = spawn(binary(), process.argv.slice(2), { stdio: "inherit" });
  rind.on("error", fail);
  rind.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
  process.on("SIGTERM", () => rind.kill("SIGTERM"));
  process.on("SIGHUP", () => rind.kill("SIGHUP"));
  process.on("SIGINT", () => {
    // A terminal sends Ctrl+C to rind itself, and a second one means "quit now".
    if (![0, 1, 2].some((descriptor) => isatty(descriptor))) rind.kill("SIGINT");
  });
} catch (error) {
  fail(error);
}
