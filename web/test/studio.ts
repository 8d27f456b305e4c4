// What the tests of the studio's pages share.
import type { Locator } from "playwright-core";
import type { Driver } from "./drive.js";

/** Looks at the page on a desk in the light, and on a phone in the dark. */
export async function lookTwice({ page, look }: Driver, name: string): Promise<void> {
  await look(name);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 375, height: 740 });
  await look(`${name}-phone`);
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize({ width: 1280, height: 860 });
}

/** Sends a request as another window would. */
export async function elsewhere<T>({ link }: Driver, method: string, path: string, body?: object): Promise<T> {
  const { origin, hash } = new URL(link);
  const headers = { Authorization: `Bearer ${new URLSearchParams(hash.slice(1)).get("token") ?? ""}` };
  const response = await fetch(`${origin}/api${path}`, { method, headers, body: body && JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as T;
}

export function button(within: Pick<Locator, "getByRole">, name: string): Locator {
  return within.getByRole("button", { name, exact: true });
}

export async function openView({ page }: Driver, name: string): Promise<void> {
  await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name }).click();
}

/** Fills the open form by its labels, presses a button, and waits for the form to close. */
export async function submit({ page }: Driver, fields: Record<string, string>, press: string): Promise<void> {
  const form = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) await form.getByLabel(label, { exact: true }).fill(value);
  await button(form, press).click();
  await form.waitFor({ state: "detached" });
}
