import type { ApprovalRequest, Input, Status } from "./events.js";
import { FrameParser, type Frame } from "./frames.js";

export type { Frame };

export interface ClientOptions {
  /** Where the server's /api is. The default is "/api". */
  url?: string;
  token?: string;
  headers?: Record<string, string>;
  fetch?: typeof fetch;
}

export interface Thread {
  id: string;
  title: string;
  updated: string;
  status: Status | "running";
  session?: string;
  pending?: ApprovalRequest[];
}

export interface StreamOptions {
  /** The cursor of the last event that the caller has. */
  after?: number;
  /** Stops reading. The run goes on; cancel stops that. */
  signal?: AbortSignal;
  /** Told when the connection is lost, and when it is back. */
  onConnection?: (connected: boolean) => void;
}

/** A refusal by the server, in its words. */
export class RindError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** A stream with no heartbeat for this long is dead, though its socket may not say so. */
const silenceMs = 45_000;

export class RindClient {
  constructor(private readonly options: ClientOptions = {}) {}

  /** Fetches a path under the server's /api, with the token. A refusal throws a RindError. */
  async request(path: string, init: { method?: string; body?: string; signal?: AbortSignal } = {}): Promise<Response> {
    const { url = "/api", token, headers, fetch: send = fetch } = this.options;
    const response = await send(url + path, {
      ...init,
      headers: { ...(init.body && { "Content-Type": "application/json" }), ...(token && { Authorization: `Bearer ${token}` }), ...headers },
    });
    if (response.ok) return response;
    const body = (await response.json().catch(() => null)) as { error?: string } | null;
    throw new RindError(response.status, body?.error ?? `the server answered ${response.status}`);
  }

  async threads(): Promise<Thread[]> {
    return ((await (await this.request("/threads")).json()) as { threads: Thread[] }).threads;
  }

  async cancel(threadId: string): Promise<void> {
    await this.request(`${threadPath(threadId)}/cancel`, { method: "POST" });
  }

  /** Passes an event to the run in progress, and says whether the run took it. */
  async offer(threadId: string, event: Input): Promise<boolean> {
    try {
      await this.request(`${threadPath(threadId)}/inbox`, { method: "POST", body: JSON.stringify({ event }) });
      return true;
    } catch (error) {
      if (error instanceof RindError && error.status === 409) return false;
      throw error;
    }
  }

  /** Starts a run, and resolves with its frames once the server has accepted it. They come in batches, across lost connections. */
  async run(threadId: string, event: Input, options: StreamOptions = {}): Promise<AsyncGenerator<Frame[]>> {
    const body = JSON.stringify({ event, threadId, after: options.after });
    return this.#stream(threadId, options, await this.request("/chat", { method: "POST", body, signal: options.signal }));
  }

  /** Reads a thread's frames until it has no run in progress. */
  follow(threadId: string, options: StreamOptions = {}): AsyncGenerator<Frame[]> {
    return this.#stream(threadId, options);
  }

  async *#stream(threadId: string, { after = 0, signal, onConnection }: StreamOptions, first?: Response): AsyncGenerator<Frame[]> {
    let running = first !== undefined;
    for (let failures = 0; ; failures++, first = undefined) {
      try {
        const response = first ?? (await this.request(`${threadPath(threadId)}/events?after=${after}`, { signal }));
        onConnection?.(true);
        for await (const frames of readFrames(response, after)) {
          const last = frames.at(-1);
          if (!last) continue;
          [after, running, failures] = [last.cursor, last.event.type !== "run:finished", 0];
          yield frames;
        }
        if (!running) return;
      } catch (error) {
        if (signal?.aborted || error instanceof SyntaxError || (error instanceof RindError && error.status < 500)) throw error;
      }
      onConnection?.(false);
      await new Promise((resolve) => setTimeout(resolve, Math.min(100 * 2 ** failures, 3000)));
    }
  }
}

function threadPath(id: string): string {
  return `/threads/${encodeURIComponent(id)}`;
}

async function* readFrames(response: Response, after: number): AsyncGenerator<Frame[]> {
  const reader = response.body?.getReader();
  if (!reader) return;
  const parser = new FrameParser(after);
  const decoder = new TextDecoder();
  const hangUp = () => void reader.cancel().catch(() => undefined);
  try {
    for (;;) {
      const timer = setTimeout(hangUp, silenceMs);
      const { done, value } = await reader.read().finally(() => clearTimeout(timer));
      if (done) return;
      yield parser.push(decoder.decode(value, { stream: true }));
    }
  } finally {
    hangUp();
  }
}
