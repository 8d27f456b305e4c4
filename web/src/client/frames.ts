import { newId, type Input, type RindEvent } from "./events.js";

export interface Frame {
  event: RindEvent;
  /** Where to pick up after this event. */
  cursor: number;
}

/** Cuts a stream's text into events. A frame that the stream ends in the middle of is never returned. */
export class FrameParser {
  #rest = "";
  #data: string[] = [];

  constructor(private cursor: number) {}

  push(text: string): Frame[] {
    const lines = text.split("\n");
    lines[0] = this.#rest + (lines[0] ?? "");
    this.#rest = lines.pop() ?? "";
    const frames: Frame[] = [];
    for (const line of lines) {
      if (line.startsWith("id:")) {
        this.cursor = Number(line.slice(3));
      } else if (line.startsWith("data:")) {
        this.#data.push(line.slice(5));
      } else if ((line === "" || line === "\r") && this.#data.length > 0) {
        const event = JSON.parse(this.#data.splice(0).join("\n")) as Input;
        frames.push({ event: { ...event, id: event.id ?? newId(), data: event.data ?? {} }, cursor: this.cursor });
      }
    }
    return frames;
  }
}
