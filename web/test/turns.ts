// A turn's changes, Undo, Rewind, and links to files and episodes. cmd/rind's TestWebTurns is the model.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { drive } from "./drive.js";

await drive(async ({ page, link, project, look, say, click, see }) => {
  const changes = (turn: number) => page.getByRole("group", { name: `Changes of turn ${turn}` });
  const file = page.getByRole("region", { name: "File" });
  const present = () => ["menu.txt", "hours.txt"].filter((name) => existsSync(`${project}/${name}`));
  await page.goto(link);
  await page.getByRole("combobox", { name: "Mode" }).selectOption("workspace");
  await page.getByRole("status").getByText("run edits").waitFor();
  await say("Write the menu");
  await changes(1).getByRole("button", { name: "Undo" }).waitFor();

  await page.getByRole("log").getByRole("link", { name: "the menu" }).click();
  assert.equal(await file.locator("mark").textContent(), "<b>Dumplings</b>");
  await look("file");
  await click("button", "Back");
  await click("link", "the panel");
  await file.locator("img").waitFor();
  for (const name of ["the keys", "the rest"]) {
    await click("button", "Back");
    await click("link", name);
    await see("it is protected, or outside the project");
    assert.doesNotMatch(await page.content(), /hidden-from-the-page/);
  }
  await click("button", "Back");

  await say("Add the hours");
  await changes(2).getByRole("button", { name: "Undo" }).dblclick();
  await changes(2).getByText("undone").waitFor();
  await changes(1).getByRole("button", { name: "Undo" }).waitFor();
  assert.deepEqual(present(), ["menu.txt"]);
  await look("undo");
  await changes(1).getByRole("button", { name: "Undo" }).click();
  await changes(1).getByRole("button", { name: "Redo" }).waitFor();
  assert.equal(await changes(2).getByRole("button", { name: "Redo" }).count(), 0);
  await changes(1).getByRole("button", { name: "Redo" }).click();
  await changes(2).getByRole("button", { name: "Redo" }).waitFor();
  await page.reload();
  await changes(2).getByRole("button", { name: "Redo" }).click();
  await changes(2).getByRole("button", { name: "Review" }).click();
  await see("Turn 2: Add the hours");
  assert.deepEqual(present(), ["menu.txt", "hours.txt"]);

  await click("button", "Rewind to before turn 2");
  await click("button", "Cancel");
  await see("Cancelled. Nothing has changed.");
  await page.waitForFunction(() => document.activeElement instanceof HTMLTextAreaElement);
  await click("button", "Rewind to before turn 2");
  await see("What would change");
  await page.waitForFunction(() => (document.querySelector(".picker")?.getBoundingClientRect().bottom ?? Infinity) < innerHeight);
  await look("rewind");
  await click("button", /Files and conversation/);
  await page.waitForFunction(() => document.querySelector("textarea")?.value === "Add the hours");
  await changes(2).waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Open the conversation as it was" }).waitFor();
  assert.doesNotMatch(await page.getByRole("log").innerText(), /rind resume/);
  assert.equal(await page.locator(".rind-sent").count(), 0, "rind's own picture is shown as the user's");
  await look("rewound");
  assert.deepEqual(present(), ["menu.txt"]);

  await say("Change the caption, and export");
  await see("The post is ready.");
  const links = page.getByRole("link", { name: "Open night-shift/last-bowl" });
  assert.equal(await links.count(), 2);
  await links.last().click();
  await page.getByRole("region", { name: "Storyboard" }).waitFor();
  await changes(2).getByRole("button", { name: "Undo" }).waitFor();
  await look("chat-beside");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 375, height: 740 });
  await click("button", "Chat");
  await look("phone-changes");
  await links.last().click();
  await page.getByRole("region", { name: "Storyboard" }).waitFor();
});
