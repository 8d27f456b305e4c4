// Drafts, queued messages and attachments. cmd/rind's TestWebDraftsAndAttachments is the model, and restarts the server.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { drive } from "./drive.js";

await drive(async ({ page, link, project, look, say, click, see }) => {
  const box = page.getByRole("textbox", { name: "Message" });
  const holds = (text: string) => page.waitForFunction((text) => document.querySelector("textarea")?.value === text, text);
  const pick = (name: string, content: string | Buffer) => page.getByLabel("Attach files").setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });
  const attached = page.getByRole("list", { name: "Attachments" });
  const transcript = page.getByRole("log");
  const stop = page.getByRole("button", { name: "Stop" });
  const newThread = async () => {
    await click("link", "New thread");
    await see("What shall we make?");
  };
  await page.goto(link);
  await see("What shall we make?");
  const png = await page.screenshot({ clip: { x: 600, y: 180, width: 340, height: 220 } });

  // What can't be sent is refused when it is picked.
  await box.fill("Look at these");
  await pick("big.log", "a line of the log\n".repeat(20_000));
  await see("big.log was not attached: it is neither an image nor a text of at most 256 KB");
  await pick("empty.txt", "");
  await see("empty.txt was not attached: it is empty.");
  await pick("torn.png", png.subarray(0, 200));
  await see("torn.png was not attached");
  assert.equal(await attached.count(), 0);
  assert.equal(await box.inputValue(), "Look at these");

  await pick("till.log", "the till is short\n");
  await attached.getByText("till.log").waitFor();
  for (const how of ["paste", "drop"]) {
    await page.evaluate(({ how, bytes }) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], `${how}.png`, { type: "image/png" }));
      if (how === "paste") document.querySelector("textarea")?.dispatchEvent(new ClipboardEvent("paste", { clipboardData: data, bubbles: true }));
      else document.querySelector(".welcome")?.dispatchEvent(new DragEvent("drop", { dataTransfer: data, bubbles: true }));
    }, { how, bytes: [...png] });
    await attached.getByRole("img", { name: `${how}.png` }).waitFor();
  }
  await pick("empty.txt", "");
  await see("it is empty");
  await look("attachments");
  await page.reload();
  await holds("Look at these");
  await click("button", "Remove drop.png");
  await page.keyboard.press("Enter");
  await see("I have the log.");
  await page.reload();
  await transcript.getByRole("button", { name: "Open paste.png" }).waitFor();
  assert.equal(await transcript.locator("img").count(), 1);
  await holds("");
  await look("attachments-sent");

  // A rewind draws the thread again from its session, which has no attachment's bytes.
  await say("One more thing");
  await see("Noted.");
  await say("/rewind 2 both");
  await holds("One more thing");
  await transcript.getByRole("button", { name: "Open Attached picture" }).locator("img").waitFor();
  await look("attachments-redrawn");

  // Each thread has its own draft.
  await newThread();
  await holds("");
  await box.fill("For a new thread");
  await click("link", /Look at these/);
  await holds("One more thing");
  await newThread();
  await holds("For a new thread");

  // A queued message that the run takes while the page reloads is sent once.
  await say("Simmer once");
  await see("Simmering: 40%");
  assert.equal(await page.getByRole("progressbar").getAttribute("value"), "40");
  const queue = async (text: string) => {
    await Promise.all([page.waitForRequest(/inbox$/), say(text)]);
    await see(`Queued: ${text}`);
  };
  await queue("Add salt");
  await look("live-output");
  await page.reload();
  await see("Queued: Add salt");
  writeFileSync(`${project}/first`, "");
  await transcript.getByText("Add salt").waitFor();
  await stop.waitFor({ state: "detached" });
  assert.equal(await page.getByText("Add salt").count(), 1);
  await holds("");

  // One that the run never reads comes back, though the reader was in another thread. Esc stops the run.
  await say("Simmer twice");
  await see("Simmering: 40%");
  await queue("Add pepper");
  await newThread();
  await click("link", /Simmer once/);
  await see("Queued: Add pepper");
  await stop.waitFor();
  await page.keyboard.press("Escape");
  await see("Stopped.");
  await holds("Add pepper");

  await say("Simmer thrice");
  await stop.click();
  await stop.waitFor({ state: "detached" });
  await page.waitForFunction(() => document.activeElement?.tagName === "TEXTAREA");

  // The restarted server has a new token. The page learns that from the message, since its polls are held back.
  await page.route(/\/api\/(revision|threads)$/, () => undefined);
  await box.fill("After the restart");
  writeFileSync(`${project}/restart`, "");
  while (!existsSync(`${project}/link`) || !readFileSync(`${project}/link`, "utf8")) await setTimeout(20);
  await box.press("Enter");
  await see("That token was refused");
  await page.unrouteAll();
  await page.getByLabel("Token").fill(readFileSync(`${project}/link`, "utf8"));
  await click("button", "Continue");
  await holds("After the restart");
  await box.press("Enter");
  await transcript.getByText("After the restart").waitFor();
});
