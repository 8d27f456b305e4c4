// The list of threads, and the chat on a phone. cmd/rind's TestWebThreads is the model.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { drive } from "./drive.js";

await drive(async ({ page, link, project, look, say, click, see }) => {
  const threads = page.getByRole("navigation", { name: "Threads" });
  const row = (name: RegExp) => threads.getByRole("link", { name });
  const tool = async (verb: string, title: string) => {
    await row(new RegExp(title)).hover();
    await click("button", `${verb} ${title}`);
  };
  await page.goto(link);
  await row(/Name a dessert/).waitFor();

  await click("button", "openai:fake");
  await page.getByRole("group", { name: "Text model" }).getByRole("button").first().click();
  await see("Now using");
  await page.waitForFunction(() => document.activeElement?.tagName === "TEXTAREA");
  await page.reload();
  await row(/Name a dessert/).waitFor();
  assert.equal(await threads.getByRole("link").count(), 1);

  // Output is live after an approval too, and a run that ends in another thread shows in the list.
  await say("Simmer the broth");
  await click("button", "Approve");
  await page.getByRole("progressbar").waitFor();
  await row(/Name a dessert/).click();
  await row(/Simmer the broth.*Running/).waitFor();
  await tool("Delete", "Simmer the broth");
  await see("That thread is running.");
  writeFileSync(`${project}/done`, "");
  await row(/Running/).waitFor({ state: "detached" });

  const search = threads.getByRole("searchbox");
  await search.fill("BRULEE ginger");
  await threads.getByText("crème brûlée").waitFor();
  assert.equal(await threads.getByRole("link").count(), 1);
  await look("thread-search");
  await search.fill("tiramisu");
  await see("No thread has those words.");
  await search.fill("");

  await tool("Rename", "Name a dessert");
  await page.keyboard.type("Forgotten");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.keyboard.type("Sweet things");
  await look("thread-rename");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Sweet things" }).waitFor();

  // What another tab does shows here, and a name that it gave is replaced only at the second try.
  await tool("Rename", "Sweet things");
  const elsewhere = (method: string, path: string, data: object) =>
    page.request.fetch(new URL(`/api${path}`, link).href, { method, data, headers: { Authorization: `Bearer ${link.replace(/.*token=/, "")}` } });
  const threadId = page.url().replace(/.*thread=/, "");
  await elsewhere("POST", "/chat", { threadId, event: { type: "user:text", data: { content: "And a drink?" } } });
  await see("And a drink?");
  await elsewhere("PUT", `/threads/${threadId}/title`, { title: "Puddings", seen: "Sweet things" });
  await page.getByRole("heading", { name: "Puddings" }).waitFor();
  await page.keyboard.type("Sweet things, cold");
  await page.keyboard.press("Enter");
  await see("renamed meanwhile");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Sweet things, cold" }).waitFor();

  await row(/Simmer the broth/).click();
  await see("exit 0");
  await tool("Delete", "Simmer the broth");
  await click("button", "Cancel");
  await tool("Delete", "Simmer the broth");
  await look("thread-delete");
  await page.getByRole("alertdialog").getByRole("button", { name: "Delete" }).click();
  await see("What shall we make?");
  await row(/Simmer the broth/).waitFor({ state: "detached" });

  await say("Remember the number 7");
  await see("Noted.");
  await say("/clear");
  await click("button", "Cancel");
  assert.equal(await page.getByText("Noted.").count(), 1);
  await say("/clear");
  await page.getByRole("alertdialog").getByRole("button", { name: "Clear" }).click();
  await see("The conversation is cleared.");
  assert.equal(await page.getByText("Noted.").count(), 0);
});

await drive(async ({ page, link, look, click, see }) => {
  const box = page.getByRole("textbox", { name: "Message" });
  await page.goto(link);
  await box.fill("One line");
  await box.press("Enter");
  await box.pressSequentially("and another");
  assert.equal(await box.inputValue(), "One line\nand another");
  await click("button", "Send");
  await see("Noted.");

  await box.fill("/cost ");
  await click("button", "Send");
  const cost = await page.getByRole("columnheader", { name: "cost" }).boundingBox();
  const amount = await page.getByRole("cell").last().boundingBox();
  assert.ok(cost && amount && Math.abs(cost.x - amount.x) < 1 && amount.x + amount.width <= 375);

  await page.getByRole("combobox", { name: "Mode" }).selectOption("plan");
  await page.getByRole("status").getByText("end with a plan").waitFor();
  await box.fill("Plan a menu");
  await click("button", "Send");
  await see("Carry the plan out?");
  await look("phone-plan");
  await click("button", /step by step/);
  await page.getByRole("status").getByText("ask before every edit").waitFor();
  await click("button", "Menu");
  await page.getByRole("button", { name: "Rename Sweet things" }).waitFor();
  await look("phone-threads");
}, { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true, colorScheme: "dark" });
