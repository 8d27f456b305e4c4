// Drives the app in Chromium. A test in cmd/rind is the model, and gives the link, the project's folder and the browser.
import assert from "node:assert/strict";
import axe from "axe-core";
import { chromium, type BrowserContextOptions, type Page } from "playwright-core";

export interface Driver {
  page: Page;
  /** The address that `rind serve` printed, with its token. */
  link: string;
  project: string;
  /** Saves a screenshot, and checks that the page is accessible and no wider than its window. */
  look: (name: string) => Promise<void>;
  say: (text: string) => Promise<void>;
  click: (role: "button" | "link", name: string | RegExp) => Promise<void>;
  see: (text: string) => Promise<void>;
}

/** Runs some steps on a blank page, and fails if any page threw or showed a dialog of the browser's. */
export async function drive(steps: (driver: Driver) => Promise<void>, options: BrowserContextOptions = {}): Promise<void> {
  const [link = "", project = "", executablePath] = process.argv.slice(2);
  const browser = await chromium.launch({ executablePath });
  const context = await browser.newContext({ viewport: { width: 1280, height: 860 }, reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(30_000);
  const faults: string[] = [];
  context.on("weberror", (thrown) => faults.push(thrown.error().message));
  context.on("dialog", (dialog) => (dialog.type() === "beforeunload" ? void dialog.accept() : faults.push(`a script ran: ${dialog.message()}`)));
  const page = await context.newPage();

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

  try {
    await steps({
      page, link, project, look, say,
      click: (role, name) => page.getByRole(role, { name }).first().click(),
      see: (text) => page.getByText(text).first().waitFor(),
    });
    assert.deepEqual(faults, []);
  } catch (error) {
    await page.screenshot({ path: "screenshots/failure.png" });
    throw error;
  } finally {
    await browser.close();
  }
}
