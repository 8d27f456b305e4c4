import { useEffect } from "react";
import { useRind } from "rind/react";

const pages = ".page, .episode, dialog";

/** Esc stops the run, unless it has something to close or is pressed outside the chat. */
export function useEscapeToStop(): void {
  const { streaming, stop } = useRind();
  useEffect(() => {
    if (!streaming) return;
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key !== "Escape" || event.isComposing) return;
      const closes = document.querySelector("dialog[open], .rind-panel, [data-menu=true]");
      const elsewhere = (event.target as Element).closest(`${pages}, .sidebar input, select`);
      if (!closes && !elsewhere && document.querySelector(".rind-thread")?.checkVisibility()) void stop();
    };
    // It listens first, while what the key closes is still open.
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  }, [streaming, stop]);
}

/** Where the focus goes from a control, given the elements that were around it, innermost first. */
function homeFor(around: HTMLElement[]): HTMLElement | undefined {
  const nearest = around.find((element) => element.checkVisibility() && !element.matches(":disabled") && element.closest(pages));
  // Focusing the composer would open a phone's keyboard.
  const chat = matchMedia("(hover: hover)").matches ? ".rind-composer textarea" : ".rind-transcript";
  const wasOnPage = around.some((element) => element.matches(pages));
  const others = (wasOnPage ? [pages, chat] : [chat, pages]).flatMap((home) => [...document.querySelectorAll<HTMLElement>(home)]);
  return nearest ?? others.find((home) => home.checkVisibility());
}

/** When the control that has the focus goes or is disabled, the focus stays near it on a page, and otherwise moves to what is shown. */
export function useKeptFocus(): void {
  useEffect(() => {
    let path: HTMLElement[] = [];
    const note = (event: FocusEvent) => {
      path = event.composedPath().filter((target) => target instanceof HTMLElement);
    };
    const observer = new MutationObserver(() => {
      const [last, ...around] = path;
      const dropped = document.activeElement === document.body || document.activeElement === last;
      if (!last || !dropped || (last.checkVisibility() && !last.matches(":disabled"))) return;
      const home = homeFor(around);
      if (home && home.tabIndex < 0) home.tabIndex = -1; // without the attribute it takes no focus
      home?.focus({ preventScroll: true });
    });
    observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["disabled", "hidden", "data-menu"] });
    addEventListener("focusin", note);
    return () => {
      observer.disconnect();
      removeEventListener("focusin", note);
    };
  }, []);
}
