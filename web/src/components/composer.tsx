import { ArrowUp, Paperclip, Square, X } from "lucide-react";
import { useEffect, useId, useRef, useState, type KeyboardEvent } from "react";
import type { Attachment, Input } from "../client/index.js";
import { useRind } from "../react/index.js";
import { isEnter, readDataUrl } from "./action.js";

export interface Suggestion {
  label: string;
  detail?: string;
  /** The whole draft, once this is picked. */
  draft: string;
}

export interface ComposerProps {
  placeholder?: string;
  autoFocus?: boolean;
  /** The file types that may be attached, as for an input. Without it, none may. */
  accept?: string;
  /** Completions for the draft. */
  suggest?: (draft: string) => Promise<Suggestion[]>;
  /** Reads a draft as some other event, such as a command. */
  interpret?: (draft: string) => Input | undefined;
  /** Text to put in the box, ahead of the draft. Each new object is put there once. */
  prefill?: { text: string };
}

/** The box that sends messages. What the server doesn't take comes back into it. */
export function Composer({ placeholder = "Send a message", autoFocus, accept, suggest, interpret, prefill }: ComposerProps) {
  const { send, stop, streaming } = useRind();
  const [draft, setDraft] = useState("");
  const [files, setFiles] = useState<Attachment[]>([]);
  const box = useRef<HTMLTextAreaElement>(null);
  const menu = useSuggestions(draft, suggest, setDraft);
  const [filled, setFilled] = useState<ComposerProps["prefill"]>();
  if (prefill && prefill !== filled) {
    setFilled(prefill);
    setDraft(draft ? `${prefill.text}\n${draft}` : prefill.text);
  }
  const ready = draft.trim() !== "" || files.length > 0;

  const submit = async () => {
    if (!ready) return;
    const other = interpret?.(draft);
    const attachments = other ? [] : files;
    setDraft("");
    if (!other) setFiles([]);
    box.current?.focus();
    if (await send(other ?? { type: "user:text", data: { content: draft.trim(), attachments } })) return;
    setDraft((since) => (since ? `${draft}\n${since}` : draft));
    setFiles((since) => [...attachments, ...since]);
  };
  const attach = async (chosen: FileList | null) => {
    const read = await Promise.all([...(chosen ?? [])].map(async (file) => ({ name: file.name, data: (await readDataUrl(file)).split(",")[1] })));
    setFiles((old) => [...old, ...read]);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (menu.takeKey(event)) event.preventDefault();
    else if (isEnter(event)) {
      event.preventDefault();
      void submit();
    }
  };
  return (
    <div className="rind-composer">
      {menu.list}
      {files.length > 0 && (
        <div className="rind-attached">
          {files.map((file, i) => (
            <button key={i} type="button" className="rind-badge" aria-label={`Remove ${file.name ?? ""}`} onClick={() => setFiles(files.filter((other) => other !== file))}>
              {file.name} <X size={12} />
            </button>
          ))}
        </div>
      )}
      {accept && (
        <label className="rind-button" data-variant="ghost" data-size="icon">
          <input className="rind-hidden" type="file" multiple accept={accept} aria-label="Attach files"
            onChange={(event) => { void attach(event.target.files); event.target.value = ""; }} />
          <Paperclip size={17} />
        </label>
      )}
      <textarea ref={box} rows={1} value={draft} placeholder={placeholder} aria-label="Message" autoFocus={autoFocus} {...menu.aria}
        onChange={(event) => setDraft(event.target.value)} onKeyDown={onKeyDown} onPaste={(event) => accept && void attach(event.clipboardData.files)} />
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

function useSuggestions(draft: string, suggest: ComposerProps["suggest"], pick: (draft: string) => void) {
  const id = useId();
  const [found, setFound] = useState({ draft: "", options: [] as Suggestion[], at: 0 });
  useEffect(() => {
    let current = true;
    void suggest?.(draft).catch(() => []).then((options) => current && setFound({ draft, options, at: 0 }));
    return () => void (current = false);
  }, [draft, suggest]);
  const { options, at } = found;
  useEffect(() => document.getElementById(`${id}-${at}`)?.scrollIntoView({ block: "nearest" }), [id, at]);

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
