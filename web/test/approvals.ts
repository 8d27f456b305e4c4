// Approvals under a double click. cmd/rind's TestWebApprovals is the model.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { drive } from "./drive.js";

await drive(async ({ page, link, project, look, say, see }) => {
  const approvals = page.getByRole("group", { name: "Approval for bash" });
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  await page.goto(link);
  await say("Offer something");
  await button("Old button").waitFor();
  await page.getByRole("button", { name: "Stop" }).waitFor({ state: "detached" });
  await say("Tidy up");
  await approvals.waitFor();
  assert.ok(await button("Old button").isDisabled(), "an old button could decline the approvals");

  // The second click comes as soon as the next approval has taken the first one's place.
  await button("Approve").click({ trial: true });
  await button("Approve").evaluate((approve: HTMLElement) => new Promise<void>((resolve) => {
    approve.focus();
    approve.click();
    const clickNext = () => {
      const next = document.querySelector<HTMLElement>(".rind-approval[data-dangerous] button");
      next?.click();
      if (next) resolve();
      else requestAnimationFrame(clickNext);
    };
    clickNext();
  }));
  assert.equal(await page.evaluate(() => document.activeElement?.ariaLabel), "Message");
  assert.equal(await page.getByRole("button", { name: "Always" }).count(), 0, "a dangerous call is asked about each time");
  await button("Decline").click();
  await see("One ran.");
  assert.ok(existsSync(`${project}/first`) && existsSync(`${project}/keep/this`));

  await say("Make a folder");
  await approvals.locator("code", { hasText: /^bash\(mkdir/ }).waitFor();
  await approvals.locator("button:enabled").first().waitFor();
  await look("approval-rule");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 375, height: 740 });
  await look("phone-approval-rule");
  await button("Always, in this project").click();
  await see("It is made.");
  await see("Always allowed in this project");
});
