import { ArrowUp, Clock, Paperclip, Square } from "lucide-react";
import { useCallback, useEffect, useId, useRef, useState, type KeyboardEvent } from "react";
import { newId, type Attachment, type Input } from "../client/index.js";
import { useRind } from "../react/index.js";
import { isEnter } from "./action.js";
import { Attached, readFiles, useDrop, type AttachmentRules } from "./attachments.js";
import { prepend, settle, useDraft, type DraftKeeping } from "./draft.js";

export interface Suggestion {
  label: string;
  detail?: string;
  /** The whole draft, once this is picked. */
  draft: string;
}

export interface ComposerProps extends AttachmentRules, DraftKeeping {
  placeholder?: string;
  autoFocus?: boolean;
  /** The file types that may be attached, as for an input. Without it, none may. */
  accept?: string;
  /** Completions for the draft. */
  suggest?: (draft: string) => Promise<Suggestion[]>;
  /** Reads a draft as some other event, such as a command. */
  interpret?: (draft: string) => Input | undefined;
  /** Asked before an event of interpret's is sent. With false, the draft stays. */
  confirm?: (input: Input) => Promise<boolean>;
  /** Text to put in the box, ahead of the draft. Each new object is put there once. */
  prefill?: { text: string };
  /** Attachments that go with each message beside the user's, such as a note of what is on the screen. */
  context?: () => Attachment[];
}

/** The box that sends messages. What the server doesn't take comes back into it. */
export function Composer({ placeholder = "Send a message", autoFocus, accept, suggest, interpret, confirm, prefill, context, ...p }: ComposerProps) {
  const { send, stop, streaming } = useRind();
  const [draft, setDraft] = useDraft(p);
  const { text, files } = draft;
  const [reading, setReading] = useState(0);
  const [refusals, setRefusals] = useState<string[]>([]);
  const frame = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const setText = (typed: string) => setDraft((old) => ({ ...old, text: typed }));
  const menu = useSuggestions(text, suggest, setText);
  const [filled, setFilled] = useState<ComposerProps["prefill"]>();
  if (prefill && prefill !== filled) {
    setFilled(prefill);
    setDraft(prepend(prefill.text, draft));
  }
  const ready = reading === 0 && (text.trim() !== "" || files.length > 0);

  const submit = async () => {
    if (!ready) return;
    const other = interpret?.(text);
    if (other && confirm && !(await confirm(other))) return;
    const message = { id: other?.id ?? newId(), text, files: other ? [] : files, queued: streaming };
    setDraft((old) => ({ text: "", files: other ? old.files : [], unsent: [...old.unsent, message] }));
    setRefusals([]);
    box.current?.focus();
    const input = other ?? { type: "user:text", data: { content: text.trim(), attachments: [...files, ...(context?.() ?? [])] } };
    const taken = await send({ ...input, id: message.id });
    setDraft((since) => settle(since, message.id, taken));
  };
  const attach = async (chosen: File[]) => {
    if (chosen.length === 0) return;
    setReading((count) => count + 1);
    const read = await readFiles(chosen, files, p);
    setDraft((old) => ({ ...old, files: [...old.files, ...read.taken] }));
    setRefusals(read.refusals);
    setReading((count) => count - 1);
  };
  const remove = useCallback(
    (file: Attachment) => {
      box.current?.focus();
      setDraft((old) => ({ ...old, files: old.files.filter((other) => other !== file) }));
    },
    [setDraft],
  );
  const dropping = useDrop(frame, accept ? (dropped) => void attach(dropped) : undefined);
  const onKeyDown = (event: KeyboardEvent) => {
    if (menu.takeKey(event)) event.preventDefault();
    else if (sends(event)) {
      event.preventDefault();
      void submit();
    }
  };
  return (
    <div ref={frame} className="rind-composer" data-dropping={dropping} aria-busy={reading > 0}>
      {menu.list}
      {draft.unsent.filter(({ queued }) => queued).map((message) => (
        <div key={message.id} className="rind-queued rind-muted" role="status"><Clock size={13} /><span className="rind-clip">Queued: {message.text}</span></div>
      ))}
      {refusals.length > 0 && <div className="rind-fault" role="alert">{refusals.map((sentence, i) => <p key={i}>{sentence}</p>)}</div>}
      <Attached files={files} onRemove={remove} />
      {accept && (
        <label className="rind-button" data-variant="ghost" data-size="icon">
          <input className="rind-hidden" type="file" multiple accept={accept} aria-label="Attach files"
            onChange={(event) => { void attach([...(event.target.files ?? [])]); event.target.value = ""; }} />
          <Paperclip size={17} />
        </label>
      )}
      <textarea ref={box} rows={1} value={text} placeholder={placeholder} aria-label="Message" autoFocus={autoFocus} {...menu.aria}
        onChange={(event) => setText(event.target.value)} onKeyDown={onKeyDown} onPaste={(event) => accept && void attach([...event.clipboardData.files])} />
      {streaming && (
        <button type="button" className="rind-button" data-variant="outline" data-size="icon" aria-label="Stop" onClick={() => void stop()}>
          <Square size={12} fill="currentColor" />
        </button>
      )}
      <button type="button" className="rind-button" data-variant="primary" data-size="icon" aria-label="Send" disabled={!ready} onClick={() => void submit()}>
        <ArrowUp size={18} />
      </button>
    </div>
  );
}

/** A touch screen's keyboard has no Shift+Enter, so there Enter adds a line. */
function sends(event: KeyboardEvent): boolean {
  return isEnter(event) && (event.ctrlKey || event.metaKey || !matchMedia("(pointer: coarse)").matches);
}

function useSuggestions(draft: string, suggest: ComposerProps["suggest"], pick: (draft: string) => void) {
  const id = useId();
  const [found, setFound] = useState({ draft: "", options: [] as Suggestion[], at: 0 });
  useEffect(() => {
    let current = true;
    void suggest?.(draft).catch(() => []).then((options) => current && setFound({ draft, options, at: 0 }));
    return () => void (current = false);
  }, [draft, suggest]);
  const { options, at } = found;
  useEffect(() => {
    document.getElementById(`${id}-${at}`)?.scrollIntoView({ block: "nearest" });
  }, [id, at]);

  const takeKey = (event: KeyboardEvent): boolean => {
    const option = found.draft === draft ? options[at] : undefined;
    if (!option) return false;
    if (event.key === "ArrowDown") setFound({ ...found, at: (at + 1) % options.length });
    else if (event.key === "ArrowUp") setFound({ ...found, at: (at + options.length - 1) % options.length });
    else if (event.key === "Escape") setFound({ ...found, options: [] });
    else if (event.key === "Tab" || (isEnter(event) && option.draft.trim() !== draft.trim())) pick(option.draft);
    else return false;
    return true;
  };
  const list = options.length > 0 && (
    <div id={id} className="rind-panel rind-suggestions" role="listbox" aria-label="Suggestions" tabIndex={0} onMouseDown={(event) => event.preventDefault()}>
      {options.map((option, i) => (
        <div key={option.draft} id={`${id}-${i}`} className="rind-option" role="option" aria-selected={i === at} onClick={() => pick(option.draft)}>
          <b>{option.label}</b> <span className="rind-muted rind-clip">{option.detail}</span>
        </div>
      ))}
    </div>
  );
  return { takeKey, list, aria: list ? { "aria-controls": id, "aria-activedescendant": `${id}-${at}` } : {} };
}
