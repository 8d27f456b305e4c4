// The episode as a video, and a shot's part in it.
import { Clapperboard } from "lucide-react";
import { useState } from "react";
import { useWrite } from "../api.js";
import { Recording } from "../recording.js";
import { Fault, Field, priceText, Typed, usePrice, useRequest } from "./controls.js";
import { undrawnIn, useEditor, withShot } from "./editor.js";
import { MediaField } from "./media.js";
import type { Price, Shot } from "./records.js";
import { Undrawn } from "./takes.js";

const shapes = [["", "Vertical, 1080 × 1920"], ["1080x1080", "Square, 1080 × 1080"], ["1920x1080", "Wide, 1920 × 1080"]];
const motions = ["still", "zoom-in", "zoom-out", "pan-left", "pan-right", "pan-up", "pan-down"];

export function Film() {
  const { path, view, board, saved, edit } = useEditor();
  const write = useWrite();
  const { run, busy, error } = useRequest();
  const [size, setSize] = useState("");
  const price = usePrice({ video: "true" });
  const ready = price && !price.problem && saved && !busy && !view.job?.running && undrawnIn(board) === 0;
  return (
    <div className="work">
      <div className="stage">
        {view.video?.current === false && <p className="rind-notice" data-warning>A shot, a voice or the font has changed since this video was made.</p>}
        {view.video ? <Recording key={view.video.version} {...view.video} kind="video" /> : <div className="stage-empty"><Clapperboard size={28} /><p className="rind-muted">No video yet.</p></div>}
      </div>
      <div className="inspector">
        <h2>Video</h2>
        <p className="rind-muted">The same pictures and words, voiced and subtitled. Nothing is drawn for it.</p>
        <Field label="Shape">
          <select className="rind-input" value={size} onChange={({ target }) => setSize(target.value)}>
            {shapes.map(([value, name]) => <option key={value} value={value}>{name}</option>)}
          </select>
        </Field>
        <MediaField label="Music" kind="audio" value={board.music} onPath={(music) => edit((now) => ({ ...now, music }))} />
        <button type="button" className="rind-button" data-variant="primary" aria-disabled={!ready} onClick={() => ready && run(() => write("POST", `${path}/video`, { size }))}>
          <Clapperboard size={16} />{view.video ? "Render again" : "Render the video"}
        </button>
        {price && <p className="rind-muted">{price.problem ?? speechDue(price)}</p>}
        <Undrawn />
        <Fault>{error}</Fault>
      </div>
    </div>
  );
}

function speechDue(price: Price): string {
  if (price.count === 0) return "There is no new speech to pay for.";
  return `${price.count} new ${price.count === 1 ? "line" : "lines"} to speak: ${priceText(price)}.`;
}

export function Direction({ shot }: { shot: Shot }) {
  const { edit } = useEditor();
  const change = (fields: Partial<Shot>) => edit(withShot(shot.id, () => fields));
  const seconds = (text: string) => Number(text.replace(",", ".")) || undefined;
  return (
    <>
      <Field label="Seconds">
        <Typed oneLine inputMode="decimal" placeholder="As long as its lines" value={String(shot.seconds ?? "")} tidy={(text) => String(seconds(text))}
          onText={(text) => change({ seconds: seconds(text) })} />
      </Field>
      <Field label="Motion">
        <select className="rind-input" value={shot.motion ?? ""} onChange={({ target }) => change({ motion: target.value })}>
          <option value="">rind’s choice</option>
          {motions.map((motion) => <option key={motion}>{motion}</option>)}
        </select>
      </Field>
      <Field label="Follows the shot before with a">
        <select className="rind-input" value={shot.transition ?? "fade"} onChange={({ target }) => change({ transition: target.value })}>
          <option>fade</option>
          <option>cut</option>
        </select>
      </Field>
      <MediaField label="Your own clip" kind="video" value={shot.clip} onPath={(clip) => change({ clip })} />
    </>
  );
}
