/**
 * Takes the focus from something that is about to be disabled or removed, which would drop it to the page.
 * It goes to the composer, or on a touch screen, where that would raise the keyboard, to the transcript.
 */
export function handOnFocus(from: Element): void {
  const composer = from.closest(".rind-thread")?.querySelector<HTMLElement>(".rind-composer textarea");
  const transcript = from.closest<HTMLElement>(".rind-transcript");
  const target = composer && matchMedia("(hover: hover)").matches ? composer : transcript;
  target?.focus({ preventScroll: true });
}
