import { RindError, type Frame, type RindClient, type StreamOptions } from "./client.js";
import { is, newId, type ApprovalRequest, type Input, type RindEvent, type Status } from "./events.js";
import { Log, messageFor, type Message } from "./log.js";

export interface ConversationState {
  messages: readonly Message[];
  /** Whether a run is in progress. */
  streaming: boolean;
  /** The approvals that wait for an answer. */
  pending: readonly ApprovalRequest[];
  /** Every approval that was asked for, by id. */
  approvals: ReadonlyMap<string, ApprovalRequest>;
  /** Whether the connection is lost and being tried again. */
  reconnecting: boolean;
  /** Why the last send or read didn't work. A run's own failure is an error event. */
  error: Error | undefined;
}

/** One thread as a client sees it. It needs no framework: subscribe, and read state. */
export class Conversation {
  readonly threadId: string;
  state: ConversationState;
  readonly #log = new Log();
  readonly #listeners = new Set<() => void>();
  readonly #runListeners = new Set<(events: readonly RindEvent[]) => void>();
  #stored: boolean;
  #outbox: Message[] = [];
  #cursor = 0;
  #status: Status | undefined;
  #reading: Promise<void> | undefined;
  #connection = new AbortController();

  /** Without a thread id, this is a new thread. */
  constructor(
    private readonly client: RindClient,
    threadId?: string,
  ) {
    this.threadId = threadId ?? newId();
    this.#stored = threadId !== undefined;
    this.state = { messages: [], streaming: false, pending: [], approvals: this.#log.approvals, reconnecting: false, error: undefined };
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  /** Calls a listener when a run that this client started has ended, with the run's events. */
  readonly subscribeToRuns = (listener: (events: readonly RindEvent[]) => void): (() => void) => {
    this.#runListeners.add(listener);
    return () => void this.#runListeners.delete(listener);
  };

  /** Reads what the thread has gained, and follows its run if it has one. */
  readonly refresh = async (): Promise<void> => {
    if (this.#connection.signal.aborted) this.#connection = new AbortController();
    while (this.#reading) await this.#reading;
    if (this.#stored) await this.#read((options) => Promise.resolve(this.client.follow(this.threadId, options)));
  };

  /** Stops reading. The run goes on, and refresh picks it up again. */
  close(): void {
    this.#connection.abort();
  }

  /** Cancels the run in progress. */
  readonly stop = async (): Promise<void> => {
    await this.client.cancel(this.threadId).catch((error: unknown) => this.#fail(error));
  };

  /**
   * Sends an event, or a string as a message. It resolves once the server has taken it, or with false and
   * state.error set. During a run a message goes to that run, and any other event waits for its end.
   */
  readonly send = async (input: Input | string): Promise<boolean> => {
    const given = typeof input === "string" ? { type: "user:text", data: { content: input } } : input;
    const event: RindEvent = { id: given.id ?? newId(), type: given.type, data: given.data ?? {} };
    this.#outbox.push({ ...messageFor(event), role: "user", sending: true });
    this.#publish({ error: undefined });
    try {
      await this.#deliver(event);
      return true;
    } catch (error) {
      this.#unqueue(event.id);
      this.#fail(error);
      // Another client has moved the thread on.
      if (error instanceof RindError && error.status === 409) void this.refresh();
      return false;
    }
  };

  async #deliver(event: RindEvent): Promise<void> {
    const interjects = this.state.streaming && event.type === "user:text";
    if (interjects && (await this.client.offer(this.threadId, event))) {
      this.#unqueue(event.id);
      this.#publish({});
      return;
    }
    while (this.#reading) await this.#reading;
    // Sent now, it would decline a question that its writer hasn't seen, or undo a stop.
    if (interjects && this.#status !== "completed") throw new Error("The run ended before it read your message, so it wasn't sent.");
    this.#publish({ streaming: true });
    let accepted: Promise<unknown> | undefined;
    void this.#read((options) => (accepted = this.client.run(this.threadId, event, options)), event.id);
    await accepted;
    this.#stored = true;
  }

  #read(open: (options: StreamOptions) => Promise<AsyncGenerator<Frame[]>>, sent?: string): Promise<void> {
    const { signal } = this.#connection;
    const onConnection = (connected: boolean) => this.#publish({ reconnecting: !connected });
    const ownRun: RindEvent[] = [];
    const read = async () => {
      try {
        for await (const frames of await open({ after: this.#cursor, signal, onConnection })) {
          this.#take(frames);
          // Before the echo of what was sent, the stream catches up on other clients' runs.
          for (const { event } of frames) if (ownRun.length > 0 || event.id === sent) ownRun.push(event);
        }
      } catch (error) {
        const unused = error instanceof RindError && error.status === 404 && this.#cursor === 0;
        if (!unused && !signal.aborted) this.#fail(error);
      }
    };
    return (this.#reading = read().then(() => {
      this.#reading = undefined;
      this.#unqueue(sent);
      this.#publish({ streaming: false, reconnecting: false });
      if (ownRun.length > 0) for (const listener of this.#runListeners) listener(ownRun);
    }));
  }

  #take(frames: Frame[]): void {
    for (const { event, cursor } of frames) {
      this.#cursor = cursor;
      this.#status = is(event, "run:finished") ? event.data.status : undefined;
      if (this.#outbox.length > 0) this.#unqueue(event.id);
    }
    this.#log.add(frames.map((frame) => frame.event));
    this.#publish({ streaming: this.#status === undefined });
  }

  #unqueue(id: string | undefined): void {
    this.#outbox = this.#outbox.filter((message) => message.id !== id);
  }

  #fail(error: unknown): void {
    this.#publish({ error: error instanceof Error ? error : new Error(String(error)) });
  }

  #publish(change: Partial<ConversationState>): void {
    const { messages, pending } = this.#log;
    this.state = { ...this.state, ...change, pending, messages: this.#outbox.length > 0 ? [...messages, ...this.#outbox] : messages };
    for (const listener of this.#listeners) listener();
  }
}
