// Drafts are kept in IndexedDB, since a photograph would overflow localStorage.
import { useCallback, useEffect, useRef, useState } from "react";
import type { Draft } from "rind/components";

const storeName = "drafts";
const blank: Draft = { text: "", files: [], unsent: [] };
/** Each is a record of its own, so that a key press doesn't store the files again. */
const fields = ["text", "files", "unsent"] as const;

function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("the drafts can't be read"));
  });
}

function openDatabase(): Promise<IDBDatabase> {
  const request = indexedDB.open("rind");
  request.onupgradeneeded = () => request.result.createObjectStore(storeName);
  return result(request);
}

async function read(database: IDBDatabase, key: string): Promise<Draft> {
  const store = database.transaction(storeName).objectStore(storeName);
  const get = async <Field extends keyof Draft>(field: Field) => (await result(store.get([key, field]) as IDBRequest<Draft[Field] | undefined>)) ?? blank[field];
  const [text, files, unsent] = await Promise.all([get("text"), get("files"), get("unsent")]);
  return { text, files, unsent };
}

function write(database: IDBDatabase, key: string, before: Draft, draft: Draft): void {
  const transaction = database.transaction(storeName, "readwrite");
  const store = transaction.objectStore(storeName);
  for (const field of fields.filter((field) => draft[field] !== before[field])) {
    if (draft[field].length > 0) store.put(draft[field], [key, field]);
    else store.delete([key, field]);
  }
  transaction.commit(); // at once, since the page may be closing
}

export async function forgetDraft(key: string): Promise<void> {
  const database = await openDatabase();
  database.transaction(storeName, "readwrite").objectStore(storeName).delete(IDBKeyRange.bound([key], [key, []]));
  database.close();
}

/** Keeps a composer's draft under a key, and moves it if the key changes. initialDraft is undefined until it has been read. */
export function useKeptDraft(key: string) {
  const [firstKey] = useState(key);
  const [opened, setOpened] = useState<{ database?: IDBDatabase; draft: Draft }>();
  const kept = useRef({ key, draft: blank });
  const database = opened?.database;
  useEffect(() => {
    const load = async () => {
      const database = await openDatabase();
      kept.current.draft = await read(database, firstKey);
      setOpened({ database, draft: kept.current.draft });
    };
    load().catch(() => setOpened({ draft: blank })); // a browser that stores nothing can still chat
  }, [firstKey]);
  useEffect(() => {
    const old = kept.current;
    if (!database || old.key === key) return;
    write(database, key, blank, old.draft);
    write(database, old.key, old.draft, blank);
    kept.current = { key, draft: old.draft };
  }, [database, key]);
  const onDraft = useCallback(
    (draft: Draft) => {
      if (database) write(database, kept.current.key, kept.current.draft, draft);
      kept.current.draft = draft;
    },
    [database],
  );
  return { initialDraft: opened?.draft, onDraft };
}
