import { useRind } from "../react/index.js";
import type { Drawn } from "../ui/index.js";
import { Markdown } from "./markdown.js";
import { letteringStyle, token } from "./tokens.js";

export function Text(p: Drawn<"text">) {
  return <span id={p.id} className="rind-text" style={letteringStyle(p)}>{p.value ?? p.content}</span>;
}

export function Heading({ level = 2, ...p }: Drawn<"heading">) {
  return <div id={p.id} role="heading" aria-level={level} className="rind-heading" style={letteringStyle(p)}>{p.value}</div>;
}

export function MarkdownNode(p: Drawn<"markdown">) {
  return <div id={p.id} style={letteringStyle(p)}><Markdown text={p.value} /></div>;
}

export function StreamingText({ markdown = true, ...p }: Drawn<"streamingText">) {
  const value = useRind()
    .messages.flatMap((message) => message.events.filter((event) => event.type === p.eventType))
    .map((event) => event.data as { delta?: string; text?: string; content?: string })
    .map((data) => data.delta ?? data.text ?? data.content)
    .join("");
  return markdown ? <MarkdownNode {...p} value={value} /> : <Text {...p} value={value} />;
}

export function Badge(p: Drawn<"badge">) {
  return <span id={p.id} className="rind-badge" data-variant={p.variant ?? "secondary"} style={{ fontSize: token("size", p.size) }}>{p.label}</span>;
}
