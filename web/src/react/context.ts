import { createContext } from "react";
import type { Conversation, Input } from "../client/index.js";

export interface Connection {
  conversation: Conversation;
  send: (input: Input | string) => Promise<boolean>;
}

/** It never changes as events arrive, so what only sends isn't drawn again. */
export const RindContext = createContext<Connection | undefined>(undefined);
