// Drives the app in Chromium. cmd/rind's TestWebApp is the model, and gives the link, the project's folder and the browser.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import axe from "axe-core";
import { chromium } from "playwright-core";

const [link = "", project = "", executablePath] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1280, height: 860 }, reducedMotion: "reduce" });
page.setDefaultTimeout(30_000);
const faults: string[] = [];
page.on("pageerror", (error) => faults.push(error.message));
page.on("dialog", (dialog) => faults.push(`a script ran: ${dialog.message()}`));

/** Saves a screenshot, and checks that the page is accessible and no wider than its window. */
async function look(name: string) {
  await page.waitForFunction(() => [...document.images].every((image) => image.complete));
  await page.screenshot({ path: `screenshots/${name}.png` });
  const { violations } = await page.evaluate<axe.AxeResults>(`${axe.source}; axe.run()`);
  faults.push(...violations.map(({ id, nodes }) => `${name}: ${id} at ${nodes.map(({ html }) => html.slice(0, 120)).join(" ")}`));
  if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) faults.push(`${name} overflows`);
}

async function say(text: string) {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.keyboard.press("Enter");
}

const click = (role: "button" | "link", name: string | RegExp) => page.getByRole(role, { name }).first().click();
const see = (text: string) => page.getByText(text).first().waitFor();

try {
  await page.goto(new URL(link).origin);
  await see("Sign in to rind");
  await page.goto(link);
  await see("What shall we make?");
  assert.doesNotMatch(page.url(), /token/);
  await look("welcome");

  await say("Add a tip jar to the till");
  await see("tips=0");
  await page.getByRole("button", { name: "Approve" }).waitFor();
  assert.doesNotMatch(readFileSync(`${project}/bill.sh`, "utf8"), /tips/);
  await look("approval");
  await click("button", "Approve");

  // The command runs until this script lets it end, so the reload is surely in the middle of the run.
  await page.getByRole("group", { name: "Approval for bash" }).getByRole("button", { name: "Approve" }).click();
  await page.getByText("Approved until").waitFor();
  await page.reload();
  await page.getByRole("button", { name: "Stop" }).waitFor();
  writeFileSync(`${project}/go-on`, "");
  await page.getByRole("cell", { name: "<script>alert(1)</script>" }).waitFor();
  assert.equal(await page.getByText("First, the till.").count(), 1);
  assert.match(readFileSync(`${project}/bill.sh`, "utf8"), /tips=0/);
  await look("chat");

  await click("link", "New thread");
  await see("What shall we make?");
  await say("Offer two openings for the next night shift episode");
  await page.getByRole("button", { name: "Use the cat" }).waitFor();
  await look("cards");
  await click("button", "Use the cat");
  await see("The cat it is.");

  await say("Where are the prices?");
  await page.getByRole("group", { name: "Worker explorer" }).getByText("list_files").waitFor();
  await see("The till has them.");
  await look("worker");

  const pages = [
    ["Cast", /Mei/, "silver bob"],
    ["References", /counter/, "The noodle counter at night"],
    ["Spaces", /Night Shift/, "Indigo night"],
    ["Gallery", /night-shift-last-bowl-closing/, "The files match their record"],
  ] as const;
  for (const [view, item, detail] of pages) {
    await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: view }).click();
    const tile = page.getByRole("region", { name: view }).getByRole("link", { name: item }).first();
    await tile.waitFor();
    await look(view.toLowerCase());
    await tile.click();
    await page.getByRole("link", { name: /^All / }).waitFor();
    await page.getByRole("region", { name: view }).getByText(detail).first().waitFor();
    await look(`${view.toLowerCase()}-detail`);
  }
  await page.waitForFunction(() => (document.querySelector<HTMLImageElement>("img[alt=night-shift-last-bowl-closing]")?.naturalWidth ?? 0) > 0);

  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 375, height: 740 });
  await look("phone-gallery");
  await click("button", "Menu");
  await click("link", /Add a tip jar/);
  await see("First, the till.");
  await look("phone-chat");
  assert.deepEqual(faults, []);
} catch (error) {
  await page.screenshot({ path: "screenshots/failure.png" });
  throw error;
} finally {
  await browser.close();
}
