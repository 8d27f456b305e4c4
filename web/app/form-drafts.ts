// What is typed in a form is kept in the browser until it is saved or cancelled.
import { useState } from "react";
import { recall, remember } from "./remembered.js";
import { readRoute } from "./route.js";

/** How the keys of this page's drafts begin. */
function pagePrefix(): string {
  const { view = "", item = "" } = readRoute();
  return `rind-form ${view}/${item} `;
}

/**
 * The draft of one of the page's forms, as it was when the form opened, and the ways to change it.
 * The tab's own copy goes first, since another tab may have the same form open. The browser's copy outlasts the tab.
 */
export function useFormDraft<Draft extends object>(name: string) {
  const [key] = useState(() => pagePrefix() + name);
  const [restored] = useState(() => JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "null") as Draft | null);
  const stores = [sessionStorage, localStorage];
  return {
    restored,
    keep: (draft: Draft) => stores.forEach((store) => store.setItem(key, JSON.stringify(draft))),
    forget: () => stores.forEach((store) => store.removeItem(key)),
  };
}

/** Which of the page's forms is open. One that this tab left with unsaved typing opens again. */
export function useOpenForm<Form>(): [Form | undefined, (form: Form | undefined) => void] {
  const [prefix] = useState(pagePrefix);
  const [form, setForm] = useState(() => {
    const unsaved = [...Object.keys(sessionStorage), ...Object.keys(localStorage)].some((key) => key.startsWith(prefix));
    return unsaved ? recall<{ form?: Form }>(prefix, {}).form : undefined;
  });
  const open = (next: Form | undefined) => {
    remember(prefix, { form: next });
    setForm(next);
  };
  return [form, open];
}
