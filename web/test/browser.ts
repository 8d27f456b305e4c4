// A tour of the app. cmd/rind's TestWebApp is the model.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { drive } from "./drive.js";

await drive(async ({ page, link, project, look, say, click, see }) => {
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
});
