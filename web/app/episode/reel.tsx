// The episode's shots in order.
import { Film, ImageOff, Plus, Trash2 } from "lucide-react";
import { useState, type SyntheticEvent } from "react";
import { once } from "../actions.js";
import { Thumb } from "../picture.js";
import { useRemembered } from "../remembered.js";
import { Fault, Field, Tool, Typed } from "./controls.js";
import { moved, useEditor } from "./editor.js";
import { OwnPicture, useOwnPicture } from "./own.js";
import type { Board, Shot } from "./records.js";

interface ReelProps {
  chosen: Shot | undefined;
  /** With no id, a new shot is wanted. */
  onSelect: (id: string | undefined) => void;
}

function withOrder(from: number, to: number): (board: Board) => Board {
  return (board) => ({ ...board, shots: moved(board.shots, from, to) });
}

export function Reel({ chosen, onSelect }: ReelProps) {
  const { board, view, edit } = useEditor();
  const [lifted, setLifted] = useState<number>();
  return (
    <ol className="reel" aria-label="Shots">
      {board.shots.map((shot, i) => (
        <li key={shot.id} draggable data-lifted={lifted === i} onDragStart={() => setLifted(i)} onDragEnd={() => setLifted(undefined)}
          onDragOver={(event) => lifted !== undefined && event.preventDefault()} onDrop={() => lifted !== undefined && edit(withOrder(lifted, i))}>
          <button type="button" aria-label={`Shot ${i + 1}: ${shot.id}`} aria-current={shot.id === chosen?.id} title={shot.scene} onClick={() => onSelect(shot.id)}>
            {shot.image ? <Thumb path={shot.image} alt="" version={view.look} /> : <span className="rind-image rind-image-empty">{shot.clip ? <Film size={18} /> : <ImageOff size={18} />}</span>}
            <small className="rind-clip">{i + 1} {shot.id}</small>
          </button>
        </li>
      ))}
      <li>
        <button type="button" aria-label="Add a shot" aria-current={!chosen} onClick={() => onSelect(undefined)}>
          <span className="rind-image rind-image-empty"><Plus size={18} /></span>
          <small>Add</small>
        </button>
      </li>
    </ol>
  );
}

export function ShotHeading({ shot, onSelect }: { shot: Shot; onSelect: (id: string | undefined) => void }) {
  const { board: { shots }, edit } = useEditor();
  const at = shots.indexOf(shot);
  const remove = () => {
    onSelect((shots[at + 1] ?? shots[at - 1])?.id);
    edit((board) => ({ ...board, shots: board.shots.filter(({ id }) => id !== shot.id) }));
  };
  return (
    <div className="bar">
      <h2 className="rind-clip">Shot {at + 1} <span className="rind-muted">{shot.id}</span></h2>
      <label className="place rind-muted">
        Move to
        <select className="rind-input" value={at} onChange={({ target }) => edit(withOrder(at, target.selectedIndex))}>
          {shots.map((_, i) => <option key={i} value={i}>{i + 1}</option>)}
        </select>
      </label>
      <Tool label="Remove the shot" Icon={Trash2} onUse={shots.length > 1 && once(remove)} />
    </div>
  );
}

/** Makes a shot at the end, from a scene to draw or from a picture of the user's. */
export function NewShot({ onSelect }: { onSelect: (id: string) => void }) {
  const { path, board, edit } = useEditor();
  const [{ scene }, setDraft] = useRemembered(`new-shot ${path}`, { scene: "" });
  let number = board.shots.length + 1;
  while (board.shots.some(({ id }) => id.toLowerCase() === `shot-${number}`)) number++;
  const shot: Shot = { id: `shot-${number}`, scene };
  const add = (image?: string) => {
    edit((now) => ({ ...now, shots: [...now.shots, { ...shot, image }] }));
    setDraft({ scene: "" });
    onSelect(shot.id);
  };
  const own = useOwnPicture(shot, add);
  const submit = (event: SyntheticEvent) => {
    event.preventDefault();
    if (scene.trim()) add();
  };
  return (
    <form className="rind-card new-shot" aria-label="New shot" onSubmit={submit} {...own.receiver}>
      <h2>{board.shots.length > 0 ? "A new shot" : "The first shot"}</h2>
      <p className="rind-muted">Describe a picture to draw, or drop one of your own here. Or ask in the chat, and rind writes the shots.</p>
      <Field label="Scene"><Typed value={scene} onText={(text) => setDraft({ scene: text })} required placeholder="Who is where, doing what" /></Field>
      <div className="rind-row">
        <button className="rind-button" data-variant="primary">Add the shot</button>
        <OwnPicture onFile={own.take} />
      </div>
      <Fault>{own.error}</Fault>
    </form>
  );
}
