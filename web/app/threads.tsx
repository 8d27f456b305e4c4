// The sidebar's threads: listed, searched, renamed and deleted.
import { Pencil, Search, Trash2 } from "lucide-react";
import { useEffect, useRef, useState, type FocusEvent, type KeyboardEvent, type ReactNode } from "react";
import { RindError, type Thread } from "rind/client";
import { reason, useResource, useWrite } from "./api.js";
import { forgetBeside } from "./beside.js";
import { forgetDraft } from "./drafts.js";
import { recently } from "./format.js";
import { useConfirm } from "./confirm.js";
import type { Listing } from "./records.js";
import { href } from "./route.js";

const pollMs = 2000;
const typingMs = 200;
const marks: Partial<Record<Thread["status"], string>> = { running: "Running", suspended: "Waiting", failed: "Failed" };

type Row = Thread & { excerpt?: string };

export interface Threads {
  list: Thread[];
  reread: () => void;
}

/** The latest threads. They are polled while the tab is shown, since other tabs and the terminal change them too. */
export function useThreads(version: string): Threads {
  const [asked, setAsked] = useState(0);
  const reread = () => setAsked((count) => count + 1);
  const got = useResource<{ threads: Thread[] }>("/threads", `${version} ${asked}`);
  // The wait starts at each answer, so a slow one is never given up for the next.
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setAsked((count) => count + 1), pollMs);
    return () => clearInterval(timer);
  }, [got]);
  return { list: got.value?.threads ?? [], reread };
}

interface ListProps {
  threads: Threads;
  /** The thread that the chat holds, and whether the chat is what is shown. */
  open: string | undefined;
  shown: boolean;
  onLeave: () => void;
}

export function ThreadList({ threads, open, shown, onLeave }: ListProps) {
  const write = useWrite();
  const [ask, question] = useConfirm();
  const [typed, setTyped] = useState("");
  const [query, setQuery] = useState("");
  const [fault, setFault] = useState<string>();
  const [changes, setChanges] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => setQuery(typed.trim()), typingMs);
    return () => clearTimeout(timer);
  }, [typed]);

  /** Sends a change to a thread, and returns its error if it has one. */
  const change = async (method: "PUT" | "DELETE", path: string, body?: object) => {
    const error = await write(method, `/threads/${path}`, body).then(() => undefined, (error: unknown) => error);
    setFault(error ? reason(error) : undefined);
    setChanges((count) => count + 1);
    threads.reread();
    return error;
  };
  const remove = async ({ id, title, status }: Thread) => {
    if (status === "running") {
      setFault("That thread is running. Stop it, and then delete it.");
      return;
    }
    const detail = `“${title}” goes from the terminal’s list too, and can’t be brought back. The files that it changed stay as they are.`;
    if (!(await ask({ title: "Delete this thread?", detail, verb: "Delete" }))) return;
    if (await change("DELETE", id)) return;
    forgetBeside(id);
    if (id === open) location.hash = href({});
    await forgetDraft(id);
  };
  const draw = (row: Row) => (
    <ThreadRow key={row.id} thread={row} current={shown && row.id === open} onLeave={onLeave} onDelete={() => void remove(row)}
      onRename={(title, seen) => change("PUT", `${row.id}/title`, { title, seen })} />
  );
  const version = `${changes} ${threads.list.map(({ id, status }) => id + status).join()}`;
  return (
    <nav className="threads" aria-label="Threads" onClickCapture={() => setFault(undefined)} onInput={() => setFault(undefined)}>
      <label className="thread-search">
        <Search size={14} />
        <input className="rind-input" type="search" aria-label="Search threads" placeholder="Search threads" value={typed}
          onChange={(event) => setTyped(event.target.value)} />
      </label>
      <div className="thread-rows">
        {query ? <Found query={query} version={version} draw={draw} /> : threads.list.map(draw)}
        {!query && threads.list.length === 0 && <p className="rind-muted">No threads yet. Those from the terminal show here too.</p>}
      </div>
      {fault && <p className="rind-fault" role="alert">{fault}</p>}
      {question}
    </nav>
  );
}

function Found({ query, version, draw }: { query: string; version: string; draw: (row: Row) => ReactNode }) {
  const { value, error } = useResource<Listing<Row>>(`/search/threads?q=${encodeURIComponent(query)}`, version);
  if (error) return <p className="rind-fault" role="alert">{error}</p>;
  if (value?.items.length === 0) return <p className="rind-muted" role="status">No thread has those words.</p>;
  return value?.items.map(draw);
}

interface RowProps {
  thread: Row;
  current: boolean;
  onLeave: () => void;
  onDelete: () => void;
  /** Resolves with the error, if there is one. */
  onRename: (title: string, seen: string) => Promise<unknown>;
}

function ThreadRow({ thread: { id, title, status, updated, excerpt }, current, onLeave, onDelete, onRename }: RowProps) {
  /** While it is renamed: the title that is being replaced. After a conflict, that is whichever it has now. */
  const [editing, setEditing] = useState<{ seen?: string }>();
  const link = useRef<HTMLAnchorElement>(null);
  const saving = useRef(false);
  const end = () => {
    link.current?.focus();
    setEditing(undefined);
  };
  const save = async (typed: string): Promise<boolean> => {
    const seen = editing?.seen ?? title;
    saving.current = true;
    const error = typed === seen ? undefined : await onRename(typed, seen);
    saving.current = false;
    if (error instanceof RindError && error.status === 409) setEditing({});
    return !error;
  };
  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>) => {
    if (event.nativeEvent.isComposing || saving.current) return;
    if (event.key === "Enter") void save(event.currentTarget.value).then((saved) => saved && end());
    if (event.key !== "Escape") return;
    event.stopPropagation(); // the menu stays open
    end();
  };
  const onBlur = (event: FocusEvent<HTMLInputElement>) => {
    const ended = event.relatedTarget === link.current;
    if (!ended && !saving.current && editing?.seen !== undefined) void save(event.target.value).then((saved) => saved && setEditing(undefined));
  };
  return (
    <div className="thread" data-current={current}>
      <a ref={link} href={href({ thread: id })} onClick={onLeave} aria-current={current} title={title} tabIndex={editing && -1}>
        <span className="rind-clip">{title}</span>
        <small data-status={status}>{marks[status] ?? recently(updated)}</small>
        {excerpt && excerpt !== title && <span className="rind-muted excerpt">{excerpt}</span>}
      </a>
      {editing ? (
        <input className="rind-input" aria-label="Thread’s name" defaultValue={title} maxLength={200} autoFocus
          onFocus={(event) => event.target.select()} onKeyDown={onKeyDown} onBlur={onBlur} />
      ) : (
        <div className="thread-tools">
          <button type="button" aria-label={`Rename ${title}`} title="Rename" onClick={() => setEditing({ seen: title })}><Pencil size={14} /></button>
          <button type="button" aria-label={`Delete ${title}`} title="Delete" onClick={onDelete}><Trash2 size={14} /></button>
        </div>
      )}
    </div>
  );
}
