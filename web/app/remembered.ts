import { useCallback, useState } from "react";

/** What the tab holds under a key. */
export function recall<T>(key: string, initial: T): T {
  return (JSON.parse(sessionStorage.getItem(`rind-${key}`) ?? "null") as T | null) ?? initial;
}

export function remember(key: string, value: object): void {
  sessionStorage.setItem(`rind-${key}`, JSON.stringify(value));
}

/** State that outlasts its page, and a reload. */
export function useRemembered<T extends object>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => recall(key, initial));
  const set = useCallback((next: T) => {
    remember(key, next);
    setValue(next);
  }, [key]);
  return [value, set];
}
