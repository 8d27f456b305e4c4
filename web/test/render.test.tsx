import "./dom.js";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { MelonyRenderer, MelonyUIProvider, type UINode as MelonyNode } from "@melony/ui-kit/client";
import { act, type ReactNode } from "react";
import type { RindClient } from "rind/client";
import { components, Diff, Markdown, Transcript } from "rind/components";
import { RindProvider, useRind } from "rind/react";
import { RindRenderer, RindUIProvider, type ComponentMap, type UINode } from "rind/ui";
import { finished, frames, reply, scripted } from "./server.js";

const { createRoot } = await import("react-dom/client");
const everyNode = JSON.parse(readFileSync("../ui/testdata/every-node.json", "utf8")) as UINode;

/** Runs a step, then waits for the requests that it set off. */
function settle(step: () => void): Promise<void> {
  return act(async () => {
    step();
    await new Promise((resolve) => setTimeout(resolve, 20));
  });
}

async function draw(children: ReactNode, client: RindClient = scripted(() => frames([finished])).client, map: ComponentMap = components) {
  const page = document.body.appendChild(document.createElement("div"));
  await settle(() => createRoot(page).render(<RindProvider client={client}><RindUIProvider components={map}>{children}</RindUIProvider></RindProvider>));
  return page;
}

function press(page: Element, label: string): Promise<void> {
  const button = [...page.querySelectorAll("button")].find((candidate) => candidate.textContent === label);
  assert.ok(button, `there is no ${label} button`);
  return settle(() => button.click());
}

test("every node that Go builds is drawn, and its form sends its fields", async () => {
  const { client, requests } = scripted(() => frames([finished]));
  const page = await draw(<RindRenderer node={everyNode} />, client);
  assert.equal(page.querySelector(".rind-fault")?.textContent, undefined);
  const input = page.querySelector<HTMLInputElement>("input[name=a]");
  assert.ok(input);
  input.value = "typed";
  await press(page, "Save");
  const { type, data } = requests[0]?.event ?? finished;
  assert.equal(type, "ui:action");
  assert.match(JSON.stringify(data), /"action":"save","row":"7","a":"typed"/);
});

test("Melony's renderer draws the same tree, with text from value or from content", async () => {
  for (const prop of ["value", "content"]) {
    const box = ({ children }: { children?: ReactNode }) => <div>{children}</div>;
    const text = (props: object) => <i>{(props as Record<string, string>)[prop]}</i>;
    const kit = { ...Object.fromEntries(Object.keys(components).map((type) => [type, box])), text };
    const page = await draw(<MelonyUIProvider components={kit}><MelonyRenderer node={everyNode as MelonyNode} /></MelonyUIProvider>);
    assert.equal(page.textContent, "oneMenuSave");
  }
});

test("a component can be replaced, and an unknown type costs only its own place", async () => {
  const node = { type: "col", children: [{ type: "badge", props: { label: "new" } }, { type: "constructor" }] } as UINode;
  const page = await draw(<RindRenderer node={node} />, undefined, { ...components, badge: ({ label }: { label: string }) => <mark>{label}</mark> });
  assert.equal(page.querySelector("mark")?.textContent, "new");
  assert.match(page.textContent, /no component for “constructor”/);
});

test("text stays text, and no link runs script", async () => {
  const text = "<img src=x onerror=alert(1)> <script>alert(1)</script> [a](javascript:alert(1)) [b](JaVa&#9;Script:alert(1)) [c](data:text/html,x) [ok](https://example.test/)";
  const page = await draw(<><Markdown text={text} /><RindRenderer node={{ type: "text", props: { value: text } }} /></>);
  assert.equal(page.querySelector("img, script"), null);
  const links = [...page.querySelectorAll("a")];
  assert.ok(links.every(({ protocol }) => protocol === "http:" || protocol === "https:"));
  assert.ok(links.some(({ href }) => href === "https://example.test/"));
  assert.match(page.textContent, /<script>alert\(1\)<\/script>/);
});

test("useRind gives messages, send and streaming", async () => {
  function Chat() {
    const { messages, send, streaming } = useRind();
    return <><button onClick={() => void send("Hello")}>Send</button><p>{messages.map((m) => `${m.role}@${m.runId ?? ""} `)}{String(streaming)}</p></>;
  }
  const { client } = scripted(({ event = finished }) =>
    frames([{ ...event, meta: { runId: "run", role: "user" } }, reply("a", "assistant:text", { content: "Hi" }), finished]));
  const page = await draw(<Chat />, client);
  await press(page, "Send");
  assert.equal(page.querySelector("p")?.textContent, "user@run assistant@run false");
});

