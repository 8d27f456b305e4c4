import { RindClient, type RindEvent } from "rind/client";

export interface Sent {
  path: string;
  event?: RindEvent;
}

/** Frames as the Go server writes them, with cursors counted from first. */
export function frames(events: RindEvent[], first = 1): string {
  return events.map((event, i) => `id: ${first + i}\n\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

export function reply(id: string, type: string, data: RindEvent["data"]): RindEvent {
  return { id, type, data, meta: { runId: "run", role: "assistant" } };
}

export const finished = reply("end", "run:finished", { status: "completed" });

/** A client whose requests are recorded, and answered by a function. */
export function scripted(answer: (sent: Sent) => string | Response): { client: RindClient; requests: Sent[] } {
  const requests: Sent[] = [];
  const fetch: typeof globalThis.fetch = (path, init) => {
    const sent = { path: path as string, ...(JSON.parse((init?.body as string | undefined) ?? "{}") as { event?: RindEvent }) };
    requests.push(sent);
    const response = answer(sent);
    return Promise.resolve(typeof response === "string" ? new Response(response) : response);
  };
  return { client: new RindClient({ fetch }), requests };
}
