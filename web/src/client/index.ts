export { RindClient, RindError, type ClientOptions, type Frame, type Thread } from "./client.js";
export { Conversation, type ConversationState } from "./conversation.js";
export * from "./events.js";
export type { Message } from "./log.js";
