import { useEffect, useState } from "react";
import { is, type RindEvent } from "rind/client";
import { Diff } from "rind/components";
import { useRind } from "rind/react";
import { useRindUI } from "rind/ui";
import { command } from "./commands.js";
import type { Review, TurnChanges } from "./records.js";
import { href } from "./route.js";

const namedFiles = 5;

/** The line that ends a turn that changed files. */
export function ChangesLine({ turn, files, left_out }: TurnChanges) {
  const { onAction } = useRindUI();
  const all = files ?? [];
  const sum = (key: "added" | "removed") => all.reduce((total, file) => total + file[key], 0);
  const names = all.slice(0, namedFiles).map(({ from, path }) => (from ? `${from} → ${path}` : path));
  if (all.length > namedFiles) names.push("…");
  const counts = `${all.length} ${all.length === 1 ? "file" : "files"} (+${sum("added")} −${sum("removed")})`;
  return (
    <>
      <div className="changes">
        <span className="rind-clip">Turn {turn} changed {all.length > 0 ? `${counts}: ${names.join(", ")}` : "nothing that can be undone"}</span>
        {all.length > 0 && (
          <button type="button" className="rind-button" data-variant="outline" data-size="xs"
            onClick={() => void onAction(command("diff", String(turn)))}>Review</button>
        )}
      </div>
      {left_out?.map((sentence) => <div key={sentence} className="rind-muted">{sentence}</div>)}
    </>
  );
}

export function ReviewView({ title, diff, left_out }: Review) {
  return (
    <div className="review">
      <b>{title}</b>
      {left_out?.map((sentence) => <div key={sentence} className="rind-notice" data-warning>{sentence}</div>)}
      {diff ? <Diff text={diff} /> : <div className="rind-muted">No files differ.</div>}
    </div>
  );
}

/**
 * Acts on a rewind or a switch once its run has finished, and returns the message that a rewind gave back.
 * Only runs that this page started count: the thread keeps their events, and reading it again must not move the reader.
 */
export function useMoves(): { text: string } | undefined {
  const { subscribeToRuns, refresh } = useRind();
  const [returned, setReturned] = useState<{ text: string }>();
  useEffect(() => {
    const act = (event: RindEvent) => {
      if (is(event, "switch")) location.hash = href({ thread: event.data.thread });
      if (!is(event, "rewound")) return;
      setReturned({ text: event.data.message });
      void refresh();
    };
    return subscribeToRuns((events) => events.forEach(act));
  }, [subscribeToRuns, refresh]);
  return returned;
}
