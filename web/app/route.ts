/** Where the reader is. It is kept after the address's #, so it never reaches the server. */
export interface Route {
  /** Without a view, this is the chat. */
  view?: string;
  item?: string;
  /** In an episode, the shot that is open, the tabs, and the format that is previewed. */
  shot?: string;
  part?: string;
  aspect?: string;
  size?: string;
  layout?: string;
  thread?: string;
  /** "chat" when an episode's chat takes the storyboard's place on a narrow screen. */
  pane?: string;
}

export function readRoute(): Route {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function href(route: Route): string {
  return `#${new URLSearchParams({ ...route }).toString()}`;
}
