import { History, Redo2, Undo2 } from "lucide-react";
import { createContext, useContext, useEffect, useMemo, useState, type ReactNode } from "react";
import { is, type EventData, type Message, type RindEvent } from "rind/client";
import { Diff } from "rind/components";
import { useRind } from "rind/react";
import { useRindUI } from "rind/ui";
import { once } from "./actions.js";
import { useResource } from "./api.js";
import { foldArtifacts } from "./artifact-counts.js";
import { command } from "./commands.js";
import { Picture } from "./picture.js";
import type { Listing, Review, Turn, TurnChanges } from "./records.js";
import { href } from "./route.js";

const namedFiles = 8;

interface KnownTurns {
  turns: Turn[];
  /** The turn that each message began, by its event's id. */
  begun: ReadonlyMap<string, Turn>;
  /** Set during a run, and until the turns have been read again. */
  stale: boolean;
}

const TurnsContext = createContext<KnownTurns>({ turns: [], begun: new Map(), stale: true });

/** Pairs turns with messages by their words, newest first: a queued or a refused message begins none, and a card's answer has no words. */
function pair(turns: Turn[], messages: readonly Message[]): Map<string, Turn> {
  let said = messages.flatMap(({ role, sending, events }) => (role === "user" && !sending ? events : [])).filter((event) => is(event, "user:text"));
  const begun = new Map<string, Turn>();
  for (const turn of [...turns].reverse()) {
    const at = said.findLastIndex(({ data }) => (data.content ? data.content === turn.message : turn.message.startsWith("(attached: ")));
    const event = said[at];
    if (!event) continue;
    begun.set(event.id, turn);
    said = said.slice(0, at);
  }
  return begun;
}

/** Reads the thread's turns after each run, for the Undo and Rewind under it. */
export function Turns({ children }: { children: ReactNode }) {
  const { threadId, messages, streaming } = useRind();
  const busy = streaming || messages.at(-1)?.sending === true;
  // The messages as they stood before the run, so that its every word doesn't draw the thread again.
  const [settled, setSettled] = useState(messages);
  if (!busy && settled !== messages) setSettled(messages);
  const version = settled.at(-1)?.events.at(-1)?.id ?? "";
  const { value } = useResource<Listing<Turn>>(`/threads/${encodeURIComponent(threadId)}/turns`, version);
  const [read, setRead] = useState({ value, version });
  if (read.value !== value) setRead({ value, version });
  const stale = busy || read.version !== version;
  const known = useMemo(() => {
    const turns = value?.items ?? [];
    return { turns, begun: pair(turns, settled), stale };
  }, [value, settled, stale]);
  return <TurnsContext value={known}>{children}</TurnsContext>;
}

/** The props of a button that sends a command once. It is never disabled, which would drop the focus. */
function useCommandButton() {
  const { onAction } = useRindUI();
  const { stale } = useContext(TurnsContext);
  return (name: string, args?: string) => ({
    type: "button" as const,
    "aria-disabled": stale,
    onClick: once(() => {
      if (!stale) void onAction(command(name, args));
    }),
  });
}

/** What goes with a message that began a turn: Rewind, and its pictures if the thread was drawn again without them. */
export function TurnStart({ event }: { event: RindEvent<string, EventData["user:text"]> }) {
  const turn = useContext(TurnsContext).begun.get(event.id);
  const sending = useCommandButton();
  if (!turn) return null;
  const redrawn = !event.data.attachments?.some(({ data }) => data);
  return (
    <>
      {redrawn && turn.pictures && <div className="rind-sent redrawn">{turn.pictures.map((path) => <Picture key={path} path={path} alt="Attached picture" />)}</div>}
      <button className="rind-button rewind" data-variant="ghost" data-size="xs" aria-label={`Rewind to before turn ${turn.number}`} {...sending("rewind", String(turn.number))}>
        <History size={13} />Rewind
      </button>
    </>
  );
}

/** What ends a turn that changed files. */
export function Changes({ turn, files, left_out }: TurnChanges) {
  const known = useContext(TurnsContext).turns[turn - 1];
  const sending = useCommandButton();
  const all = files ?? [];
  const undone = all.length > 0 && known?.undoable === false;
  const state = undone ? "undone" : known?.next_redo && "partly undone";
  const { named, summary } = foldArtifacts(all);
  const what = summary || "nothing that can be undone";
  const look = { className: "rind-button", "data-variant": "outline", "data-size": "sm" };
  return (
    <div className="changes" role="group" aria-label={`Changes of turn ${turn}`} data-undone={undone}>
      <header>
        <b>Turn {turn} changed {what}{state && <span className="rind-muted"> · {state}</span>}</b>
        {all.length > 0 && !undone && <button {...look} {...sending("diff", String(turn))}>Review</button>}
        {known?.next_undo && <button {...look} {...sending("undo")}><Undo2 size={14} />Undo</button>}
        {known?.next_redo && <button {...look} {...sending("redo")}><Redo2 size={14} />Redo</button>}
      </header>
      {left_out?.map((sentence) => <p key={sentence} className="rind-muted">{sentence}</p>)}
      {named.length > 0 && (
        <ul>
          {named.slice(0, namedFiles).map(({ path, from, status, added, removed }) => (
            <li key={path}>
              {undone || status === "deleted"
                ? <span className="rind-clip" title={path}><bdi>{path}</bdi></span>
                : <a className="rind-clip" href={href({ view: "file", item: path })} title={path}><bdi>{from && `${from} → `}{path}</bdi></a>}
              {added > 0 && <ins>+{added}</ins>}
              {removed > 0 && <del>−{removed}</del>}
            </li>
          ))}
          {named.length > namedFiles && <li><span>and {named.length - namedFiles} more</span></li>}
        </ul>
      )}
    </div>
  );
}

/** Draws a rewind's report with a button in place of the shell command that ends it. Any other notice gives undefined. */
export function drawRewound(message: string): ReactNode {
  const [, report, session] = /^([^]*) To go on with it as it was: rind resume (\S+)$/.exec(message) ?? [];
  return report && session ? <Rewound report={report} session={session} /> : undefined;
}

function Rewound({ report, session }: { report: string; session: string }) {
  const sending = useCommandButton();
  return (
    <>
      <div className="rind-notice" data-lines={report.includes("\n")}>{report}</div>
      <button className="rind-button" data-variant="outline" data-size="sm" {...sending("resume", session)}>
        <History size={14} />Open the conversation as it was
      </button>
    </>
  );
}

export function ReviewView({ title, diff, left_out }: Review) {
  return (
    <div className="review">
      <b>{title}</b>
      {left_out?.map((sentence) => <div key={sentence} className="rind-notice" data-warning>{sentence}</div>)}
      {diff ? <Diff text={diff} /> : <div className="rind-muted">No files differ.</div>}
    </div>
  );
}

/**
 * Acts on a rewind or a switch once its run has finished, and returns the message that a rewind gave back.
 * Only runs that this page started count: the thread keeps their events, and reading it again must not move the reader.
 */
export function useMoves(): { text: string } | undefined {
  const { subscribeToRuns, refresh } = useRind();
  const [returned, setReturned] = useState<{ text: string }>();
  useEffect(() => {
    const act = (event: RindEvent) => {
      if (is(event, "switch")) location.hash = href({ thread: event.data.thread });
      if (!is(event, "rewound")) return;
      setReturned({ text: event.data.message });
      void refresh();
    };
    return subscribeToRuns((events) => events.forEach(act));
  }, [subscribeToRuns, refresh]);
  return returned;
}
