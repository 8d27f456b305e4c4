// Cards that the model draws, on a phone. cmd/rind's TestWebCards is the model, and says back what it is sent.
import assert from "node:assert/strict";
import { drive } from "./drive.js";

await drive(async ({ page, link, look, see }) => {
  const button = (name: string) => page.getByRole("button", { name, exact: true }).last();
  const answers = page.locator(".rind-answer");
  const ask = async (text: string) => {
    await page.getByRole("button", { name: "Stop" }).waitFor({ state: "detached" });
    await page.getByRole("textbox", { name: "Message" }).fill(text);
    await page.locator(".rind-composer").getByRole("button", { name: "Send" }).tap();
  };
  await page.goto(link);
  await ask("Show a draft");

  // A double tap: on the same button at once, and on the next card's as soon as it is drawn.
  await button("Keep it").tap({ trial: true });
  await button("Keep it").evaluate((keep: HTMLElement) => new Promise<void>((resolve) => {
    keep.focus();
    keep.click();
    const tapAgain = () => {
      const next = [...document.querySelectorAll("button")].find(({ textContent }) => textContent === "Publish");
      (next ?? keep).click();
      if (next) resolve();
      else requestAnimationFrame(tapAgain);
    };
    requestAnimationFrame(tapAgain);
  }));
  await button("Publish").tap({ trial: true });
  assert.deepEqual(await answers.allTextContents(), ["Answered Keep it"]);
  assert.ok(await button("Keep it").isDisabled());
  assert.equal(await page.evaluate(() => document.activeElement?.ariaLabel), "Conversation");

  // Another tab hasn't heard of the answer yet.
  const other = await page.context().newPage();
  await other.goto(link);
  await other.goto(page.url());
  const stale = other.getByRole("button", { name: "Publish" });
  await stale.tap({ trial: true });
  await other.route("**/events?*", (route) => route.fulfill({ body: "" }));
  await button("Publish").tap();
  await see(`"Publish": {"action":"Publish"}`);
  await page.getByRole("button", { name: "Stop" }).waitFor({ state: "detached" });
  await stale.tap();
  await other.getByText("that card has been answered already").waitFor();
  await other.close();

  await ask("Ask before you post");
  await page.getByLabel("Tag").fill("noodles");
  await page.keyboard.press("Enter");
  await button("Cancel").tap();
  await see(`"Cancel": {"tag":"noodles","title":"","why":"later"}`);

  await ask("Ask for a size");
  await page.getByLabel("Large").tap();
  await page.getByRole("log").getByRole("button", { name: "Send" }).tap();
  await see(`"size":"l"`);

  await ask("Take my order");
  await page.getByLabel("Name", { exact: true }).tap();
  await page.keyboard.type("阿梅");
  await page.getByLabel("Door code").fill("hunter2");
  await page.getByLabel("Mood").selectOption("Calm");
  for (const topping of ["Egg", "Corn", "Nori"]) await page.getByLabel(topping).tap();
  await look("phone-question");
  await button("Save for later").tap();
  await see("Saved.");
  for (const when of ["at once", "after a reload"]) {
    assert.equal(await answers.last().textContent(), "Answered Save for later · Name: 阿梅 · Door code: •••••• · Mood: Calm · Egg · Nori", when);
    const values = await Promise.all(["Name", "Door code", "Mood"].map((label) => page.getByRole("log").getByLabel(label).inputValue()));
    const ticks = await Promise.all(["Egg", "Corn", "Nori", "Large"].map((label) => page.getByRole("log").getByLabel(label).isChecked()));
    assert.deepEqual([...values, ...ticks], ["阿梅", "••••••", "m2", true, false, true, true], when);
    assert.ok(await button("Order").isDisabled(), when);
    await page.reload();
    await see("Saved.");
  }
  await page.emulateMedia({ colorScheme: "dark" });
  await look("phone-question-answered");

  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize({ width: 1280, height: 1100 });
  await ask("How are sales?");
  await page.getByRole("cell", { name: "€9 — 夜 <br> &notes; <b>x</b> &amp;<br>", exact: true }).waitFor();
  assert.equal(await page.getByRole("cell", { name: "Ramen" }).innerText(), "Ramen\nlarge");
  assert.deepEqual(await page.locator(".rind-chart text").allTextContents(), ["1,280", "640.5"]);
  await look("question-answered");
}, { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true, locale: "en-US" });
