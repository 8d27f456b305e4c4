// The storyboard's screen. cmd/rind's TestWebStoryboard is the model, and counts what was paid for.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { Locator } from "playwright-core";
import type { Board } from "../app/episode/records.js";
import { drive } from "./drive.js";

await drive(async ({ page, link, project, look, say, click, see }) => {
  const file = `${project}/.rind/spaces/night-shift/episodes/last-bowl/storyboard.json`;
  const stored = () => JSON.parse(readFileSync(file, "utf8")) as Board;
  const spoken = () => stored().shots[0]?.lines?.[1];
  const order = () => stored().shots.map(({ id }) => id).join(" ");
  const button = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
  const field = (name: string) => page.getByRole("textbox", { name, exact: true });
  const picture = page.locator(".sheet-of-paper img");
  const settled = () => page.locator('.stage[aria-busy="false"]').waitFor();

  async function until(holds: () => boolean | Promise<boolean>) {
    for (let tries = 0; !(await holds()); tries++) {
      assert.ok(tries < 600, `never true: ${holds.toString()}`);
      await setTimeout(50);
    }
  }

  /** Makes a change, and waits for the page that shows it. */
  async function changing(act: () => unknown) {
    const before = await picture.getAttribute("src");
    await act();
    await until(async () => (await picture.getAttribute("src")) !== before);
    await settled();
  }

  async function drag(handle: Locator, right: number, down: number) {
    const { x = 0, y = 0, width = 0, height = 0 } = (await handle.boundingBox()) ?? {};
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps: 4 });
    await page.mouse.up();
  }

  await page.goto(`${link}&view=episode&item=night-shift/last-bowl`);
  await settled();
  await look("episode");

  // Type in a balloon, with a pause after a space that a save would trim.
  await button(/^Balloon: One bowl/).click();
  await changing(() => field("Words in the balloon").fill("Mine, "));
  await look("episode-typing");
  await changing(() => page.keyboard.type("<b>all</b> mine."));
  await page.keyboard.press("Enter");
  await until(() => spoken()?.text === "Mine, <b>all</b> mine.");
  await settled();

  await button(/^Balloon: Mine/).press("Enter");
  await changing(() => page.keyboard.type(" No."));
  await changing(() => page.keyboard.press("Escape"));
  assert.equal(spoken()?.text, "Mine, <b>all</b> mine.");

  // Drag it and its tail, and nudge it by key.
  const { width = 0, height = 0 } = (await picture.boundingBox()) ?? {};
  await changing(() => drag(button(/^Balloon: Mine/), 0.1 * width, 0));
  await changing(() => drag(button(/^Tail of: Mine/), 0, 0.05 * height));
  await changing(() => button(/^Balloon: Mine/).press("Shift+ArrowLeft"));
  const { at: [x = 0] = [], tail: [, y = 0] = [] } = spoken() ?? {};
  assert.ok(Math.abs(x - 0.55) < 0.01 && Math.abs(y - 0.63) < 0.01, JSON.stringify(spoken()));
  assert.equal(await field("Words in the balloon").count(), 0);

  // Words that no font has are refused, and stay on the screen through a reload.
  await field("Words").last().fill("Mine \u{10FFFD}");
  await see("no font has");
  await page.reload();
  await see("no font has");
  await click("button", "Drop my change");
  await settled();

  // Reorder, remove, and take both back.
  await button("Shot 4: tab").dragTo(button("Shot 2: longing"));
  await until(() => order() === "closing tab longing dive");
  await button("Shot 3: longing").click();
  await button("Remove the shot").dblclick();
  await until(() => order() === "closing tab dive");
  await page.getByRole("status").getByText("Saved").waitFor();
  await page.reload();
  await click("button", "Undo my last change");
  await until(() => order() === "closing tab longing dive");
  await click("button", "Undo my last change");
  await until(() => order() === "closing longing dive tab");

  await button("Shot 2: longing").click();
  const thought = button(/^Balloon: She even/);
  await thought.waitFor();
  await settled();
  const placed = await thought.boundingBox();
  await changing(() => drag(button(/^Tail of: She even/), -0.5 * width, 0.2 * height));
  assert.ok(Math.abs(((await thought.boundingBox())?.y ?? 0) - (placed?.y ?? 99)) < 3, "moving its tail moved the balloon");
  await changing(() => page.keyboard.press("Control+z"));
  await page.getByLabel("Move to").selectOption({ label: "1" });
  await until(() => order() === "longing closing dive tab");
  await click("button", "Undo my last change");
  await until(() => order() === "closing longing dive tab");

  // The agent changes the lines while the user's own change is held up. Theirs is refused; a caption's is not.
  await button("Shot 1: closing").click();
  let release = (): void => undefined;
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/storyboard", (route) => held.then(() => route.continue()));
  await field("Words").last().fill("The user wrote this.");
  await say("Rewrite the first shot");
  await see("Changed.");
  release();
  await see("to “mei: The agent wrote this.”");
  assert.equal(stored().shots[0]?.lines?.length, 1);
  await look("episode-clash");
  await click("button", "Keep mine");
  await until(() => spoken()?.text === "The user wrote this.");
  await settled();
  await changing(() => writeFileSync(file, readFileSync(file, "utf8").replace("The user wrote", "An editor wrote")));
  assert.equal(await field("Words").last().inputValue(), "An editor wrote this.");

  // Taking theirs drops only the change that clashed.
  await page.route("**/storyboard", (route) => {
    writeFileSync(file, readFileSync(file, "utf8").replace("An editor wrote", "An editor rewrote"));
    return route.continue();
  }, { times: 1 });
  await field("Words").last().fill("Mine again.");
  await button("Take theirs").waitFor();
  await button("Post").click();
  await field("Caption").fill("Typed under the clash");
  await button("Take theirs").click();
  await until(() => stored().caption === "Typed under the clash");
  assert.equal(spoken()?.text, "An editor rewrote this.");
  await button("Shots").click();
  await settled();

  // Redraw with a note, its price shown first. A double click pays once.
  await button("Picture").click();
  const first = stored().shots[0]?.image;
  await field("What to change").fill("Add a moon");
  await page.reload();
  await settled();
  await changing(() => button(/^Change the picture · about \$\d/).dblclick());
  await button("Take 2").waitFor();
  assert.equal(await field("What to change").inputValue(), "");
  await look("episode-picture");
  await click("button", "Compare");
  await page.getByRole("dialog").locator("img").nth(1).waitFor();
  await look("episode-takes");
  await changing(() => click("button", "Use take 1"));
  await page.keyboard.press("Escape");
  assert.equal(stored().shots[0]?.image, first);

  // The caption, and another size and layout.
  await button("Post").click();
  await field("Caption").fill("Two\nlines");
  await field("Hashtags").press("Control+End");
  await page.keyboard.type(" #cats ");
  await until(() => stored().caption === "Two\nlines" && stored().hashtags?.at(-1) === "cats");
  await changing(() => page.getByLabel("Preview size").selectOption("xiaohongshu"));
  await changing(() => page.getByLabel("Preview layout").selectOption("grid"));
  assert.equal(await picture.evaluate((image: HTMLImageElement) => image.naturalWidth), 1242);
  await button("Edit the summary and status").click();
  await field("Summary").fill("Mei closes up.");
  await page.getByLabel("Status", { exact: true }).selectOption("published");
  await button("Save").click();
  await see("Published. Mei closes up.");
  await look("episode-post");

  // A new episode, on a phone in the dark, with no text model's help.
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 375, height: 740 });
  await page.goto(`${link}&view=episode&item=night-shift/second`);
  await field("Scene").fill("Mei wipes the counter");
  await look("phone-episode-new");
  await page.reload();
  await click("button", "Add the shot");
  await settled();
  await button("Post").click();
  await see("A shot has no picture yet");
  assert.equal(await button("Download the post").getAttribute("aria-disabled"), "true");
  await button("Shots").click();
  await settled();
  await changing(() => button(/^Draw · about/).click());
  await changing(() => page.locator(".inspector input[type=file]").setInputFiles(`${project}/mei.png`));
  await button("Timing").click();
  await page.getByLabel("Pick your own clip").setInputFiles(`${project}/Rain & tea.WAV`);
  await see("it has no picture");
  await button("Words").click();
  await click("button", "Add a line");
  await changing(() => page.keyboard.type("Closed."));
  await click("button", "Hear the line");
  await see("Gave the narrator");
  await picture.scrollIntoViewIfNeeded();
  await look("phone-episode");
  writeFileSync(`${project}/shown.png`, Buffer.from((await picture.getAttribute("src"))?.split(",")[1] ?? "", "base64"));
  await button("Chat").click();
  await field("Message").waitFor();
  await button("Storyboard").click();

  await page.setViewportSize({ width: 1280, height: 860 });
  await button("Video").click();
  await see("no new speech to pay for");
  await page.getByLabel("Pick music").setInputFiles({ name: "notes.mp3", mimeType: "audio/mpeg", buffer: Buffer.from("Not a sound") });
  await see("is not a sound or a video");
  await page.getByLabel("Pick music").setInputFiles(`${project}/Rain & tea.WAV`);
  await until(async () => (await field("Music").inputValue()).includes("/media/rain-tea-"));
  await page.getByRole("status").getByText("Saved").waitFor();
  await click("button", "Render the video");
  await page.getByRole("progressbar").waitFor();
  await page.reload();
  await page.locator("video[src]").waitFor({ timeout: 120_000 });
  await page.locator("video").evaluate((video: HTMLVideoElement) => Object.assign(video, { muted: true }).play());
  await page.waitForFunction(() => (document.querySelector("video")?.currentTime ?? 0) > 0.6);
  await page.getByRole("progressbar").waitFor({ state: "detached" });
  await look("episode-video");
  await button("Post").click();
  const download = page.waitForEvent("download");
  await click("button", "Download the post");
  assert.equal((await download).suggestedFilename(), "night-shift-second.zip");
  await (await download).saveAs(`${project}/second.zip`);

  await page.goto(`${link}&view=gallery`);
  await page.getByRole("link", { name: /night-shift-second-video/ }).locator("img").waitFor();
});
