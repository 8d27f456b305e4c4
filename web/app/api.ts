import { createContext, useContext, useEffect, useState } from "react";
import { RindClient } from "rind/client";

export const ClientContext = createContext(new RindClient());

export interface Resource<T> {
  value?: T;
  error?: string;
}

export async function getJson<T>(client: RindClient, path: string, signal?: AbortSignal): Promise<T> {
  return (await (await client.request(path, { signal })).json()) as T;
}

/** Reads a route, and again when version changes or the window gets the focus: files change outside the page. */
export function useResource<T>(path: string, version?: string): Resource<T> {
  const client = useContext(ClientContext);
  const [got, setGot] = useState<Resource<T>>({});
  useEffect(() => {
    const abort = new AbortController();
    const fail = (error: unknown) => {
      const said = error instanceof Error && !(error instanceof TypeError);
      if (!abort.signal.aborted) setGot((old) => ({ ...old, error: said ? error.message : "The server can’t be reached." }));
    };
    const read = () => void getJson<T>(client, path, abort.signal).then((value) => setGot({ value }), fail);
    read();
    addEventListener("focus", read, { signal: abort.signal });
    return () => abort.abort();
  }, [client, path, version]);
  return got;
}