test("workers that write at once are drawn apart, each under its name", async () => {
  const events = [["cook", "Clam "], ["buyer", "Twelve "], ["cook", "chowder"], ["buyer", "dollars"]].map(([agent, delta = ""], i) =>
    ({ ...reply(String(i), "assistant:text-delta", { delta }), meta: { agent } }));
  const page = await draw(<Transcript messages={[{ id: "m", role: "assistant", runId: "run", threadId: undefined, events }]} />);
  assert.match(page.querySelector("[aria-label='Worker cook']")?.textContent ?? "", /Clam chowder$/);
  assert.match(page.querySelector("[aria-label='Worker buyer']")?.textContent ?? "", /Twelve dollars$/);
});

test("a call's subject is said once when its outcome repeats it, however long", async () => {
  const path = `${"deep/".repeat(20)}till.sh`;
  const events = [
    reply("1", "tool:call", { id: "c", name: "write_file", arguments: { path } }),
    reply("2", "tool:result", { id: "c", name: "write_file", content: "", summary: `Created ${path}` }),
  ];
  const page = await draw(<Transcript messages={[{ id: "m", role: "assistant", runId: "run", threadId: undefined, events }]} />);
  assert.equal(page.querySelector("summary .rind-clip")?.textContent, `Created ${path}`);
});

test("a diff in git's format gets one title for each file", async () => {
  const diff = String.raw`diff --git a/a.go "b/\344\273\267.go"
similarity index 80%
rename from a.go
rename to "\344\273\267.go"
--- a/a.go
+++ "b/\344\273\267.go"
@@ -1 +1 @@
--- old
+new
diff --git a/my run b/my run
old mode 100644
new mode 100755
diff --git a/logo.png b/logo.png
new file mode 100644
Binary files /dev/null and b/logo.png differ
[9 bytes left out]
--- a/gone
+++ /dev/null
`;
  const page = await draw(<Diff text={diff} />);
  const texts = (kind: string) => [...page.querySelectorAll(`[data-kind=${kind}]`)].map((line) => line.textContent);
  assert.deepEqual(texts("file"), ["a.go → 价.go", "my run (made executable)", "logo.png (new, binary)", "[9 bytes left out]", "gone (deleted)"]);
  assert.deepEqual(texts("removed"), ["--- old"]);
});

test("a program's own card sends at every use, and a submit button adds its data to its form's", async () => {
  const action = (data: object) => ({ type: "ui:action", data });
  const node = { type: "col", children: [
    { type: "button", props: { label: "More", onClickAction: action({ by: 1 }) } },
    { type: "form", props: { onSubmitAction: action({ action: "now", post: 7 }) }, children: [
      { type: "checkbox", props: { name: "gift", onChangeAction: action({}) } },
      { type: "button", props: { label: "Later", type: "submit", onClickAction: action({ action: "later" }) } },
    ] },
  ] };
  const { client, requests } = scripted(() => frames([finished]));
  const page = await draw(<RindRenderer node={node} />, client);
  await press(page, "More");
  await press(page, "More");
  await settle(() => page.querySelector("input")?.click());
  await press(page, "Later");
  assert.deepEqual(requests.map(({ event }) => event?.data), [{ by: 1 }, { by: 1 }, { name: "gift", checked: true }, { action: "later", post: 7, gift: "on" }]);
});

test("an answer to a program's own form is shown by its labels, without the password", async () => {
  const form = reply("card", "ui", { type: "form", props: { onSubmitAction: { type: "ui:action" } }, children: [
    { type: "input", props: { name: "pw", label: "Password", inputType: "password", defaultValue: "hunter2" } },
    { type: "select", props: { name: "mood", label: "Mood", options: [{ label: "Calm", value: "m2" }] } },
    { type: "button", props: { label: "Go", type: "submit" } },
  ] });
  const { client } = scripted(({ event = finished }) => frames([{ ...event, meta: { role: "user" } }, form, finished]));
  function Start() {
    const { send } = useRind();
    return <button onClick={() => void send("Hello")}>Start</button>;
  }
  const page = await draw(<><Start /><Transcript /></>, client);
  await press(page, "Start");
  await press(page, "Go");
  assert.equal(page.querySelector(".rind-answer")?.textContent, "Answered Password: •••••• · Mood: Calm");
});
