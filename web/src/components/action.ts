import { createContext, useContext, type KeyboardEvent, type SyntheticEvent } from "react";
import type { Json } from "../client/index.js";
import { useRindUI, type Action } from "../ui/index.js";
import { Locked } from "../ui/question.js";

/** Set inside a form, with the form's action. */
export const InForm = createContext<{ action: Action | undefined } | undefined>(undefined);

/** Returns a function that sends an action, with its own data unless given other. */
export function useAct(): (action: Action | undefined, data?: Record<string, Json>) => Promise<boolean> {
  const { onAction } = useRindUI();
  return (action, data = action?.data) => (action ? onAction({ type: action.type, data }) : Promise.resolve(false));
}

/** Makes a container a button, by pointer and by keyboard, but not for the controls inside it. */
export function usePress(action: Action | undefined) {
  const act = useAct();
  const locked = useContext(Locked);
  if (!action) return {};
  if (locked) return { role: "button", "aria-disabled": true };
  const press = (event: SyntheticEvent) => {
    if ((event.target as Element).closest("button, a, label, input, select, textarea, [role=button]") !== event.currentTarget) return;
    event.preventDefault();
    void act(action);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter" || event.key === " ") press(event);
  };
  return { role: "button", tabIndex: 0, onClick: press, onKeyDown };
}

/** Whether a key press is a plain Enter, and not the one that ends an input method's word. */
export function isEnter(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing;
}

export function readDataUrl(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error ?? new Error("the file can't be read"));
    reader.readAsDataURL(file);
  });
}
