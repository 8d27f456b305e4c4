import { useContext, useEffect, useMemo, useState, type ReactNode } from "react";
import { ClientContext, getJson, RevisionContext } from "./api.js";

const pollMs = 1000;

/** Follows the studio's revision while the tab is shown. It polls, since a browser allows only six open streams to one server. */
export function Live({ children }: { children: ReactNode }) {
  const client = useContext(ClientContext);
  const [revision, setRevision] = useState("");
  const [asked, setAsked] = useState(0);
  useEffect(() => {
    const abort = new AbortController();
    let timer = 0;
    const poll = async () => {
      try {
        if (!document.hidden) setRevision((await getJson<{ revision: string }>(client, "/revision", abort.signal)).revision);
      } catch {
        // Once the server is back, everything is read again.
        if (!abort.signal.aborted) setRevision("unreachable");
      }
      if (!abort.signal.aborted) timer = window.setTimeout(() => void poll(), pollMs);
    };
    void poll();
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [client, asked]);
  const value = useMemo(() => ({ revision, refresh: () => setAsked((count) => count + 1) }), [revision]);
  return <RevisionContext value={value}>{children}</RevisionContext>;
}
