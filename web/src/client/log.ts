import { is, type ApprovalRequest, type RindEvent } from "./events.js";

/** Consecutive events of one role in one run. A message that hasn't changed stays the same object. */
export interface Message {
  id: string;
  role: "user" | "assistant";
  runId: string | undefined;
  threadId: string | undefined;
  events: readonly RindEvent[];
  /** Set until the server has echoed the message. */
  sending?: boolean;
}

type Draft = Message & { events: RindEvent[] };

const replyBounds = new Set(["tool:call", "tool:result", "assistant:text", "retry"]);

/** A thread's events, grouped. Adding a batch copies only the messages that it touches. */
export class Log {
  messages: readonly Message[] = [];
  pending: readonly ApprovalRequest[] = [];
  readonly approvals = new Map<string, ApprovalRequest>();
  /** The index of the message that holds each event. */
  readonly #places = new Map<string, number>();

  add(events: readonly RindEvent[]): void {
    const messages = [...this.messages];
    const drafts = new Map<Message, Draft>();
    const edit = (index: number, message: Message): Draft => {
      const draft = drafts.get(message) ?? { ...message, events: [...message.events] };
      drafts.set(draft, draft);
      return (messages[index] = draft);
    };
    for (const event of events) {
      this.#trackApprovals(event);
      if (event.type === "cleared") {
        messages.length = 0;
        this.#places.clear();
      }
      const place = this.#places.get(event.id) ?? -1;
      const holder = messages[place];
      const at = holder?.events.findIndex((old) => old.id === event.id) ?? -1;
      if (holder && at >= 0) {
        edit(place, holder).events[at] = event;
        continue;
      }
      const fresh = messageFor(event);
      const last = messages.at(-1);
      const joins = last?.role === fresh.role && last.runId === fresh.runId;
      const draft = joins ? edit(messages.length - 1, last) : edit(messages.length, { ...fresh, events: [] });
      if (event.type === "retry") draft.events = withoutReply(draft.events, event.meta?.agent);
      draft.events.push(event);
      this.#places.set(event.id, messages.length - 1);
    }
    this.messages = messages;
  }

  #trackApprovals(event: RindEvent): void {
    if (is(event, "approval:request")) {
      this.approvals.set(event.data.id, event.data);
      this.pending = [...this.pending.filter((p) => p.id !== event.data.id), event.data];
    } else if (is(event, "approval:response")) {
      this.pending = this.pending.filter((p) => p.id !== event.data.id);
    } else if (is(event, "tool:result")) {
      this.pending = this.pending.filter((p) => p.call_id !== event.data.id);
    } else if (event.type === "user:text" || event.type === "cleared") {
      this.pending = [];
    }
  }
}

export function messageFor(event: RindEvent): Message {
  const { role = event.type === "user:text" ? "user" : "assistant", runId, threadId } = event.meta ?? {};
  return { id: event.id, role, runId, threadId, events: [event] };
}

/** Drops the deltas of one agent's reply in progress. */
function withoutReply(events: RindEvent[], agent: string | undefined): RindEvent[] {
  const start = events.findLastIndex((e) => e.meta?.agent === agent && replyBounds.has(e.type));
  return events.filter((e, i) => i <= start || e.meta?.agent !== agent || !e.type.endsWith("-delta"));
}
