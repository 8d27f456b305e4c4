// A shot's picture: its scene, its takes, and drawing another.
import { Brush, Check, Columns2, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useWrite } from "../api.js";
import { Picture, Thumb } from "../picture.js";
import { Fault, Field, priceText, Tool, Typed, usePrice, useRequest } from "./controls.js";
import { useEditor, withShot } from "./editor.js";
import { OwnPicture } from "./own.js";
import type { Shot, Take } from "./records.js";

export function Takes({ shot, onFile }: { shot: Shot; onFile: (file: File | undefined) => void }) {
  const { view, edit } = useEditor();
  const { takes = [], outdated } = view.shots[shot.id] ?? {};
  const [comparing, setComparing] = useState(false);
  // A drawn take brings its scene and cast back, or the shot would be out of date at once.
  const pick = ({ path, model, shot: { scene, characters, references } }: Take) =>
    edit(withShot(shot.id, () => ({ image: path, ...(model && { scene, characters, references }) })));
  return (
    <>
      {takes.length > 0 && (
        <div className="takes" role="group" aria-label="Takes">
          {takes.map((take, i) => (
            <button key={take.path} type="button" aria-label={`Take ${i + 1}`} aria-pressed={take.path === shot.image} title={take.asked} onClick={() => pick(take)}>
              <Thumb path={take.path} alt="" />
            </button>
          ))}
        </div>
      )}
      <div className="rind-row">
        {takes.length > 0 && <button type="button" className="rind-button" data-variant="outline" onClick={() => setComparing(true)}><Columns2 size={16} />Compare</button>}
        <OwnPicture onFile={onFile} />
      </div>
      <Field label="Scene"><Typed value={shot.scene ?? ""} onText={(scene) => edit(withShot(shot.id, () => ({ scene })))} /></Field>
      <Field label="Cast, from left to right">
        <Typed oneLine placeholder="Whoever the scene names" value={shot.characters?.join(", ") ?? ""} tidy={(text) => namesIn(text).join()}
          onText={(text) => edit(withShot(shot.id, () => ({ characters: text.trim() ? namesIn(text) : undefined })))} />
      </Field>
      {outdated && <p className="rind-notice" data-warning>The scene has changed since this picture was drawn.</p>}
      <Redraw shot={shot} takes={takes.length} />
      {comparing && <Comparison shot={shot} takes={takes} onPick={pick} onClose={() => setComparing(false)} />}
    </>
  );
}

function namesIn(text: string): string[] {
  return text.split(/[,，、]/).map((name) => name.trim()).filter(Boolean);
}

function Redraw({ shot, takes }: { shot: Shot; takes: number }) {
  const [note, setNote] = useState("");
  const noted = Boolean(shot.image && note.trim());
  const verb = noted ? "Change the picture" : shot.image ? "Redraw" : "Draw";
  return (
    <>
      {shot.image && <Field label="What to change"><Typed value={note} onText={setNote} placeholder="Leave empty for a fresh take" /></Field>}
      <Draw label={verb} order={{ shot: shot.id, note: noted ? note : "", takes }} onStart={() => setNote("")} />
    </>
  );
}

interface DrawProps {
  label: string;
  /** Without one, every shot that has no picture is drawn. */
  order?: { shot: string; note: string; takes: number };
  onStart?: () => void;
}

/** A button that pays for pictures. It works only once it shows their price. */
export function Draw({ label, order, onStart }: DrawProps) {
  const { path, view, saved } = useEditor();
  const write = useWrite();
  const { run, busy, error } = useRequest();
  // The note's words hardly change the price, so typing them asks for none.
  const price = usePrice({ shot: order?.shot ?? "", note: order?.note ? "a change" : "" });
  const ready = price && !price.problem && saved && !busy && !view.job?.running;
  const draw = () => run(() => write("POST", `${path}/draw`, order).then(onStart));
  return (
    <div className="rind-field">
      <button type="button" className="rind-button" data-variant="primary" aria-disabled={!ready} onClick={({ detail }) => ready && detail < 2 && draw()}>
        <Brush size={16} />{label}{price && !price.problem && ` · ${priceText(price)}`}
      </button>
      {saved && <p className="rind-muted">{price?.problem ?? (price?.model && `Drawn by ${price.model}. Every take is kept.`)}</p>}
      <Fault>{error}</Fault>
    </div>
  );
}

function Comparison({ shot, takes, onPick, onClose }: { shot: Shot; takes: Take[]; onPick: (take: Take) => void; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} className="comparison" aria-label={`Takes of ${shot.id}`} onClose={onClose} onKeyDown={(event) => event.stopPropagation()}>
      <div className="bar"><h2>Takes of {shot.id}</h2><Tool label="Close" Icon={X} onUse={() => dialog.current?.close()} /></div>
      <ol>
        {takes.map((take, i) => (
          <li key={take.path}>
            <Picture path={take.path} alt={`take ${i + 1}`} side={960} />
            <button type="button" className="rind-button" data-variant={take.path === shot.image ? "primary" : "outline"} onClick={() => onPick(take)}>
              {take.path === shot.image ? <><Check size={16} />Take {i + 1} is in use</> : `Use take ${i + 1}`}
            </button>
            <p className="rind-muted">{take.model ? take.asked : "Your own picture"}</p>
          </li>
        ))}
      </ol>
    </dialog>
  );
}
