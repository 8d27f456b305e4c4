// The chat beside an episode: which thread it holds, and its pane on a narrow screen.
import { href, readRoute, type Route } from "./route.js";

const prefix = "rind-beside ";
/** The state of a history entry whose previous one is the same episode's storyboard. */
const overStoryboard = "over-storyboard";

/** The episode that a route shows, as SPACE/EPISODE. */
export function episodeIn({ view, item }: Route): string | undefined {
  return view === "episode" ? item : undefined;
}

export function lastThreadBeside(episode: string): string | undefined {
  return localStorage.getItem(prefix + episode) ?? undefined;
}

export function rememberBeside(episode: string, thread: string): void {
  localStorage.setItem(prefix + episode, thread);
}

export function forgetBeside(thread: string): void {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(prefix) && localStorage.getItem(key) === thread) localStorage.removeItem(key);
  }
}

/** The pane is a step in the history, so that Back returns to the storyboard. */
export function showChat(): void {
  location.hash = href({ ...readRoute(), pane: "chat" });
  history.replaceState(overStoryboard, "");
}

export function showStoryboard(): void {
  const { pane, ...storyboard } = readRoute();
  if (!pane) return;
  if (history.state === overStoryboard) history.back();
  else location.replace(href(storyboard));
}
