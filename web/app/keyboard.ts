import { useEffect } from "react";
import { useRind } from "rind/react";

/** Esc stops the run, unless it has something to close or is pressed outside the chat. */
export function useEscapeToStop(): void {
  const { streaming, stop } = useRind();
  useEffect(() => {
    if (!streaming) return;
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key !== "Escape" || event.isComposing) return;
      const closes = document.querySelector("dialog[open], .rind-panel, [data-menu=true]");
      const elsewhere = (event.target as Element).closest(".page, .episode, .sidebar input, select");
      if (!closes && !elsewhere && document.querySelector(".rind-thread")?.checkVisibility()) void stop();
    };
    // It listens first, while what the key closes is still open.
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  }, [streaming, stop]);
}

/** When the control that has the focus goes or is disabled, the focus moves to the page or the chat that is shown. */
export function useKeptFocus(): void {
  useEffect(() => {
    const page = ".page, .episode";
    let last: Element | undefined;
    let wasOnPage = false;
    const note = ({ target }: FocusEvent) => {
      last = target as Element;
      wasOnPage = last.closest(page) !== null;
    };
    const observer = new MutationObserver(() => {
      const dropped = document.activeElement === document.body || document.activeElement === last;
      if (!last || !dropped || (last.checkVisibility() && !last.matches(":disabled"))) return;
      // Focusing the composer would open a phone's keyboard.
      const chat = matchMedia("(hover: hover)").matches ? ".rind-composer textarea" : ".rind-transcript";
      const homes = (wasOnPage ? [page, chat] : [chat, page]).map((home) => document.querySelector<HTMLElement>(home));
      homes.find((home) => home?.checkVisibility())?.focus({ preventScroll: true });
    });
    observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["disabled", "hidden", "data-menu"] });
    addEventListener("focusin", note);
    return () => {
      observer.disconnect();
      removeEventListener("focusin", note);
    };
  }, []);
}
