// Changes that take one press, and the bar that reports on them and undoes removals.
import { Undo2, X } from "lucide-react";
import { createContext, useContext, useEffect, useRef, useState, type ReactNode } from "react";
import { reason, useWrite, type Write } from "./api.js";
import { recall, useRemembered } from "./remembered.js";

/** What was done, and the request that takes it back. */
export interface Undo {
  done: string;
  /** What follows from it. */
  note?: string;
  request: Parameters<Write>;
}

/** Runs a change, unless another is under way. A failure is shown, and so is the way to undo it. */
type Act = <T>(change: (write: Write) => Promise<T>, undoOf?: (answer: T) => Undo) => void;

const ActContext = createContext<Act>(() => undefined);

export function useAct(): Act {
  return useContext(ActContext);
}

/** Pages of one scope share their list of what can be undone. */
export function Actions({ scope, children }: { scope: string; children: ReactNode }) {
  const write = useWrite();
  const key = `undos-${scope}`;
  const [undos, setUndos] = useRemembered<Undo[]>(key, []);
  const [error, setError] = useState<string>();
  const busy = useRef(false);
  const undoButton = useRef<HTMLButtonElement>(null);
  const act: Act = (change, undoOf) => {
    if (busy.current) {
      setError("The last change was still being saved. Try this one again.");
      return;
    }
    busy.current = true;
    setError(undefined);
    change(write)
      .then((answer) => undoOf && setUndos([...recall<Undo[]>(key, []), undoOf(answer)]), (thrown: unknown) => setError(reason(thrown)))
      .finally(() => (busy.current = false));
  };
  const last = undos.at(-1);
  const undoLast = () => act(async () => {
    if (last) await write(...last.request);
    setUndos(undos.slice(0, -1));
  });
  // The button that removed a thing goes with it, so the focus needs a new place.
  const count = useRef(undos.length);
  useEffect(() => {
    if (undos.length > count.current) undoButton.current?.focus({ preventScroll: true });
    count.current = undos.length;
  }, [undos]);
  return (
    <ActContext value={act}>
      {children}
      <div className="toasts">
        {error && (
          <div className="toast" role="alert" data-failed>
            <span>{error}</span>
            <IconButton label="Dismiss the error" onClick={() => setError(undefined)}><X size={16} /></IconButton>
          </div>
        )}
        {last && (
          <div className="toast" role="status">
            <span className="toast-text"><span className="rind-clip">{last.done}</span>{last.note && <span className="rind-muted">{last.note}</span>}</span>
            <button ref={undoButton} type="button" className="rind-button" data-variant="outline" data-size="sm" onClick={once(undoLast)}><Undo2 size={15} />Undo</button>
            <IconButton label="Dismiss" onClick={() => setUndos([])}><X size={16} /></IconButton>
          </div>
        )}
      </div>
    </ActContext>
  );
}

/** Ignores the second press of a double click, by when the next thing's button may be under the pointer. */
export function once(press: () => void): (event: { detail: number }) => void {
  return (event) => {
    if (event.detail < 2) press();
  };
}

export function IconButton({ label, onClick, children }: { label: string; onClick: () => void; children: ReactNode }) {
  return <button type="button" className="rind-button" data-variant="ghost" data-size="icon" aria-label={label} title={label} onClick={once(onClick)}>{children}</button>;
}

interface ButtonProps {
  /** Its whole name, where the text leaves that to the place. */
  label?: string;
  variant?: "primary" | "outline" | "ghost";
  onClick: () => void;
  children: ReactNode;
}

export function Button({ label, variant = "outline", onClick, children }: ButtonProps) {
  return <button type="button" className="rind-button" data-variant={variant} data-size="sm" aria-label={label} onClick={once(onClick)}>{children}</button>;
}
