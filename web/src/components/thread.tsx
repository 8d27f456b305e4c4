import { useContext } from "react";
import { Composer, type ComposerProps } from "./composer.js";
import { InTranscript, Transcript, type TranscriptProps } from "./transcript.js";

/** A whole chat pane. Inside a transcript it would draw itself without end, so there it draws nothing. */
export function Thread(p: TranscriptProps & ComposerProps & { id?: string }) {
  if (useContext(InTranscript)) return null;
  return (
    <div id={p.id} className="rind rind-thread">
      <Transcript {...p} />
      <div className="rind-column rind-dock"><Composer {...p} /></div>
    </div>
  );
}
