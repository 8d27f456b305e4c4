import { createContext, useContext, type ReactNode } from "react";
import { safeUrl } from "../ui/index.js";

/** Gives a link in Markdown another address, which opens in the same tab. With undefined, the link stays as it is. */
export const LinkTarget = createContext<(address: string) => string | undefined>(() => undefined);

export function Link({ address, children }: { address: string; children: ReactNode }) {
  const own = useContext(LinkTarget)(address);
  const href = safeUrl(own ?? address);
  if (!href) return children;
  return own ? <a href={href}>{children}</a> : <a href={href} target="_blank" rel="noreferrer">{children}</a>;
}
