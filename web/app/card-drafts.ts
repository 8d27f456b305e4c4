import { useEffect } from "react";
import { recall, remember } from "./remembered.js";

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
/** A control's text, or whether it is ticked. */
type Entered = string | boolean;

/** A password is never stored. */
const kept = "textarea, select, input:not([type=password], [type=file], [type=hidden])";

function entered(control: Control): Entered {
  const ticks = control instanceof HTMLInputElement && ["checkbox", "radio"].includes(control.type);
  return ticks ? control.checked : control.value;
}

/** Has the tab keep what is entered in the model's card with this id, across a reload or a visit to another thread. */
export function CardDraft({ id }: { id: string }) {
  useEffect(() => {
    const card = document.getElementById(id)?.closest(".rind-question:not([data-closed])");
    if (!card) return;
    const controls = () => [...card.querySelectorAll<Control>(kept)];
    const draft = recall<Entered[]>(id, []);
    for (const [i, control] of controls().entries()) {
      const value = draft[i];
      if (typeof value === "string") control.value = value;
      if (typeof value === "boolean" && control instanceof HTMLInputElement) control.checked = value;
    }
    const keep = () => remember(id, controls().map(entered));
    card.addEventListener("input", keep);
    return () => card.removeEventListener("input", keep);
  }, [id]);
  return null;
}
