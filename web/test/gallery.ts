// The gallery, with 3,000 artifacts. cmd/rind's TestWebGallery makes them.
import assert from "node:assert/strict";
import { cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { drive } from "./drive.js";
import { button, lookTwice, openView } from "./studio.js";

await drive(async (driver) => {
  const { page, link, project, say, see } = driver;
  const tiles = page.locator(".tile");
  const scrolled = () => page.locator(".page").evaluate((element) => element.scrollTop);
  const first = `${project}/.rind/artifacts/scene-0/20260301-120000`;

  // Every byte from a cold start, headers too, until each picture near the screen is there.
  const network = await page.context().newCDPSession(page);
  const sizes = new Map<string, number>();
  const fetched = new Set<string>();
  network.on("Network.requestWillBeSent", ({ requestId, request }) => request.url.startsWith("http") && fetched.add(requestId));
  network.on("Network.loadingFinished", ({ requestId, encodedDataLength }) => fetched.has(requestId) && sizes.set(requestId, encodedDataLength));
  await network.send("Network.enable");
  await page.goto(`${link}&view=gallery`);
  await see("3,000 of 3,000");
  await page.waitForFunction(() => [...document.querySelectorAll(".tile .rind-image-empty")].every((empty) => empty.getBoundingClientRect().top > innerHeight + 250));
  const total = () => [...sizes.values()].reduce((sum, size) => sum + size);
  const bytes = total();
  const shown = await page.locator(".tile img").count();
  const original = statSync(`${first}/image.png`).size;
  assert.ok(original > 1_500_000 && shown >= 12 && bytes > shown * 20_000, "the pictures are too plain to prove anything");
  assert.ok(bytes < 2_000_000, `the first screen took ${bytes} bytes`);
  assert.equal(await tiles.count(), 24);
  await page.setViewportSize({ width: 2560, height: 2000 });
  await page.locator(".tile img").nth(23).waitFor();
  await page.locator(".tile .rind-image-empty").first().waitFor({ state: "detached" });
  assert.ok(total() < 2_000_000, `a screen that holds the whole page took ${total()} bytes`);
  writeFileSync(`${project}/measured.txt`, `${bytes} bytes with ${shown} thumbnails of pictures of ${original} bytes; ${total()} with all 24`);
  await page.setViewportSize({ width: 1280, height: 860 });
  await lookTwice(driver, "gallery-pages");

  // The filter, the page and the place are kept, by Back and by the link.
  const filter = page.getByRole("searchbox", { name: "Filter" });
  await filter.fill("nobody");
  await page.getByText("0 of 3,000", { exact: true }).waitFor();
  await filter.fill("boss"); // an alias of the character in every picture
  await see("3,000 of 3,000");
  await filter.fill("cafe");
  await see("300 of 3,000");
  await button(page, "Next").click();
  const far = page.getByRole("link", { name: /^scene-440 / });
  await far.waitFor();
  assert.equal(await scrolled(), 0);
  for (const goBack of [() => page.goBack(), () => page.getByRole("link", { name: "All artifacts" }).click()]) {
    await far.scrollIntoViewIfNeeded();
    const place = await scrolled();
    assert.ok(place > 500);
    await far.click();
    await see("The files match their record");
    await goBack();
    await far.waitFor();
    assert.equal(await scrolled(), place);
    assert.equal(await filter.inputValue(), "cafe");
    assert.match(await page.locator(":focus").innerText(), /^scene-440/);
  }

  // A picture that was drawn long ago and is saved now shows at once, and first.
  await filter.fill("");
  await see("3,000 of 3,000");
  cpSync(`${project}/.rind/artifacts/scene-2999/20251027-130000`, `${project}/.rind/artifacts/keeper/20260607-120000`, { recursive: true });
  await see("3,001 of 3,001");
  await tiles.first().click();
  const fact = (name: string) => page.locator(`dt:text-is("${name}") + dd`).innerText();
  assert.match(await fact("Saved"), /Jun 7, 2026/);
  assert.match(await fact("Drawn"), /Oct 27, 2025/);

  // Pictures open at full size and download under their slugs, in the gallery and in the chat.
  async function download(name: string) {
    const viewer = page.getByRole("dialog", { name });
    await page.waitForFunction(() => document.querySelector<HTMLImageElement>("dialog img")?.naturalWidth === 1024);
    const [saved] = await Promise.all([page.waitForEvent("download"), viewer.getByRole("link", { name: "Download" }).click()]);
    assert.equal(saved.suggestedFilename(), `${name}.png`);
    assert.ok(readFileSync(await saved.path()).equals(readFileSync(`${first}/image.png`)));
    await lookTwice(driver, "viewer");
    await page.keyboard.press("Escape");
    await viewer.waitFor({ state: "detached" });
  }
  await openView(driver, "Gallery");
  await page.getByRole("link", { name: /^scene-0 / }).click();
  await button(page, "Open scene-0").click();
  await download("scene-0");
  await page.getByRole("link", { name: "New thread" }).first().click();
  await say("Show me the first scene");
  await button(page, "Open the first scene").press("Enter");
  await download("scene-0");
  assert.equal(await page.locator(":focus").getAttribute("alt"), "the first scene");
}, { locale: "en-US", timezoneId: "UTC" });
