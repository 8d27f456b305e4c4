// Unsaved typing outlasts Back and a reload, and a removal says what it affects. cmd/rind's TestWebUnsavedForms is the model.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { drive } from "./drive.js";

await drive(async ({ page, link, project, look, say, click, see }) => {
  const form = page.getByRole("dialog");
  const field = (name: string) => form.getByRole("textbox", { name, exact: true });
  const press = (name: string) => form.getByRole("button", { name, exact: true }).click();
  const go = (hash: string) => page.goto(new URL(hash, link).href);
  const closed = () => form.waitFor({ state: "detached" });

  await page.goto(link);
  await see("What shall we make?");
  const forms = [
    ["#view=spaces&item=night-shift", "Edit the canon", "Text"],
    ["#view=spaces&item=night-shift", "Edit the plan", "Text"],
    ["#view=spaces&item=night-shift", "New decision", "Decision"],
    ["#view=spaces&item=night-shift", /^Edit$/, "Decision"],
    ["#view=spaces", "New space", "Name"],
    ["#view=cast", "New character", "Identity"],
    ["#view=cast&item=mei", "Edit Mei", "Description"],
  ] as const;
  for (const [hash, opener, name] of forms) {
    await go("#view=references");
    await go(hash);
    await click("button", opener);
    const before = await field(name).inputValue();
    await field(name).fill("Half a thought 夜");
    await page.goBack();
    await closed();
    await page.goForward();
    assert.equal(await field(name).inputValue(), "Half a thought 夜");
    await page.reload();
    assert.equal(await field(name).inputValue(), "Half a thought 夜");
    await press("Cancel");
    await closed();
    await click("button", opener);
    assert.equal(await field(name).inputValue(), before);
    await press("Cancel");
    await closed();
  }

  // A kept draft doesn't overwrite what changed while it was away, and saving ends it.
  const canon = `${project}/.rind/spaces/night-shift/canon.md`;
  await go("#view=spaces&item=night-shift");
  await click("button", "Edit the canon");
  await field("Text").fill("Mine.");
  await go("#view=cast");
  await closed();
  writeFileSync(canon, "Theirs.\n");
  await page.goBack();
  await see("What you typed earlier is back");
  await look("form-restored");
  await press("Save");
  await form.getByRole("alert").getByText("Theirs.").waitFor();
  assert.equal(readFileSync(canon, "utf8"), "Theirs.\n");
  await press("Save mine anyway");
  await closed();
  assert.match(readFileSync(canon, "utf8"), /Mine\./);

  // Two tabs with one form open each keep their own typing.
  await click("button", "Edit the canon");
  await field("Text").fill("The first tab’s.");
  const other = await page.context().newPage();
  await other.goto(`${link}&view=spaces&item=night-shift`);
  await other.getByRole("button", { name: "Edit the canon" }).click();
  await other.getByRole("textbox", { name: "Text", exact: true }).fill("The second tab’s.");
  await other.close();
  await page.reload();
  assert.equal(await field("Text").inputValue(), "The first tab’s.");
  await press("Cancel");
  await closed();

  // A font that this machine lacks is saved, for a teammate who has it, with a warning.
  await click("button", "Edit the format");
  await field("Font").fill("No Such Sans");
  await press("Save");
  await page.getByRole("alert").getByText("No Such Sans").waitFor();

  // A save that leaves the page ends its draft too.
  await go("#view=spaces");
  await click("button", "New space");
  await field("Name").fill("Dawn");
  await press("Create");
  await see("A draft has none");
  await page.goBack();
  await click("button", "New space");
  assert.equal(await field("Name").inputValue(), "");
  await press("Cancel");

  // The model's card keeps all but its password.
  await go("#");
  await say("Take my order");
  await page.getByLabel("Name", { exact: true }).fill("阿梅");
  await page.getByLabel("Door code").fill("hunter2");
  await page.getByLabel("Gift wrap").check();
  await page.reload();
  await page.getByRole("checkbox", { name: "Gift wrap", checked: true }).waitFor();
  assert.equal(await page.getByLabel("Door code").inputValue(), "");
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage])), /hunter2/);
  await click("button", /^Order$/);
  await see("Ordered.");

  await page.setViewportSize({ width: 375, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  await go("#view=references&item=awning");
  await click("button", /^Remove awning/i);
  await page.getByText("Still used in “wet”", { exact: true }).waitFor();
  await go("#view=cast&item=mei");
  await click("button", "New look");
  await field("Name").fill("raincoat");
  await field("Outfit").fill("A yellow raincoat");
  await press("Add");
  await click("button", "Remove the look raincoat");
  await page.getByText("Still used in “wet”", { exact: true }).waitFor();
  await page.getByRole("group", { name: "raincoat" }).waitFor({ state: "detached" });
  await click("button", "Remove Mei");
  await see("Removed Mei");
  const note = await page.getByText("Still used in").innerText();
  for (const title of [/last.bowl/i, /“named”/, /“heard”/, /“wet”/]) assert.match(note, title);
  assert.doesNotMatch(note, /absent/);
  await look("phone-removed-in-use");
});
