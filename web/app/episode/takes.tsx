// A shot's picture: its scene, its takes, and drawing another.
import { Brush, Check, Columns2, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { once } from "../actions.js";
import { useWrite } from "../api.js";
import { Picture, Thumb } from "../picture.js";
import { useRemembered } from "../remembered.js";
import { Fault, Field, priceText, Tool, Typed, usePrice, useRequest } from "./controls.js";
import { undrawnIn, useEditor, withShot } from "./editor.js";
import { OwnPicture } from "./own.js";
import type { Shot, Take } from "./records.js";

export function Takes({ shot, onFile }: { shot: Shot; onFile: (file: File | undefined) => void }) {
  const { view, edit } = useEditor();
  const { takes = [], outdated } = view.shots[shot.id] ?? {};
  const own = Boolean(shot.image) && !takes.some(({ path, model }) => model && path === shot.image);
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
      {own && <p className="rind-muted">The alt text is made from the scene, so describe your picture there.</p>}
      <Names label="Cast, from left to right" placeholder="Whoever the scene names" shot={shot} field="characters" />
      <Names label="References" placeholder="Whatever the scene names" shot={shot} field="references" />
      {outdated && <p className="rind-notice" data-warning>The scene, cast or references have changed since this picture was drawn.</p>}
      <Redraw shot={shot} takes={takes} />
      {comparing && <Comparison shot={shot} takes={takes} onPick={pick} onClose={() => setComparing(false)} />}
    </>
  );
}

function namesIn(text: string): string[] {
  return text.split(/[,，、]/).map((name) => name.trim()).filter(Boolean);
}

function Names({ label, placeholder, shot, field }: { label: string; placeholder: string; shot: Shot; field: "characters" | "references" }) {
  const { edit } = useEditor();
  return (
    <Field label={label}>
      <Typed oneLine placeholder={placeholder} value={shot[field]?.join(", ") ?? ""} tidy={(text) => namesIn(text).join()}
        onText={(text) => edit(withShot(shot.id, () => ({ [field]: text.trim() ? namesIn(text) : undefined })))} />
    </Field>
  );
}

/** The note stays until the take that it asked for arrives, so that a refused one can be reworded. */
function Redraw({ shot, takes }: { shot: Shot; takes: Take[] }) {
  const { path } = useEditor();
  const [kept, keep] = useRemembered<{ note: string; drawnWhenSent?: number }>(`redraw ${path} ${shot.id}`, { note: "" });
  const drawn = takes.filter(({ model }) => model).length;
  const note = drawn > (kept.drawnWhenSent ?? drawn) ? "" : kept.note;
  const noted = Boolean(shot.image && note.trim());
  const verb = noted ? "Change the picture" : shot.image ? "Redraw" : "Draw";
  return (
    <>
      {shot.image && <Field label="What to change"><Typed value={note} onText={(text) => keep({ note: text })} placeholder="Leave empty for a fresh take" /></Field>}
      <Draw label={verb} order={{ shot: shot.id, note: noted ? note : "", takes: takes.length }} onStart={() => keep({ note, drawnWhenSent: drawn })} />
    </>
  );
}

/** Says why nothing can be exported yet, and offers to mend that. */
export function Undrawn() {
  const count = undrawnIn(useEditor().board);
  return count > 0 && (
    <>
      <p className="rind-notice" data-warning>{count === 1 ? "A shot has" : `${count} shots have`} no picture yet.</p>
      <Draw label={`Draw ${count} missing`} />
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
  const ready = price && !price.problem && saved && !busy && !view.job?.running && !view.drawing;
  const draw = () => run(() => write("POST", `${path}/draw`, order).then(onStart));
  return (
    <div className="rind-field">
      <button type="button" className="rind-button" data-variant="primary" aria-disabled={!ready} onClick={once(() => ready && draw())}>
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
