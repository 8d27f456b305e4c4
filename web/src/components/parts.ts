import { is, type RindEvent, type ToolCall, type ToolResult } from "../client/index.js";

export type Part = { key: string; agent: string | undefined } & (
  | { kind: "text" | "reasoning"; text: string }
  | { kind: "tool"; id: string; call?: ToolCall; output?: string; result?: RindEvent<"tool:result", ToolResult> }
  | { kind: "event"; event: RindEvent }
);

/** How much of the end of a call's output is kept, in characters. */
const keptOutput = 4000;

/** Turns a message's events into what is drawn: deltas joined, and each call beside its result. */
export function toParts(events: readonly RindEvent[]): Part[] {
  let parts: Part[] = [];
  const write = (event: RindEvent, kind: "text" | "reasoning", text: string) => {
    // Workers write at the same time, so each continues its own last part.
    const last = parts.findLast((part) => part.agent === event.meta?.agent);
    if (last?.kind === kind && event.type !== "assistant:text") last.text += text;
    else parts.push({ key: event.id, agent: event.meta?.agent, kind, text });
  };
  // A call that was approved has no tool:call in the run that carries it out.
  const openCall = ({ id: key, data: { id }, meta }: RindEvent<string, { id: string }>) => {
    const open = parts.findLast((part) => part.kind === "tool" && part.id === id && part.agent === meta?.agent && !part.result);
    if (open?.kind === "tool") return open;
    const fresh: Extract<Part, { kind: "tool" }> = { key, agent: meta?.agent, kind: "tool", id };
    parts.push(fresh);
    return fresh;
  };
  for (const event of events) {
    const base = { key: event.id, agent: event.meta?.agent };
    if (is(event, "assistant:text-delta")) write(event, "text", event.data.delta);
    else if (is(event, "assistant:text")) write(event, "text", event.data.content);
    else if (is(event, "assistant:reasoning-delta")) write(event, "reasoning", event.data.delta);
    else if (is(event, "tool:call")) parts.push({ ...base, kind: "tool", id: event.data.id, call: event.data });
    else if (is(event, "tool:result")) openCall(event).result = event;
    else if (is(event, "tool:output")) {
      const part = openCall(event);
      part.output = ((part.output ?? "") + event.data.text).slice(-keptOutput);
    } else if (is(event, "run:finished")) {
      const { status, text } = event.data;
      // A call that waits for consent is drawn as its approval, and later as its result.
      if (status === "suspended") parts = parts.filter((part) => part.kind !== "tool" || part.result);
      const said = parts.some((part) => part.kind === "text" && part.text.includes(text.trim()));
      if (status === "completed" && text && !said) parts.push({ ...base, kind: "text", text });
      if (status === "cancelled") parts.push({ ...base, kind: "event", event });
    } else if (event.type !== "usage" && event.type !== "approval:request") {
      if (event.type === "todo") parts = parts.filter((part) => part.kind !== "event" || part.event.type !== "todo" || part.agent !== base.agent);
      parts.push({ ...base, kind: "event", event });
    }
  }
  return parts;
}

export interface Group {
  key: string;
  agent: string | undefined;
  parts: Part[];
}

/** Gathers each worker's parts, which arrive mixed with other workers'. A part of the manager's stands alone. */
export function byWorker(parts: Part[]): Group[] {
  const groups: Group[] = [];
  for (const part of parts) {
    const open = groups.findLast(({ agent }) => !agent || agent === part.agent);
    if (open?.agent) open.parts.push(part);
    else groups.push({ key: part.key, agent: part.agent, parts: [part] });
  }
  return groups;
}
