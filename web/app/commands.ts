import type { Input } from "rind/client";
import type { Suggestion } from "rind/components";
import type { Choice, Project } from "./records.js";

export function command(name: string, args = ""): Input {
  return { type: "user:command", data: { name, args } };
}

export function isCommand({ type, data }: Input, name: string): boolean {
  return type === "user:command" && (data as { name: string }).name.toLowerCase() === name;
}

/** Reads a draft as a slash command, as the terminal does. One that starts with a path, such as /tmp/a.png, isn't. */
export function interpret(draft: string): Input | undefined {
  const [, name, args] = /^\/([^\s/\\.*]+)(?:\s+([^]*))?$/.exec(draft.trim()) ?? [];
  return name === undefined ? undefined : command(name, args);
}

/** Completes a command's name, or the file or character after an @. */
export async function suggest(draft: string, commands: Project["commands"], complete: (prefix: string) => Promise<Choice[]>): Promise<Suggestion[]> {
  if (/^\/\S*$/.test(draft)) {
    return commands
      .filter(({ name }) => name.startsWith(draft.slice(1).toLowerCase()))
      .sort((a, b) => Number(`/${b.name}` === draft) - Number(`/${a.name}` === draft))
      .map(({ name, args, help }) => ({ label: `/${name} ${args ?? ""}`, detail: help, draft: `/${name} ` }));
  }
  const prefix = /(?:^|\s)@(\S*)$/.exec(draft)?.[1];
  if (prefix === undefined) return [];
  const before = draft.slice(0, draft.length - prefix.length);
  return (await complete(prefix)).map(({ value, detail }) => ({ label: value, detail, draft: `${before}${/\s/.test(value) ? `"${value}"` : value} ` }));
}
