import { useCallback, useEffect, useId, useRef, useState, type ReactNode } from "react";

interface Question {
  title: string;
  detail: string;
  /** The label of the button that says yes. */
  verb: string;
}

/** Returns a function that asks before something is destroyed, and the dialog that it asks with. */
export function useConfirm(): [ask: (question: Question) => Promise<boolean>, dialog: ReactNode] {
  const [open, setOpen] = useState<Question & { answer: (yes: boolean) => void }>();
  const ask = useCallback((question: Question) => new Promise<boolean>((answer) => setOpen({ ...question, answer })), []);
  const close = (yes: boolean) => {
    setOpen(undefined);
    open?.answer(yes);
  };
  return [ask, open && <Dialog {...open} onClose={close} />];
}

function Dialog({ title, detail, verb, onClose }: Question & { onClose: (yes: boolean) => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} className="confirm" role="alertdialog" aria-label={title} aria-describedby={id}
      onClose={(event) => onClose(event.currentTarget.returnValue === "yes")} onKeyDown={(event) => event.stopPropagation()}>
      <h2>{title}</h2>
      <p id={id}>{detail}</p>
      <div>
        <button type="button" className="rind-button" data-variant="outline" onClick={() => dialog.current?.close()}>Cancel</button>
        <button type="button" className="rind-button" data-variant="danger" onClick={() => dialog.current?.close("yes")}>{verb}</button>
      </div>
    </dialog>
  );
}
