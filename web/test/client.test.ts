import assert from "node:assert/strict";
import { test } from "node:test";
import { Conversation, is, type RindEvent } from "rind/client";
import { FrameParser } from "../src/client/frames.js";
import { finished, frames, reply, scripted } from "./server.js";

const delta = (id: string, text: string) => reply(id, "assistant:text-delta", { delta: text });
const echo = (event: RindEvent | undefined): RindEvent => ({ ...(event ?? finished), meta: { runId: "run", role: "user" } });

async function say(conversation: Conversation, text: string): Promise<boolean> {
  const taken = await conversation.send(text);
  while (conversation.state.streaming) await new Promise((resolve) => setTimeout(resolve, 5));
  return taken;
}

function spoken({ state }: Conversation): string {
  return state.messages.flatMap((message) => message.events).map((event) => (is(event, "assistant:text-delta") ? event.data.delta : "")).join("");
}

test("a stream cut at any point gives the same events", () => {
  const events = [delta("a", "夜市\u2028"), delta("b", "data: \n\n"), finished];
  const text = ": heartbeat\n\n" + frames(events);
  for (let at = 0; at <= text.length; at++) {
    const parser = new FrameParser(0);
    const got = [...parser.push(text.slice(0, at)), ...parser.push(text.slice(at))];
    assert.deepEqual(got, events.map((event, i) => ({ event, cursor: i + 1 })));
  }
});

test("messages carry their role and run, and the echo replaces what was sent", async () => {
  const conversation = new Conversation(scripted(({ event }) => frames([echo(event), delta("a", "Hi"), finished])).client);
  await say(conversation, "Hello");
  assert.deepEqual(conversation.state.messages.map(({ role, runId, events }) => [role, runId, events.length]), [["user", "run", 1], ["assistant", "run", 2]]);
});

test("a dropped connection picks up after the last whole event", async () => {
  const { client, requests } = scripted(({ event }) =>
    event ? frames([echo(event), delta("a", "one "), delta("b", "two")]).slice(0, -9) : frames([delta("b", "two"), finished], 3));
  const conversation = new Conversation(client);
  await say(conversation, "Count");
  assert.equal(spoken(conversation), "one two");
  assert.match(requests[1]?.path ?? "", /\/events\?after=2$/);
});

test("a retry drops the reply so far", async () => {
  const retry = reply("r", "retry", { cause: "overloaded", attempt: 1, wait_ms: 1 });
  const conversation = new Conversation(scripted(({ event }) => frames([echo(event), delta("a", "The ans"), retry, delta("b", "The answer"), finished])).client);
  await say(conversation, "Ask");
  assert.equal(spoken(conversation), "The answer");
});

test("a refusal is told in the server's words, and leaves no message", async () => {
  const conversation = new Conversation(scripted(() => Response.json({ error: "too many runs" }, { status: 429 })).client);
  assert.equal(await say(conversation, "Hello"), false);
  assert.equal(conversation.state.error?.message, "too many runs");
  assert.deepEqual(conversation.state.messages, []);
});

test("a run's listener gets that run's events, and not those of runs before it", async () => {
  const earlier = [reply("s", "switch", { thread: "other" }), { ...finished, id: "earlier" }];
  const conversation = new Conversation(scripted(({ event }) => frames([...earlier, echo(event), delta("a", "Hi"), finished])).client);
  const heard: string[] = [];
  conversation.subscribeToRuns((events) => heard.push(...events.map(({ type }) => type)));
  await say(conversation, "Hello");
  assert.deepEqual(heard, ["user:text", "assistant:text-delta", "run:finished"]);
});
