export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

export interface Meta {
  runId?: string;
  threadId?: string;
  role?: "user" | "assistant";
  /** The worker that emitted the event, if one did. */
  agent?: string;
}

/** An event to send. The client gives it an id if it has none. */
export interface Input {
  id?: string;
  type: string;
  data?: unknown;
}

export interface RindEvent<Type extends string = string, Data = unknown> {
  id: string;
  type: Type;
  data: Data;
  meta?: Meta;
}

export type Status = "completed" | "suspended" | "cancelled" | "failed";
export type StopReason = "step_limit" | "output_limit" | "refused";
export type Decision = "yes" | "always" | "no";

export interface Attachment {
  name?: string;
  /** Set on what was attached at a terminal. A client can't send one. */
  path?: string;
  /** The file's content in base64. */
  data?: string;
}

export interface ApprovalRequest {
  id: string;
  call_id?: string;
  tool: string;
  summary: string;
  diff?: string;
  command?: string;
  dangerous: boolean;
  /** Why the call needs consent. */
  reason?: string;
  /** What answering "always" would cover. Without it, that answer isn't offered. */
  always?: string;
}

export interface ToolCall {
  id: string;
  name: string;
  arguments: Json;
}

export interface ToolResult {
  id: string;
  name: string;
  content: string;
  is_error: boolean;
  summary?: string;
  diff?: string;
  images?: string[];
  /** What would allow a call that was refused because no one could be asked. */
  needs?: string;
}

export interface TodoItem {
  content: string;
  status: "pending" | "in_progress" | "completed";
}

export interface Usage {
  model?: string;
  /** Absent for a step of the conversation, else a word such as "image" or "summary". */
  purpose?: string;
  input_tokens: number;
  cached_tokens: number;
  cache_write_tokens?: number;
  output_tokens: number;
  /** US dollars, or null when no price is known. */
  cost: number | null;
}

/** The data of each standard event type. Add a program's own by declaration merging. */
export interface EventData {
  "user:text": { content: string; attachments?: Attachment[] };
  "user:command": { name: string; args?: string };
  "assistant:text": { content: string };
  "assistant:text-delta": { delta: string };
  "assistant:reasoning-delta": { delta: string };
  "tool:call": ToolCall;
  "tool:output": { id: string; text: string };
  "tool:result": ToolResult;
  "approval:request": ApprovalRequest;
  "approval:response": { id: string; decision: Decision; note?: string; save?: boolean };
  "ui:action": Record<string, Json>;
  retry: { cause: string; attempt: number; wait_ms: number };
  todo: { items: TodoItem[] | null };
  compaction: { messages: number; summary: string };
  usage: Usage;
  notice: { message: string; warning?: boolean };
  error: { message: string };
  "run:finished": { status: Status; text: string; session?: string; artifacts?: string[]; stop_reason?: StopReason; usage?: Usage };
}

/** Narrows an event by its type. */
export function is<Type extends keyof EventData>(event: RindEvent, type: Type): event is RindEvent<Type, EventData[Type]> {
  return event.type === type;
}

/** A random id. crypto.randomUUID is missing on pages that aren't served securely. */
export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
