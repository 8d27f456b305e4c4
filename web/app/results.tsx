import { Clapperboard } from "lucide-react";
import type { ReactNode } from "react";
import { is, type ToolResult } from "rind/client";
import { useRind } from "rind/react";
import { href } from "./route.js";

/** The episode, as SPACE/EPISODE, that a tool has written or exported. */
function episodeOf({ name, content }: ToolResult): string | undefined {
  if (!["write_storyboard", "edit_shot", "export_episode"].includes(name)) return undefined;
  const exported = /^\{\s*"episode":\s*"([^"]+)"/.exec(content)?.[1];
  const [, space, episode] = /^\{\s*"storyboard":\s*"[^"]*spaces\/([^"/]+)\/episodes\/([^"/]+)\//.exec(content) ?? [];
  return exported ?? (space && episode && `${space}/${episode}`);
}

export function EpisodeLink({ result }: { result: ToolResult }) {
  const item = episodeOf(result);
  if (!item) return null;
  return (
    <a className="rind-button" data-variant="outline" data-size="sm" href={href({ view: "episode", item })}>
      <Clapperboard size={14} /><span className="rind-clip">Open {item}</span>
    </a>
  );
}

/** Draws a notice that counts pictures as they are drawn. Any other gives undefined. */
export function drawProgress(id: string, message: string): ReactNode {
  return /^Drew \S+ \(\d+ of \d+\)$/.test(message) ? <Progress id={id} message={message} /> : undefined;
}

/** Progress is shown only until a result follows it. */
function Progress({ id, message }: { id: string; message: string }) {
  const { messages, streaming } = useRind();
  const events = streaming ? (messages.findLast(({ role }) => role !== "user")?.events ?? []) : [];
  const current = events.findLastIndex((event) => event.id === id) > events.findLastIndex((event) => is(event, "tool:result"));
  return current ? <div className="rind-notice">{message}</div> : null;
}
