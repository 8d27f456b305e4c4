import { MessageSquare, SquarePen } from "lucide-react";
import { ThemeToggle } from "rind/components";
import type { Project } from "./records.js";
import { href } from "./route.js";
import { ThreadList, type Threads } from "./threads.js";
import { views } from "./views.js";

interface SidebarProps {
  project: Project | undefined;
  threads: Threads;
  view: string | undefined;
  /** The thread that is open, unless it is new. */
  thread: string | undefined;
  onLeave: () => void;
}

export function Sidebar({ project, threads, view, thread, onLeave }: SidebarProps) {
  const link = (to: string, here: boolean) => ({ href: to, onClick: onLeave, "aria-current": here });
  return (
    <>
      <aside className="sidebar" aria-label="Project">
        <div className="brand">
          <img src="icon.svg" alt="" width={30} height={30} />
          <b className="rind-clip" title={project?.root}>{project?.project || "rind"}</b>
          <a className="rind-button" data-variant="ghost" data-size="icon" aria-label="New thread" title="New thread" href={href({})} onClick={onLeave}>
            <SquarePen size={17} />
          </a>
        </div>
        <nav aria-label="Pages">
          <a {...link(href(thread ? { thread } : {}), !view)}><MessageSquare size={16} />Chat</a>
          {views.map(({ name, title, Icon }) => (
            <a key={name} {...link(href({ view: name }), name === view)}><Icon size={16} />{title}</a>
          ))}
        </nav>
        <ThreadList threads={threads} open={thread} shown={!view} onLeave={onLeave} />
        <ThemeToggle />
      </aside>
      <div className="scrim" onClick={onLeave} />
    </>
  );
}
