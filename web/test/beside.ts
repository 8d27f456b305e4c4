// Which thread is beside an episode. cmd/rind's TestWebChatBesideAnEpisode is the model, and checks where each message went.
import assert from "node:assert/strict";
import { drive } from "./drive.js";

await drive(async ({ page, link, look, say, click, see }) => {
  const chat = page.getByRole("log");
  const box = page.getByRole("textbox", { name: "Message" });
  const storyboard = page.getByRole("region", { name: "Storyboard" });
  const param = (name: string) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get(name);
  const paste = (hash: string) => page.goto(new URL(hash, link).href);
  const holds = (text: string) => chat.getByText(text).first().waitFor();
  async function answered(text: string) {
    await holds(text);
    await page.locator('[role=log][aria-busy="false"]').waitFor();
  }
  async function openFromSpace(title: RegExp) {
    await paste("#view=spaces&item=night-shift");
    await page.getByRole("region", { name: "Episodes" }).getByRole("link", { name: title }).click();
    await storyboard.waitFor();
  }

  // An unrelated thread, and its draft, stay behind.
  await page.goto(link);
  await say("Look at the till");
  await answered("The till is fine.");
  const till = param("thread") ?? "";
  await openFromSpace(/last.bowl/i);
  await holds("Write this episode");
  assert.equal(await chat.getByText("uncommitted").count(), 0);
  assert.equal(param("thread"), null);
  await look("episode-new-chat");
  await click("button", "Write this episode");
  await answered("Here is a start.");
  const own = new URL(page.url()).hash;
  const ownThread = param("thread");
  assert.ok(ownThread && ownThread !== till);

  // Back, and a pasted link, open the thread that the address names.
  await click("button", "Menu");
  await click("link", "New thread");
  await holds("Review my uncommitted changes");
  await box.fill("A draft for no episode");
  await page.goBack();
  await holds("Here is a start.");
  await paste(`#thread=${till}`);
  await holds("The till is fine.");
  await paste(own);
  await holds("Here is a start.");
  await say("Shorter");
  await answered("Shorter now.");

  // Each episode has its own, which outlasts a reload.
  await openFromSpace(/Second Helpings/);
  await holds("Write this episode");
  assert.equal(await box.inputValue(), "");
  await page.reload();
  await openFromSpace(/last.bowl/i);
  await holds("Shorter now.");
  await page.waitForURL((url) => url.hash.includes(ownThread));

  // A thread's own link takes it along.
  await paste(`#thread=${till}`);
  await click("link", "Open night-shift/last-bowl");
  await storyboard.waitFor();
  await holds("The till is fine.");
  assert.equal(param("thread"), till);

  // On a phone, Back and that link leave the chat for the storyboard, at the same place.
  await page.setViewportSize({ width: 375, height: 740 });
  await paste(`#view=episode&item=night-shift/last-bowl&shot=tab&layout=grid&thread=${till}`);
  for (const leave of [() => page.goBack(), () => click("link", "Open night-shift/last-bowl"), () => click("button", "Storyboard")]) {
    await click("button", /^Chat$/);
    await storyboard.waitFor({ state: "hidden" });
    await leave();
    await storyboard.waitFor();
    assert.deepEqual(["shot", "layout", "thread", "pane"].map(param), ["tab", "grid", till, null]);
  }

  // A thread begun in the pane is still there after Back, and the pane leaves no steps behind.
  await openFromSpace(/Second Helpings/);
  await click("button", /^Chat$/);
  await look("phone-episode-new-chat");
  await say("Hello");
  await answered("Sent from the phone.");
  const phoned = param("thread") ?? "";
  await page.goBack();
  await storyboard.waitFor();
  await click("button", /^Chat$/);
  await page.reload();
  await holds("Sent from the phone.");
  await click("button", "Storyboard");
  await storyboard.waitFor();
  await page.goBack();
  await page.getByRole("region", { name: "Episodes" }).waitFor();

  // A deleted thread is forgotten.
  await page.setViewportSize({ width: 1280, height: 860 });
  const row = page.locator(`.thread-rows a[href$="${phoned}"]`);
  await row.hover();
  await row.locator("..").getByRole("button", { name: /Delete/ }).click();
  await page.getByRole("dialog").or(page.getByRole("alertdialog")).getByRole("button", { name: "Delete" }).click();
  await see("Review my uncommitted changes");
  await openFromSpace(/Second Helpings/);
  await holds("Write this episode");
  assert.equal(param("thread"), null);
});
