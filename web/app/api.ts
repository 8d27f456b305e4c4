import { createContext, useCallback, useContext, useEffect, useState } from "react";
import { RindClient } from "rind/client";

export const ClientContext = createContext(new RindClient());

/** The revision changes when the studio's files do, whoever changed them. refresh asks for it at once. */
export const RevisionContext = createContext({ revision: "", refresh: (): void => undefined });

export interface Resource<T> {
  value?: T;
  error?: string;
  /** The version that value was read for. */
  version?: string;
}

export async function getJson<T>(client: RindClient, path: string, signal?: AbortSignal): Promise<T> {
  return (await (await client.request(path, { signal })).json()) as T;
}

/** Sends a change as JSON, and returns the answer. A refusal throws a RindError, whose status is 409 if the thing has changed meanwhile. */
export type Write = <T = unknown>(method: "POST" | "PUT" | "DELETE", path: string, body?: object) => Promise<T>;

/** Whatever the page shows is read again after each write. */
export function useWrite(): Write {
  const client = useContext(ClientContext);
  const { refresh } = useContext(RevisionContext);
  return useCallback(
    async <T>(method: string, path: string, body: object = {}) => {
      try {
        return (await (await client.request(path, { method, body: JSON.stringify(body) })).json()) as T;
      } finally {
        refresh();
      }
    },
    [client, refresh],
  );
}

/** Why a request failed, in words for the user. */
export function reason(error: unknown): string {
  return error instanceof Error && !(error instanceof TypeError) ? error.message : "The server can’t be reached.";
}

/** Reads a route, and again when version or the studio's files change, or the window gets the focus. One that isn't live follows version alone. */
export function useResource<T>(path: string, version?: string, { live = true } = {}): Resource<T> {
  const client = useContext(ClientContext);
  const studio = useContext(RevisionContext);
  const revision = live ? studio.revision : "";
  const [got, setGot] = useState<Resource<T>>({});
  useEffect(() => {
    const abort = new AbortController();
    const fail = (error: unknown) => {
      if (!abort.signal.aborted) setGot((old) => ({ ...old, error: reason(error) }));
    };
    const read = () => void getJson<T>(client, path, abort.signal).then((value) => setGot({ value, version }), fail);
    read();
    if (live) addEventListener("focus", read, { signal: abort.signal });
    return () => abort.abort();
  }, [client, path, version, revision, live]);
  return got;
}
