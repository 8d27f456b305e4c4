// Drives `rind serve` with the official AG-UI client. cmd/rind's TestWebAGUIClient is the model, and gives the link.
import assert from "node:assert/strict";
import { HttpAgent } from "@ag-ui/client";

const link = new URL(process.argv[2] ?? "");
const agent = new HttpAgent({
  url: `${link.origin}/api/agui`, threadId: "agui",
  headers: { Authorization: `Bearer ${new URLSearchParams(link.hash.slice(1)).get("token") ?? ""}` },
});

agent.addMessage({ id: "one", role: "user", content: "Write it down" });
await agent.runAgent();
const [interrupt] = agent.pendingInterrupts;
assert.ok(interrupt, "the write needs consent");
assert.match(JSON.stringify(interrupt), /\+夜市/);

await agent.runAgent({ resume: [{ interruptId: interrupt.id, status: "resolved", payload: { decision: "yes" } }] });
assert.deepEqual(agent.pendingInterrupts, []);
assert.equal(agent.messages.filter(({ role }) => role === "tool").length, 1);
assert.equal(agent.messages.at(-1)?.content, "It is written.");

agent.addMessage({ id: "two", role: "user", content: "And again" });
await agent.runAgent();
assert.equal(agent.messages.at(-1)?.content, "The whole answer.", "a retry must not double the reply");
