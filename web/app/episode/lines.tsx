import { ArrowUp, Crosshair, Plus, Volume2, X } from "lucide-react";
import { useId, useRef, useState } from "react";
import { once } from "../actions.js";
import { useWrite } from "../api.js";
import { blobOf, Fault, Tool, Typed, useRequest } from "./controls.js";
import { moved, useEditor, withLine, withShot } from "./editor.js";
import { nameOf, PickMedia, useOwnMedia } from "./media.js";
import { kinds, type Line, type Shot } from "./records.js";

const maxLines = 12;

export function Lines({ shot }: { shot: Shot }) {
  const { view, edit } = useEditor();
  const speakers = useId();
  const adder = useRef<HTMLButtonElement>(null);
  const { lines = [] } = shot;
  const add = () => edit(withShot(shot.id, () => ({ lines: [...lines, { kind: "speech", speaker: shot.characters?.[0]?.split(":")[0], text: "" }] })));
  const remove = (index: number) => {
    edit(withLine(shot.id, index, undefined));
    adder.current?.focus();
  };
  return (
    <>
      {lines.map((line, i) => <LineFields key={i} shot={shot} index={i} line={line} speakers={speakers} onRemove={() => remove(i)} />)}
      <datalist id={speakers}>{view.cast.map((slug) => <option key={slug} value={slug} />)}</datalist>
      <button ref={adder} type="button" className="rind-button" data-variant="outline" disabled={lines.length >= maxLines} onClick={add}><Plus size={16} />Add a line</button>
    </>
  );
}

interface LineProps {
  shot: Shot;
  index: number;
  line: Line;
  /** The id of the list of speakers. */
  speakers: string;
  onRemove: () => void;
}

function LineFields({ shot, index, line, speakers, onRemove }: LineProps) {
  const { edit } = useEditor();
  const change = (fields: Partial<Line> | undefined) => edit(withLine(shot.id, index, fields));
  const { hear, busy, error, notes } = useHearing(line);
  const own = useOwnMedia("audio", (audio) => change({ audio }));
  const { kind = "speech" } = line;
  const hasSpeaker = kind === "speech" || kind === "thought";
  const heard = hasSpeaker || kind === "narration" || Boolean(line.audio);
  const sooner = () => edit(withShot(shot.id, ({ lines = [] }) => ({ lines: moved(lines, index, index - 1) })));
  return (
    <div className="line" role="group" aria-label={`Line ${index + 1}`}
      onBlur={({ currentTarget, relatedTarget }) => !line.text.trim() && document.hasFocus() && !currentTarget.contains(relatedTarget) && change(undefined)}>
      <div className="bar">
        <select className="rind-input" aria-label="Kind" value={kind} onChange={({ target }) => change({ kind: kinds[target.selectedIndex] })}>
          {kinds.map((name) => <option key={name}>{name}</option>)}
        </select>
        {hasSpeaker && <Speaker value={line.speaker ?? ""} list={speakers} onText={(speaker) => change({ speaker })} />}
      </div>
      <Typed aria-label="Words" autoFocus={!line.text} maxLength={500} value={line.text} onText={(text) => change({ text })} />
      <div className="bar">
        <span className="rind-muted rind-clip">{busy ? "Speaking…" : line.audio && `Yours: ${nameOf(line.audio)}`}</span>
        {line.audio && <button type="button" className="rind-button" data-variant="link" data-size="xs" onClick={() => change({ audio: undefined })}>Drop it</button>}
        {heard && <Tool label="Hear the line" Icon={Volume2} onUse={Boolean(line.text.trim()) && hear} />}
        <PickMedia label="Use my own recording" kind="audio" onFile={own.take} />
        <Tool label="Let rind place it" Icon={Crosshair} onUse={Boolean(line.at ?? line.tail) && (() => change({ at: undefined, tail: undefined }))} />
        <Tool label="Say it sooner" Icon={ArrowUp} onUse={index > 0 && sooner} />
        <Tool label="Remove the line" Icon={X} onUse={once(onRemove)} />
      </div>
      <Fault>{error ?? own.error}</Fault>
      {notes?.map((note) => <p key={note} className="rind-muted">{note}</p>)}
    </div>
  );
}

function Speaker({ value, list, onText }: { value: string; list: string; onText: (text: string) => void }) {
  const [typed, setTyped] = useState(value);
  return (
    <input className="rind-input" aria-label="Speaker" placeholder="Speaker" list={list} value={typed.trim() === value.trim() ? typed : value}
      onChange={({ target }) => {
        setTyped(target.value);
        onText(target.value);
      }} />
  );
}

function useHearing(line: Line) {
  const { path } = useEditor();
  const write = useWrite();
  const { run, busy, error } = useRequest();
  const [notes, setNotes] = useState<string[]>();
  const playing = useRef<HTMLAudioElement>(undefined);
  const hear = () => run(async () => {
    const spoken = await write<{ sound: string; notes?: string[] }>("POST", `${path}/speech`, { line });
    setNotes(spoken.notes);
    playing.current?.pause();
    URL.revokeObjectURL(playing.current?.src ?? "");
    playing.current = new Audio(URL.createObjectURL(blobOf(spoken.sound)));
    await playing.current.play();
  });
  return { hear, busy, error, notes };
}
