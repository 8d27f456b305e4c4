"use client";
import { useContext, useEffect, useMemo, useSyncExternalStore, type ReactNode } from "react";
import { Conversation, RindClient, type ConversationState, type Input } from "../client/index.js";
import { RindContext, type Connection } from "./context.js";

export interface RindProviderProps {
  /** Where the server's /api is, and its token. Ignored if client is given. */
  url?: string;
  token?: string;
  client?: RindClient;
  /** The thread to show. Without one, a new thread starts. */
  threadId?: string;
  /** Event types to handle in the page. Sending one never reaches the server. */
  handlers?: Record<string, (event: Input) => void>;
  children: ReactNode;
}

export function RindProvider({ url, token, client, threadId, handlers, children }: RindProviderProps) {
  const conversation = useMemo(() => new Conversation(client ?? new RindClient({ url, token }), threadId), [client, url, token, threadId]);
  useEffect(() => {
    const refresh = () => void conversation.refresh();
    refresh();
    addEventListener("focus", refresh);
    return () => {
      removeEventListener("focus", refresh);
      conversation.close();
    };
  }, [conversation]);
  const connection = useMemo<Connection>(() => {
    const send: Connection["send"] = (input) => {
      if (typeof input === "string" || !handlers || !Object.hasOwn(handlers, input.type)) return conversation.send(input);
      handlers[input.type]?.(input);
      return Promise.resolve(true);
    };
    return { conversation, send };
  }, [conversation, handlers]);
  return <RindContext value={connection}>{children}</RindContext>;
}

export interface Rind extends ConversationState {
  threadId: string;
  /** Sends an event, or a string as a message, and says whether the server took it. */
  send: (input: Input | string) => Promise<boolean>;
  stop: () => Promise<void>;
  refresh: Conversation["refresh"];
  subscribeToRuns: Conversation["subscribeToRuns"];
}

export function useRind(): Rind {
  const connection = useContext(RindContext);
  if (!connection) throw new Error("useRind needs a RindProvider above it");
  const { conversation, send } = connection;
  const read = () => conversation.state;
  const { threadId, stop, refresh, subscribeToRuns } = conversation;
  return { ...useSyncExternalStore(conversation.subscribe, read, read), threadId, send, stop, refresh, subscribeToRuns };
}
