import { Bot, Check, ChevronRight, Circle, CircleCheck, CircleDot, LoaderCircle, Minus, X } from "lucide-react";
import { memo, type ReactNode } from "react";
import { is, type ApprovalRequest, type Json, type Message, type RindEvent, type ToolCall, type ToolResult } from "../client/index.js";
import { RindRenderer, type UINode } from "../ui/index.js";
import { Answered } from "./answered.js";
import { Sent } from "./attachments.js";
import { Diff, reveal } from "./code.js";
import { Markdown } from "./markdown.js";
import { Image } from "./media.js";
import { LiveOutput } from "./output.js";
import { byWorker, toParts, type Part } from "./parts.js";

interface MessageProps {
  message: Message;
  /** Whether the message is still growing. */
  live: boolean;
  approvals: ReadonlyMap<string, ApprovalRequest>;
  renderEvent?: (event: RindEvent) => ReactNode;
  renderAfter?: (event: RindEvent) => ReactNode;
}

export const MessageView = memo(function MessageView(p: MessageProps) {
  const { role, sending, events } = p.message;
  const after = (part: Part) => {
    const event = part.kind === "event" ? part.event : part.kind === "tool" && part.result;
    return event ? p.renderAfter?.(event) : undefined;
  };
  return (
    <div className="rind-message" data-role={role} data-sending={sending}>
      {byWorker(toParts(events)).map(({ key, agent, parts }) => {
        const drawn = parts.map((part) => <div key={part.key} className="rind-part">{drawPart(part, p)}{after(part)}</div>);
        if (!agent) return drawn[0];
        return (
          <div key={key} className="rind-worker" role="group" aria-label={`Worker ${agent}`}>
            <div className="rind-worker-name"><Bot size={14} /> {agent}</div>
            {drawn}
          </div>
        );
      })}
    </div>
  );
});

function drawPart(part: Part, p: MessageProps): ReactNode {
  switch (part.kind) {
    case "text":
      return part.agent ? <Fold title="Report"><Markdown text={part.text} /></Fold> : <Markdown text={part.text} />;
    case "reasoning":
      return <Fold title="Reasoning"><Markdown text={part.text} /></Fold>;
    case "tool": {
      const approved = part.call ? undefined : [...p.approvals.values()].findLast(({ call_id }) => call_id === part.id);
      return <Tool name={part.call?.name ?? approved?.tool} call={part.call} output={part.output} result={part.result?.data} live={p.live} />;
    }
    case "event":
      return p.renderEvent?.(part.event) ?? (p.message.role === "user" ? drawInput(part.event, p.approvals) : drawEvent(part.event));
  }
}

function Fold({ title, children }: { title: ReactNode; children: ReactNode }) {
  return (
    <details className="rind-fold">
      <summary>{title}<ChevronRight className="rind-chevron" size={14} /></summary>
      <div>{children}</div>
    </details>
  );
}

const clip = (text: string, most: number) => (text.length > most ? `${text.slice(0, most)}…` : text);
function Tool({ name, call, output, result, live }: { name?: string; call?: ToolCall; output?: string; result?: ToolResult; live: boolean }) {
  const values = Object.values(call?.arguments ?? {}) as Json[];
  const subject = values.find((value) => typeof value === "string") ?? "";
  const outcome = result?.summary || (result?.is_error ? result.content : "");
  const about = outcome.includes(subject) ? outcome : [clip(subject, 60), outcome].filter(Boolean).join(" · ");
  const [Glyph, state] = result ? (result.is_error ? [X, "failed"] : [Check, "done"]) : live ? [LoaderCircle, "running"] : [Minus, "interrupted"];
  const title = (
    <>
      <Glyph size={14} data-state={state} role="img" aria-label={state} />
      <b>{result?.name ?? name}</b>
      <span className="rind-clip">{clip(about, 300)}</span>
    </>
  );
  return (
    <>
      <Fold title={title}>
        {call && <pre className="rind-output" tabIndex={0}>{reveal(JSON.stringify(call.arguments, null, 2))}</pre>}
        {result?.content && <pre className="rind-output" tabIndex={0}>{result.content}</pre>}
      </Fold>
      {output && !result && <LiveOutput text={output} />}
      {result?.diff && <Diff text={result.diff} />}
      {result?.images && <div className="rind-images">{result.images.map((path) => <Image key={path} src={path} alt={path} />)}</div>}
    </>
  );
}

function drawInput(event: RindEvent, approvals: MessageProps["approvals"]): ReactNode {
  if (is(event, "user:text")) {
    return (
      <>
        <Sent files={event.data.attachments} />
        {event.data.content && <div className="rind-bubble">{event.data.content}</div>}
      </>
    );
  }
  if (is(event, "user:command")) return <div className="rind-bubble"><code>/{event.data.name} {event.data.args}</code></div>;
  if (is(event, "approval:response")) {
    const { id, decision, note, save } = event.data;
    const request = approvals.get(id);
    const verdict = { yes: "Approved", always: save ? "Always allowed in this project" : "Always allowed", no: "Declined" }[decision];
    return <div className="rind-answer"><b>{verdict}</b> {reveal(request?.command ?? request?.summary ?? "")}{note && ` — ${note}`}</div>;
  }
  return is(event, "ui:action") ? <Answered data={event.data} /> : null;
}

function drawEvent(event: RindEvent): ReactNode {
  if (event.type === "ui") return <div className="rind-surface"><RindRenderer node={event.data as UINode} /></div>;
  if (/^agent:.+:input$/.test(event.type)) return <div className="rind-muted">{(event.data as { content?: string }).content}</div>;
  if (event.type === "run:finished") return <div className="rind-muted">Stopped.</div>;
  if (is(event, "error")) return <div className="rind-fault" role="alert">{event.data.message}</div>;
  if (is(event, "notice")) return <div className="rind-notice" data-warning={event.data.warning} data-lines={event.data.message.includes("\n")}>{event.data.message}</div>;
  if (is(event, "retry")) {
    const { cause, attempt, wait_ms } = event.data;
    return <div className="rind-notice" data-warning>{cause}. Trying again after {Math.ceil(wait_ms / 1000)} s (attempt {attempt}).</div>;
  }
  if (is(event, "compaction")) return <Fold title={`${event.data.messages} earlier messages were summarised`}><Markdown text={event.data.summary} /></Fold>;
  if (!is(event, "todo") || !event.data.items?.length) return null;
  return (
    <ul className="rind-todo" aria-label="Tasks">
      {event.data.items.map(({ content, status }, i) => {
        const Glyph = status === "completed" ? CircleCheck : status === "in_progress" ? CircleDot : Circle;
        return <li key={i} data-status={status}><Glyph size={15} role="img" aria-label={status.replace("_", " ")} />{content}</li>;
      })}
    </ul>
  );
}
