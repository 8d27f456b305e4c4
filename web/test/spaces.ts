// A space is made and edited, and proposals are settled. cmd/rind's TestWebSpaces checks what is stored.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { drive } from "./drive.js";
import { button, elsewhere, lookTwice, openView, submit } from "./studio.js";

await drive(async (driver) => {
  const { page, link, project, see } = driver;
  const form = page.getByRole("dialog");
  const section = (name: string) => page.getByRole("region", { name, exact: true });
  const card = (within: string, name: string) => section(within).getByRole("group", { name });
  const folder = `${project}/.rind/spaces`;

  await page.goto(`${link}&view=spaces&item=night-shift`);
  await card("Decisions", "The apron is red").getByText("about mei").waitFor();
  assert.equal(await section("Episodes").getByText("First line").innerText(), "First line\nSecond line");
  const drawn = section("Episodes").locator("a:has(img)");
  assert.equal(await drawn.getAttribute("href"), "#view=episode&item=night-shift%2Flast-bowl");
  await lookTwice(driver, "space");
  await section("Assets").scrollIntoViewIfNeeded();
  await lookTwice(driver, "space-lower");

  // Proposals and assets.
  await button(card("Proposed", "Puns"), "Reject").click();
  await card("Proposed", "Puns").waitFor({ state: "detached" });
  await button(page, "Undo").click();
  await card("Proposed", "Puns").waitFor();
  await button(card("Proposed", "Rain does well"), "Accept as a decision").click();
  await card("Decisions", "Rain does well").waitFor();
  await button(card("Assets", "The lantern arch"), "Reject").click();
  await card("Assets", "The lantern arch").getByText("rejected").waitFor();
  await button(page, "Undo").click();
  await card("Assets", "The lantern arch").getByText("experimental").waitFor();
  await button(card("Assets", "The lantern arch"), "Accept as canon").click();
  await card("Assets", "The lantern arch").getByText("canonical").waitFor();

  // A decision that is replaced while it is being reworded.
  await button(card("Decisions", "The apron is red"), "Edit").click();
  await form.getByLabel("Decision").fill("The apron is blue");
  const { recent_decisions: decisions } = await elsewhere<{ recent_decisions: { id: string; target?: string }[] }>(driver, "GET", "/spaces/night-shift");
  const apron = decisions.find(({ target }) => target === "mei")?.id ?? "";
  await elsewhere(driver, "PUT", `/spaces/night-shift/decisions/${apron}`, { decision: "The apron is green", target: "mei" });
  await page.locator(".entry", { hasText: "The apron is green" }).waitFor();
  await button(form, "Save").click();
  await form.getByRole("alert").getByText("The apron is green").waitFor();
  await submit(driver, {}, "Save mine anyway");
  await card("Decisions", "The apron is blue").getByText("about mei").waitFor();
  assert.equal(await card("Decisions", "The apron").count(), 1);
  await button(card("Decisions", "The apron is blue"), "Remove").click();
  await card("Decisions", "The apron").waitFor({ state: "detached" });
  await button(page, "Undo").click();
  await card("Decisions", "The apron is blue").waitFor();

  // Damage is named, and the rest still shows.
  appendFileSync(`${folder}/night-shift/decisions.jsonl`, '{"id": "torn", "decis\n');
  writeFileSync(`${folder}/night-shift/episodes/torn/episode.json`, "{");
  await page.getByText(/Left out: .*decisions\.jsonl: line \d+/).waitFor();
  await page.getByText(/Left out: .*torn.episode\.json/).waitFor();
  assert.equal(await page.getByText("Left out:").count(), 2);
  await card("Decisions", "The apron is blue").waitFor();

  await openView(driver, "Spaces");
  await page.getByRole("link", { name: /^dawn/ }).click();
  await button(page, "Accept and activate").click();
  await button(page, "New episode").waitFor();

  // A space from nothing.
  await openView(driver, "Spaces");
  await button(page, "New space").click();
  await submit(driver, { Name: "Tea House", Description: "Slow <script>alert(1)</script> afternoons" }, "Create");
  await see("Slow <script>alert(1)</script> afternoons");
  await lookTwice(driver, "space-draft");
  await button(page, "Activate").click();
  await submit(driver, { Direction: "One pot a post" }, "Activate");
  await card("Decisions", "One pot a post").getByText("founding").waitFor();
  await button(page, "New decision").click();
  await submit(driver, { Decision: "Steam in every picture" }, "Add");
  await card("Decisions", "Steam in every picture").waitFor();

  await button(page, "Edit the format").click();
  await form.getByLabel("Size").fill("huge");
  await form.getByLabel("Layout").selectOption("strip");
  await form.getByRole("checkbox", { name: /Mei/ }).check();
  await button(form, "Save").click();
  await form.getByText("is not a size").waitFor();
  await lookTwice(driver, "format-form");
  await submit(driver, { Size: "webtoon", Language: "zh-CN" }, "Save");

  await button(page, "Edit the canon").click();
  await form.getByLabel("Text").fill("# Canon\n\nMine");
  writeFileSync(`${folder}/tea-house/canon.md`, "\uFEFF# Canon\r\n\r\nTheirs\r\n");
  await page.locator(".sheet", { hasText: "Theirs" }).waitFor();
  await page.keyboard.press("Control+Enter");
  await form.getByRole("alert").getByText("Theirs").waitFor();
  assert.equal(await form.getByLabel("Text").inputValue(), "# Canon\n\nMine");
  assert.match(readFileSync(`${folder}/tea-house/canon.md`, "utf8"), /Theirs/);
  await lookTwice(driver, "canon-form");
  await submit(driver, { Text: "# Canon\n\nMine <i>and</i> theirs" }, "Save mine anyway");

  await button(page, "New episode").click();
  await submit(driver, { Title: "First Brew" }, "Create");
  await page.waitForURL(/view=episode&item=tea-house%2Ffirst-brew/);
});
