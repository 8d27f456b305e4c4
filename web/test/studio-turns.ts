// A turn that draws an episode, and its Undo after an edit by hand. cmd/rind's TestWebStudioTurns is the model.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { drive } from "./drive.js";

await drive(async ({ page, link, project, look, say, click, see }) => {
  const card = page.getByRole("group", { name: "Changes of turn 1" });
  const log = page.getByRole("log");
  await page.goto(link);
  await say("Make an episode");
  await card.getByRole("button", { name: "Undo" }).waitFor();
  assert.match(await card.innerText(), /changed 2 pictures and \d files[^]*storyboard\.json/);
  assert.doesNotMatch(await card.innerText(), /artifacts/);
  assert.doesNotMatch(await log.innerText(), /of 2\)/);

  const board = `${project}/.rind/spaces/cafe/episodes/decaf/storyboard.json`;
  writeFileSync(board, readFileSync(board, "utf8").replace("First", "Foremost"));
  await card.getByRole("button", { name: "Undo" }).click();
  await see("together or not at all");
  await card.getByRole("button", { name: "Undo" }).waitFor({ state: "detached" });
  await look("undo-refused");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 375, height: 740 });
  await look("phone-undo-refused");
  await page.setViewportSize({ width: 1280, height: 800 });

  await page.getByRole("link", { name: "New thread" }).click();
  await log.getByText("Make an episode").waitFor({ state: "detached" });
  await say("Plan the next episode of cafe");
  await see("A refill, then.");
  await page.getByRole("button", { name: "Rewind to before turn 1" }).waitFor();
  assert.equal(await page.locator(".rind-sent").count(), 0);

  await click("button", "Rewind to before turn 1");
  await click("button", /Rewind the conversation/);
  await log.getByText("A refill, then.").waitFor({ state: "detached" });
  await click("button", "Open the conversation as it was");
  await see("A refill, then.");
  assert.equal(await page.locator(".rind-sent").count(), 0);
  await say("Go on");
  await see("It goes on.");
  await page.reload();
  await see("It goes on.");
  assert.equal(await log.getByText("A refill, then.").count(), 1);
});
