import { MessageSquare, SquarePen } from "lucide-react";
import type { Thread } from "rind/client";
import { ThemeToggle } from "rind/components";
import { recently } from "./format.js";
import type { Project } from "./records.js";
import { href } from "./route.js";
import { views } from "./views.js";

interface SidebarProps {
  project: Project | undefined;
  threads: Thread[];
  view: string | undefined;
  /** The thread that is open, unless it is new. */
  thread: string | undefined;
  onLeave: () => void;
}

const marks: Partial<Record<Thread["status"], string>> = { running: "Running", suspended: "Waiting", failed: "Failed" };

export function Sidebar({ project, threads, view, thread, onLeave }: SidebarProps) {
  const link = (to: string, here: boolean) => ({ href: to, onClick: onLeave, "aria-current": here });
  return (
    <>
      <aside className="sidebar" aria-label="Project">
        <div className="brand">
          <img src="icon.svg" alt="" width={30} height={30} />
          <b className="rind-clip" title={project?.root}>{project?.project ?? "rind"}</b>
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
        <nav className="threads" aria-label="Threads">
          <div className="eyebrow">Threads</div>
          {threads.length === 0 && <p className="rind-muted">None yet. Sessions from the terminal show here too.</p>}
          {threads.map(({ id, title, status, updated }) => (
            <a key={id} {...link(href({ thread: id }), !view && id === thread)} title={title}>
              <span className="rind-clip">{title || "Untitled"}</span>
              <small data-status={status}>{marks[status] ?? recently(updated)}</small>
            </a>
          ))}
        </nav>
        <ThemeToggle />
      </aside>
      <div className="scrim" onClick={onLeave} />
    </>
  );
}
