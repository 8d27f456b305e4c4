/** Returns an address if following it can't run script: a web or mail address, or a relative one. */
export function safeUrl(address: string): string | undefined {
  try {
    return ["http:", "https:", "mailto:"].includes(new URL(address, "http://localhost").protocol) ? address : undefined;
  } catch {
    return undefined;
  }
}
