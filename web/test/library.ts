// Characters and references are made, changed and removed. cmd/rind's TestWebLibrary checks what is stored.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import type { Locator } from "playwright-core";
import { drive } from "./drive.js";
import { button, elsewhere, lookTwice, openView, submit } from "./studio.js";

await drive(async (driver) => {
  const { page, link, project, see } = driver;
  const form = page.getByRole("dialog");
  const name = "Zoë <b>Park</b>";
  const route = "/cast/zoe-b-park-b";
  const stored = () => elsewhere<{ revision: string; images: string[]; extra: Record<string, string> }>(driver, "GET", route);

  async function give(target: Locator, how: "drop" | "paste", file: string) {
    await target.evaluate((element, given) => {
      const data = new DataTransfer();
      data.items.add(new File([Uint8Array.from(atob(given.content), (c) => c.charCodeAt(0))], given.file));
      const init = { bubbles: true, cancelable: true };
      element.dispatchEvent(given.how === "drop" ? new DragEvent("drop", { ...init, dataTransfer: data }) : new ClipboardEvent("paste", { ...init, clipboardData: data }));
    }, { how, file, content: readFileSync(`${project}/${file}`, "base64") });
  }

  // A drop begins a character. A file that is no picture is named, and nothing typed is lost.
  await page.goto(`${link}&view=cast`);
  await give(page.locator(".tiles"), "drop", "tall.png");
  await form.getByLabel("Name", { exact: true }).fill(name);
  await form.getByLabel("Other names").fill("Speedy, ZP");
  await give(form, "drop", "bill.sh");
  await button(form, "Add").click();
  await form.getByText("bill.sh: not a PNG").waitFor();
  await button(form, "Leave out bill.sh").click();
  await form.getByLabel("Identity").press("Escape");
  await form.getByText("This isn’t saved yet").waitFor();
  await form.getByRole("option", { name: /^Puck/ }).waitFor({ state: "attached" });
  await form.getByLabel("Voice").selectOption("Puck");
  for (let times = 0; times < 2; times++) {
    await Promise.all([page.waitForResponse(/voices\/sample/), button(form, "Hear").click()]);
    await page.waitForFunction(() => (document.querySelector("audio")?.played.length ?? 0) > 0);
  }
  await lookTwice(driver, "character-form");
  await submit(driver, { Identity: "a shaved head" }, "Add");
  await page.getByRole("heading", { name }).waitFor();

  // More pictures, by paste and by picking. One becomes the default, and one is removed and put back.
  await give(page.locator("body"), "paste", "second.png");
  await button(page, `Open picture 2 of ${name}`).waitFor();
  await page.getByLabel(`Add pictures to ${name}`).setInputFiles(`${project}/third.png`);
  await button(page, `Remove picture 3 of ${name}`).waitFor();
  const { images } = await stored();
  await button(page, `Remove picture 2 of ${name}`).dblclick({ delay: 60 });
  await button(page, `Open picture 3 of ${name}`).waitFor({ state: "detached" });
  assert.deepEqual((await stored()).images, [images[0], images[2]]);
  await button(page, "Undo").click();
  await button(page, `Make picture 3 of ${name} the default`).click();
  await page.waitForFunction(() => document.querySelector<HTMLImageElement>(".hero img")?.naturalHeight === 200);
  await button(page, `Make picture 2 of ${name} the default`).click();
  await page.waitForFunction(() => document.querySelector<HTMLImageElement>(".hero img")?.naturalHeight === 1000);

  // A change from elsewhere shows behind the form, leaves what is typed, and is not overwritten.
  await button(page, `Edit ${name}`).click();
  await form.getByLabel("Identity").fill("a green scarf");
  await elsewhere(driver, "PUT", route, { revision: (await stored()).revision, identity: "a blue cap", role: "courier" });
  await page.locator(".facts").getByText("a blue cap").waitFor();
  await button(form, "Save").click();
  await form.getByRole("alert").getByText("a blue cap").waitFor();
  assert.equal(await form.getByLabel("Identity").inputValue(), "a green scarf");
  assert.equal((await stored()).extra.identity_traits, "a blue cap");
  await lookTwice(driver, "conflict");
  await submit(driver, {}, "Save mine anyway");

  // Looks.
  await button(page, "New look").click();
  await give(form, "paste", "second.png");
  await submit(driver, { Name: "Rain coat", Outfit: "a yellow raincoat" }, "Add");
  const raincoat = page.getByRole("group", { name: "rain-coat" });
  await give(raincoat, "drop", "third.png");
  await button(raincoat, "Open picture 2 of rain-coat").waitFor();
  await button(page, "Edit the look rain-coat").click();
  await submit(driver, { Outfit: "a red poncho" }, "Save");
  await see("a red poncho");
  await lookTwice(driver, "character");
  await button(page, "Remove the look rain-coat").click();
  await raincoat.waitFor({ state: "detached" });
  assert.equal(await page.locator(":focus").innerText(), "Undo");

  // Removals are undone one by one, the last first, after a reload too.
  await button(page, `Remove ${name}`).click();
  await page.getByRole("link", { name: /Mei/ }).first().waitFor();
  await see(`Removed ${name}`);
  assert.ok(!existsSync(`${project}/.rind/characters/zoe-b-park-b`));
  await page.reload();
  await see(`Removed ${name}`);
  await lookTwice(driver, "removed");
  await button(page, "Undo").click();
  await see("Removed the look rain-coat");
  await button(page, "Undo").click();
  await button(page, "Undo").waitFor({ state: "detached" });

  // The filter knows aliases and accents, and a tall portrait keeps its head.
  const tile = page.locator(".tile", { hasText: "Zoë" });
  for (const [words, count] of [["speedy", "1 of 2"], ["", "2 of 2"], ["ZOE park", "1 of 2"]] as const) {
    await page.getByRole("searchbox", { name: "Filter" }).fill(words);
    await see(count);
    await tile.waitFor();
  }
  assert.equal(await tile.locator("img").evaluate((image) => getComputedStyle(image).objectPosition), "50% 0%");

  await openView(driver, "References");
  await button(page, "New reference").click();
  await form.getByLabel("Pictures").setInputFiles(`${project}/third.png`);
  await submit(driver, { Name: "后巷" }, "Add");
  await button(page, "Edit 后巷").click();
  await submit(driver, { Description: "The alley behind the stall", Tags: "Night, wet street" }, "Save");
  await see("wet-street");
  await button(page, "Remove 后巷").click();
  await see("No references yet");
  await lookTwice(driver, "no-references");
  await button(page, "Undo").click();
  await page.getByRole("link", { name: /后巷 The alley/ }).locator("img").waitFor();
});
