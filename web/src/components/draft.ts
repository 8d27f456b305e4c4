import { useEffect, useState } from "react";
import type { Attachment } from "../client/index.js";
import { useRind } from "../react/index.js";

/** A message that has left the composer, and that the server isn't known to have. */
export interface Unsent {
  /** The id of its event. */
  id: string;
  text: string;
  files: Attachment[];
  /** Whether it was sent during a run. */
  queued: boolean;
}

/** All that would be lost with a composer. */
export interface Draft {
  text: string;
  files: Attachment[];
  unsent: Unsent[];
}

export interface DraftKeeping {
  /** What onDraft was last given for this thread. It is read once. */
  initialDraft?: Draft;
  onDraft?: (draft: Draft) => void;
}

export function prepend(text: string, draft: Draft): Draft {
  return { ...draft, text: [text, draft.text].filter(Boolean).join("\n") };
}

/** Forgets an unsent message if the server took it, and otherwise puts it back in the box. */
export function settle(draft: Draft, id: string, taken: boolean): Draft {
  const message = draft.unsent.find((unsent) => unsent.id === id);
  if (!message) return draft;
  const rest = { ...draft, unsent: draft.unsent.filter((unsent) => unsent !== message) };
  return taken ? rest : { ...prepend(message.text, rest), files: [...message.files, ...rest.files] };
}

/** A composer's draft. A message that an earlier composer left unsent may yet be taken, so it comes back only once the run has ended without it. */
export function useDraft({ initialDraft, onDraft }: DraftKeeping) {
  const { messages, refresh } = useRind();
  const [draft, setDraft] = useState<Draft>(initialDraft ?? { text: "", files: [], unsent: [] });
  const [inherited] = useState(draft.unsent);
  const [idle, setIdle] = useState(false);
  useEffect(() => {
    if (inherited.length > 0) void refresh().then(() => setIdle(true));
  }, [inherited, refresh]);

  const waiting = inherited.findLast((message) => draft.unsent.includes(message));
  if (waiting) {
    const taken = messages.some(({ events }) => events.some(({ id }) => id === waiting.id));
    if (taken || idle) setDraft(settle(draft, waiting.id, taken));
  }

  useEffect(() => {
    onDraft?.(draft);
  }, [onDraft, draft]);
  return [draft, setDraft] as const;
}
