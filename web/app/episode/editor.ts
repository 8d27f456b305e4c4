import { createContext, useCallback, useContext, useEffect, useMemo, useRef, useState } from "react";
import { RindError } from "rind/client";
import { reason, useResource, useWrite } from "../api.js";
import { useRemembered } from "../remembered.js";
import type { Board, EpisodeView, Line, Shot } from "./records.js";

/** A board as it was seen, and what the user made of it. */
interface Edit {
  base: Board;
  board: Board;
}

type Settlement = { prevail: true } | { yield: true };

export interface Editor {
  /** The episode's route. */
  path: string;
  view: EpisodeView;
  /** The storyboard with the user's changes, saved or not. */
  board: Board;
  saved: boolean;
  /** Why the changes were not saved. A clash is with someone else's change. */
  fault?: { message: string; clash: boolean };
  edit: (change: (board: Board) => Board) => void;
  /** Takes the last saved change back. It is missing if there is none. */
  undo?: () => void;
  /** Saves again. After a clash, it needs to be told what becomes of the user's side of that. */
  retry: (settlement?: Settlement) => void;
  discard: () => void;
}

const typingPauseMs = 400;

/** A line that is being retyped has no words for a moment, and can't be saved so. */
function finished(board: Board): boolean {
  return board.shots.every(({ lines = [] }) => lines.every(({ text }) => text.trim()));
}

/** A tab can store about 5 MB in all. */
const maxHistoryLength = 300_000;

/** Returns as many of the last edits as there is room to remember. */
function newestOf(edits: Edit[]): Edit[] {
  let length = 0;
  const lastTooMany = edits.findLastIndex((edit) => {
    length += JSON.stringify(edit).length;
    return length > maxHistoryLength;
  });
  return edits.slice(Math.min(lastTooMany + 1, edits.length - 1));
}

/** The saved changes that can be taken back. The tab keeps those of the episode that was changed last, so that its storage never fills. */
function useHistory(path: string): [Edit[], (edits: Edit[]) => void] {
  const [kept, keep] = useRemembered<{ path?: string; edits: Edit[] }>("storyboard-history", { edits: [] });
  const history = useMemo(() => (kept.path === path ? kept.edits : []), [kept, path]);
  return [history, useCallback((edits: Edit[]) => keep({ path, edits: newestOf(edits) }), [keep, path])];
}

/** Keeps unsaved changes for the tab, through a reload or a look at another page. */
function useDraft(path: string): [Edit | undefined, (change: (draft: Edit | undefined) => Edit | undefined) => void] {
  const key = `rind-storyboard ${path}`;
  const [draft, setDraft] = useState(() => (JSON.parse(sessionStorage.getItem(key) ?? "null") as Edit | null) ?? undefined);
  useEffect(() => {
    if (!draft) {
      sessionStorage.removeItem(key);
      return;
    }
    sessionStorage.setItem(key, JSON.stringify(draft));
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [key, draft]);
  return [draft, setDraft];
}

/** Follows an episode, and saves the user's changes to its storyboard as they pause. */
export function useEditorOf(path: string): { editor?: Editor; error?: string } {
  const write = useWrite();
  const [saves, setSaves] = useState(0);
  const { value: read, error } = useResource<EpisodeView>(path, String(saves));
  // A save's answer stands until the next read, which starts after it.
  const [answer, setAnswer] = useState<{ view: EpisodeView; after: EpisodeView | undefined }>();
  const view = answer && answer.after === read ? answer.view : read;
  const newestRead = useRef(read);
  useEffect(() => {
    newestRead.current = read;
  }, [read]);

  const [draft, setDraft] = useDraft(path);
  const [history, setHistory] = useHistory(path);
  const [fault, setFault] = useState<Editor["fault"]>();
  const [saving, setSaving] = useState(false);
  const undoing = useRef<Board>(undefined);

  const save = useCallback(
    async (sent: Edit, settlement?: Settlement) => {
      setSaving(true);
      try {
        const saved = await write<EpisodeView>("PUT", `${path}/storyboard`, { ...sent, ...settlement });
        setAnswer({ view: saved, after: newestRead.current });
        setSaves((count) => count + 1);
        setDraft((now) => (!now || now.board === sent.board ? undefined : { base: sent.board, board: now.board }));
        if (undoing.current !== sent.board && sent.base.shots.length > 0) setHistory([...history, sent]);
        setFault(undefined);
      } catch (refusal) {
        setFault({ message: reason(refusal), clash: refusal instanceof RindError && refusal.status === 409 });
      } finally {
        setSaving(false);
      }
    },
    [write, path, setDraft, history, setHistory],
  );
  useEffect(() => {
    if (!draft || saving || fault || !finished(draft.board)) return;
    const timer = setTimeout(() => void save(draft), typingPauseMs);
    return () => clearTimeout(timer);
  }, [draft, saving, fault, save]);

  const editor = useMemo((): Editor | undefined => {
    if (!view) return undefined;
    const last = draft ? undefined : history.at(-1);
    return {
      path, view, fault, board: draft?.board ?? view.storyboard, saved: !draft,
      edit(change) {
        setDraft((now) => ({ base: now?.base ?? view.storyboard, board: change(now?.board ?? view.storyboard) }));
        if (!fault?.clash) setFault(undefined);
      },
      undo: last && (() => {
        undoing.current = last.base;
        setHistory(history.slice(0, -1));
        setDraft(() => ({ base: last.board, board: last.base }));
      }),
      retry: (settlement) => void (draft && save(draft, settlement)),
      discard() {
        setDraft(() => undefined);
        setFault(undefined);
      },
    };
  }, [path, view, fault, draft, history, save, setDraft, setHistory]);
  return { editor, error };
}

export const EditorContext = createContext<Editor | undefined>(undefined);

export function useEditor(): Editor {
  const editor = useContext(EditorContext);
  if (!editor) throw new Error("useEditor needs an EditorContext above it");
  return editor;
}

export function withShot(id: string, change: (shot: Shot) => Partial<Shot>): (board: Board) => Board {
  return (board) => ({ ...board, shots: board.shots.map((shot) => (shot.id === id ? { ...shot, ...change(shot) } : shot)) });
}

/** With no change, the line is removed. */
export function withLine(id: string, index: number, change: Partial<Line> | undefined): (board: Board) => Board {
  return withShot(id, ({ lines = [] }) => ({ lines: lines.flatMap((line, i) => (i !== index ? [line] : change ? [{ ...line, ...change }] : [])) }));
}

export function undrawnIn(board: Board): number {
  return board.shots.filter(({ image, clip }) => !image && !clip).length;
}

export function moved<T>(items: T[], from: number, to: number): T[] {
  const rest = items.filter((_, i) => i !== from);
  return [...rest.slice(0, to), ...items.slice(from, from + 1), ...rest.slice(to)];
}
