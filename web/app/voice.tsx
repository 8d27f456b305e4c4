import { Volume2 } from "lucide-react";
import { useState } from "react";
import { reason, useResource, useWrite } from "./api.js";
import { choiceOf, type ControlProps } from "./form.js";
import { Recording } from "./recording.js";
import type { Artifact, Voices } from "./records.js";

/** Picks one of the speech model's voices, and plays a sample in the space's language. */
export function VoicePicker({ space, ...control }: ControlProps & { space?: string }) {
  const write = useWrite();
  const { value: listed, error: unlisted } = useResource<Voices>("/voices", "", { live: false });
  const [heard, setHeard] = useState<{ voice: string; sample?: Artifact; error?: string }>();
  const voice = control.value;
  const shown = heard?.voice === voice ? heard : undefined;
  const waiting = shown !== undefined && !shown.sample && !shown.error;
  const hear = () => {
    if (!voice || waiting) return;
    setHeard({ voice });
    write<Artifact>("POST", "/voices/sample", { voice, space }).then(
      (sample) => setHeard({ voice, sample }),
      (thrown: unknown) => setHeard({ voice, error: reason(thrown) }),
    );
  };
  const options = (listed?.voices ?? []).map(({ name, language, gender, sound }): [string, string] => [name, [name, language, gender, sound].filter(Boolean).join(" · ")]);
  const noList = unlisted !== undefined || listed?.voices.length === 0;
  return (
    <>
      <div className="voice-picker">
        {noList
          ? <input id={control.id} className="rind-input" value={voice} onChange={(event) => control.onChange(event.target.value)} />
          : choiceOf([["", "Let rind choose"], ...options])(control)}
        <button type="button" className="rind-button" data-variant="outline" aria-disabled={!voice || waiting} onClick={hear}><Volume2 size={16} />Hear</button>
      </div>
      {shown?.sample && <Recording {...shown.sample} autoPlay />}
      {shown?.error && <p className="rind-fault" role="alert">{shown.error}</p>}
      <p className="rind-muted">{unlisted ?? listed?.problem ?? (listed && `From ${listed.model}. A sample is made once, and then kept.`)}</p>
    </>
  );
}
