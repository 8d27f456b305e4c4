import { useEffect, useState } from "react";
import type { Message, RindEvent } from "../client/index.js";

/** Longer than the gap in a double click or a double tap. */
const holdMs = 500;

/**
 * Whether answers must wait: while the thread is busy, and a moment longer. What comes next is drawn
 * where the last question was, and a second click that was meant for that one mustn't answer it.
 */
export function useHold(busy: boolean): boolean {
  const [settling, setSettling] = useState(false);
  if (busy && !settling) setSettling(true);
  useEffect(() => {
    if (busy || !settling) return;
    const timer = setTimeout(() => setSettling(false), holdMs);
    return () => clearTimeout(timer);
  }, [busy, settling]);
  return busy || settling;
}

/** For each message, the user's first message or answer after it that the server has taken. */
export function nextInputs(messages: readonly Message[]): (RindEvent | undefined)[] {
  const found: (RindEvent | undefined)[] = [];
  let next: RindEvent | undefined;
  for (const { role, sending, events } of [...messages].reverse()) {
    found.push(next);
    if (role === "user" && !sending) next = events.find(({ type }) => type === "user:text" || type === "ui:action") ?? next;
  }
  return found.reverse();
}
