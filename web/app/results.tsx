import { Clapperboard } from "lucide-react";
import type { MouseEvent } from "react";
import type { ToolResult } from "rind/client";
import { useRind } from "rind/react";
import { episodeIn, showStoryboard } from "./beside.js";
import { href, readRoute } from "./route.js";

/** The episode, as SPACE/EPISODE, that a tool has written or exported. */
function episodeOf({ name, content }: ToolResult): string | undefined {
  if (!["write_storyboard", "edit_shot", "export_episode"].includes(name)) return undefined;
  const exported = /^\{\s*"episode":\s*"([^"]+)"/.exec(content)?.[1];
  const [, space, episode] = /^\{\s*"storyboard":\s*"[^"]*spaces\/([^"/]+)\/episodes\/([^"/]+)\//.exec(content) ?? [];
  return exported ?? (space && episode && `${space}/${episode}`);
}

export function EpisodeLink({ result }: { result: ToolResult }) {
  const { threadId } = useRind();
  const item = episodeOf(result);
  if (!item) return null;
  // An episode that is already open stays at its shot.
  const stayIfOpen = (event: MouseEvent) => {
    if (episodeIn(readRoute()) !== item || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    showStoryboard();
  };
  return (
    <a className="rind-button" data-variant="outline" data-size="sm" href={href({ view: "episode", item, thread: threadId })} onClick={stayIfOpen}>
      <Clapperboard size={14} /><span className="rind-clip">Open {item}</span>
    </a>
  );
}
