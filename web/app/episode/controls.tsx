// Small controls that the episode's screen shares.
import type { LucideIcon } from "lucide-react";
import { useCallback, useRef, useState, type ComponentProps, type MouseEventHandler, type ReactNode } from "react";
import { reason, useResource } from "../api.js";
import { dollars } from "../format.js";
import { useEditor } from "./editor.js";
import type { Price } from "./records.js";

interface TypedProps extends Omit<ComponentProps<"textarea">, "onChange"> {
  value: string;
  onText: (text: string) => void;
  /** What the server makes of a text. While that is the value, the text stays as it was typed. */
  tidy?: (text: string) => string;
  /** Enter adds no line. */
  oneLine?: boolean;
}

/** A field that grows with its text. */
export function Typed({ value, onText, tidy = (text) => text.trim(), oneLine, ...rest }: TypedProps) {
  const [typed, setTyped] = useState(value);
  const change = (text: string) => {
    setTyped(text);
    onText(text);
  };
  return (
    <textarea className="rind-input typed" rows={1} dir="auto" value={tidy(typed) === tidy(value) ? typed : value}
      onChange={({ target }) => change(oneLine ? target.value.replaceAll("\n", "") : target.value)} {...rest} />
  );
}

export function Field({ label, children }: { label: string; children: ReactNode }) {
  return <label className="rind-field"><span className="rind-label">{label}</span>{children}</label>;
}

/** It keeps the focus when it becomes unusable, as a disabled button would not. */
export function Tool({ label, Icon, onUse }: { label: string; Icon: LucideIcon; onUse: MouseEventHandler | false | undefined }) {
  return (
    <button type="button" className="rind-button tool" data-variant="ghost" aria-label={label} title={label} aria-disabled={!onUse} onClick={onUse || undefined}>
      <Icon size={16} />
    </button>
  );
}

export function Fault({ children }: { children: string | undefined }) {
  return children && <p className="rind-fault" role="alert">{children}</p>;
}

/** Runs one request at a time, so that a double click sends one, and keeps why the last failed. */
export function useRequest(): { run: (request: () => Promise<unknown>) => void; busy: boolean; error?: string } {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  const running = useRef(false);
  const run = useCallback((request: () => Promise<unknown>) => {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    const end = (error?: string) => {
      running.current = false;
      setState({ busy: false, error });
    };
    request().then(() => end(), (error: unknown) => end(reason(error)));
  }, []);
  return { run, ...state };
}

/** What some work would cost, for the storyboard as it is saved. */
export function usePrice(query: Record<string, string>): Price | undefined {
  const { path, view } = useEditor();
  return useResource<Price>(`${path}/price?${new URLSearchParams(query).toString()}`, view.look).value;
}

export function priceText({ cost }: Price): string {
  if (cost === null) return "price unknown";
  return cost === 0 ? "free" : `about ${dollars(cost)}`;
}

export function blobOf(base64: string): Blob {
  return new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]);
}
