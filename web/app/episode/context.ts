import type { Attachment } from "rind/client";
import { readRoute } from "../route.js";

/** Tells the model what "this shot" means. It is an attachment, so the user sees that it was sent. */
export function openEpisode(): Attachment[] {
  const { view, item = "", shot } = readRoute();
  if (view !== "episode") return [];
  const [space = "", episode = ""] = item.split("/");
  const place = shot ? `the shot ${shot}` : "its first shot, if it has any";
  const note = `On the user's screen is the episode ${episode} of the space ${space}, at ${place}. They may have edited it: edit_shot with no change shows all its words as they are.`;
  return [{ name: shot ? `${episode} · ${shot}` : episode, data: btoa(String.fromCharCode(...new TextEncoder().encode(note))) }];
}
