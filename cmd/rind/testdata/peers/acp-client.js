// Plays an editor through the official SDK, and prints a line for each thing it would show.
// It allows every call, cancels a reply that starts with "Slowly", and at the
// end loads the session in a second rind.
//
//   node acp-client.js PROMPT...
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";

const { agent: toAgent, client: fromAgent } = acp.methods;
/** @type {acp.NewSessionRequest} */
const place = { cwd: process.cwd(), mcpServers: [] };

// The SDK logs a message that fails its schema, and goes on.
const complain = console.error;
console.error = console.warn = (...what) => {
  complain(...what);
  process.exitCode = 1;
};

/** @param {acp.ToolCallContent[] | null | undefined} content */
const diffs = (content) => (content ?? []).flatMap((part) => (part.type === "diff" ? [JSON.stringify([part.oldText, part.newText])] : []));

/** @param {acp.SessionUpdate} update */
function describe(update) {
  switch (update.sessionUpdate) {
    case "user_message_chunk":
    case "agent_message_chunk":
    case "agent_thought_chunk":
      return [update.content.type === "text" ? JSON.stringify(update.content.text) : update.content.type];
    case "tool_call":
      return [update.kind, update.title];
    case "tool_call_update":
      return [update.status, ...diffs(update.content)];
    case "plan":
      return update.entries.map((entry) => `${entry.content}=${entry.status}`);
    default:
      return [];
  }
}

/**
 * @template T
 * @param {(agent: acp.ClientContext) => Promise<T>} work
 */
async function withRind(work) {
  const rind = spawn("rind", ["acp"], { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(rind, "exit");
  const stream = acp.ndJsonStream(Writable.toWeb(rind.stdin), /** @type {ReadableStream<Uint8Array>} */ (Readable.toWeb(rind.stdout)));
  const result = await acp
    .client({ name: "peer" })
    .onNotification(fromAgent.session.update, async ({ params: { sessionId, update }, agent }) => {
      const words = describe(update);
      console.log(update.sessionUpdate, ...words);
      if (words[0]?.startsWith('"Slow')) await agent.notify(toAgent.session.cancel, { sessionId });
    })
    .onRequest(fromAgent.session.requestPermission, ({ params: { toolCall, options } }) => {
      console.log("permission", ...diffs(toolCall.content));
      const allow = options.find((option) => option.kind === "allow_once");
      return { outcome: allow ? { outcome: "selected", optionId: allow.optionId } : { outcome: "cancelled" } };
    })
    .connectWith(stream, async (agent) => {
      await agent.request(toAgent.initialize, { protocolVersion: acp.PROTOCOL_VERSION });
      return work(agent);
    });
  rind.stdin.end();
  console.log("exit", String((await exited)[0]));
  return result;
}

const sessionId = await withRind(async (agent) => {
  const { sessionId } = await agent.request(toAgent.session.new, place);
  for (const text of process.argv.slice(2)) {
    const { stopReason } = await agent.request(toAgent.session.prompt, { sessionId, prompt: [{ type: "text", text }] });
    console.log("stop", stopReason);
  }
  return sessionId;
});
await withRind((agent) => agent.request(toAgent.session.load, { ...place, sessionId }));
