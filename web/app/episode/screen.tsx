// An episode's storyboard: its shots, the page that the chosen one is on, and the ways to change them.
import { ArrowLeft, Undo2, X } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { useWrite } from "../api.js";
import { Files } from "../page.js";
import { href, readRoute, type Route } from "../route.js";
import { Fault, Tool } from "./controls.js";
import { EditorContext, undrawnIn, useEditor, useEditorOf, withShot } from "./editor.js";
import { Direction, Film } from "./film.js";
import { Lines } from "./lines.js";
import { useOwnPicture } from "./own.js";
import { Post } from "./post.js";
import type { Format, Shot } from "./records.js";
import { NewShot, Reel, ShotHeading } from "./reel.js";
import { Stage } from "./stage.js";
import { Draw, Takes } from "./takes.js";

/** name is "SPACE/EPISODE". */
export function EpisodeScreen({ name }: { name: string }) {
  const [space = "", episode = ""] = name.split("/").map(encodeURIComponent);
  const { editor, error } = useEditorOf(`/spaces/${space}/episodes/${episode}`);
  return (
    <section className="episode" aria-label="Storyboard">
      {!editor?.fault && <Fault>{error}</Fault>}
      {editor && <EditorContext value={editor}><Episode /></EditorContext>}
    </section>
  );
}

function Choice<T extends string>({ label, options, value, onChoose }: { label: string; options: readonly T[]; value: T; onChoose: (option: T) => void }) {
  return (
    <div className="choice" role="group" aria-label={label}>
      {options.map((option) => <button key={option} type="button" aria-pressed={option === value} onClick={() => onChoose(option)}>{option}</button>)}
    </div>
  );
}

const parts = ["Shots", "Post", "Video"] as const;
const aspects = ["Words", "Picture", "Timing"] as const;

/** Keeps where the user is on the screen in the address, so that a reload comes back to it. */
function usePlace(): [Route, (change: Route) => void] {
  const [place, setPlace] = useState(readRoute);
  const go = (change: Route) => {
    history.replaceState(history.state, "", href({ ...readRoute(), ...change }));
    setPlace((old) => ({ ...old, ...change }));
  };
  return [place, go];
}

/** Ctrl+Z in a field is the field's own. */
function useUndoKey(undo: (() => void) | undefined) {
  useEffect(() => {
    const onKey = ({ key, ctrlKey, metaKey, shiftKey, target }: KeyboardEvent) => {
      const here = target instanceof Element && target.matches(".episode :not(input, textarea)");
      if (here && key === "z" && (ctrlKey || metaKey) && !shiftKey) undo?.();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [undo]);
}

function Episode() {
  const { view, board, saved, fault, undo } = useEditor();
  const [place, go] = usePlace();
  const part = parts.find((name) => name === place.part) ?? "Shots";
  const aspect = aspects.find((name) => name === place.aspect) ?? "Words";
  const format: Format = { size: place.size ?? "", layout: place.layout ?? "" };
  const [adding, setAdding] = useState(false);
  const select = (id: string | undefined) => {
    setAdding(id === undefined);
    go(id === undefined ? { part: "Shots" } : { shot: id });
  };
  const shot = adding && part === "Shots" ? undefined : (board.shots.find(({ id }) => id === place.shot) ?? board.shots[0]);
  useUndoKey(undo);
  const undrawn = undrawnIn(board);
  return (
    <>
      <div className="bar heading">
        <a className="back" href={href({ view: "spaces", item: view.space.id })}><ArrowLeft size={15} /><span className="rind-clip">{view.space.name}</span></a>
        <h2 className="rind-clip" dir="auto">{board.title || view.episode.title || view.episode.topic || view.episode.id}</h2>
        <span className="rind-muted" role="status">{fault ? "Not saved" : saved ? "Saved" : "Saving…"}</span>
        <Tool label="Undo my last change" Icon={Undo2} onUse={undo} />
        {board.shots.length > 0 && <Choice label="Part" options={parts} value={part} onChoose={(chosen) => go({ part: chosen })} />}
      </div>
      {part !== "Video" && board.shots.length > 0 && <Reel chosen={shot} onSelect={select} />}
      {!shot && <NewShot onSelect={(id) => {
        select(id);
        go({ aspect: "Picture" });
      }} />}
      {board.shots.length === 0 && <Planned />}
      {shot && part === "Video" && <Film />}
      {shot && part !== "Video" && (
        <ShotWork part={part} shot={shot} format={format} onFormat={go} onSelect={select}>
          {(onFile) => part === "Post" ? <Post format={format} /> : (
            <>
              <ShotHeading shot={shot} onSelect={select} />
              <Choice label="Aspect of the shot" options={aspects} value={aspect} onChoose={(chosen) => go({ aspect: chosen })} />
              {aspect === "Words" && <Lines key={shot.id} shot={shot} />}
              {aspect === "Picture" && <Takes key={shot.id} shot={shot} onFile={onFile} />}
              {aspect === "Timing" && <Direction key={shot.id} shot={shot} />}
              {undrawn > (aspect === "Picture" && !shot.image ? 1 : 0) && <Draw label={`Draw ${undrawn} missing`} />}
            </>
          )}
        </ShotWork>
      )}
      <div className="alerts"><Refusal /><JobLine /><DrawnElsewhere /></div>
    </>
  );
}

/** What an episode has when it has no storyboard. */
function Planned() {
  const { brief, shots, outputs } = useEditor().view.episode;
  return (
    <div className="planned">
      {brief && <p dir="auto">{brief}</p>}
      {shots && <ol className="rind-muted">{shots.map((scene, i) => <li key={i}>{scene}</li>)}</ol>}
      <Files paths={outputs} />
    </div>
  );
}

interface ShotWorkProps {
  part: string;
  shot: Shot;
  format: Format;
  onFormat: (format: Format) => void;
  onSelect: (id: string) => void;
  /** Draws the inspector, which may give the shot a picture. */
  children: (onFile: (file: File | undefined) => void) => ReactNode;
}

function ShotWork({ part, shot, format, onFormat, onSelect, children }: ShotWorkProps) {
  const { view, edit } = useEditor();
  const own = useOwnPicture(shot, (image) => edit(withShot(shot.id, () => ({ image }))));
  const select = (name: keyof Format, usual: string, options: string[]) => (
    <select className="rind-input" aria-label={`Preview ${name}`} value={format[name]} onChange={({ target }) => onFormat({ ...format, [name]: target.value })}>
      <option value="">{usual}</option>
      {options.map((option) => option !== usual && <option key={option}>{option}</option>)}
    </select>
  );
  return (
    <div className="work" data-part={part} {...own.receiver}>
      <div className="rind-field">
        <div className="bar">
          {select("size", view.space.size || "instagram", view.sizes)}
          {select("layout", view.space.layout || "pages", ["pages", "grid", "strip"])}
        </div>
        {!shot.image && shot.clip
          ? <div className="stage stage-empty"><p className="rind-muted">This shot is your clip, {shot.clip}. It is in the video, and on no page.</p></div>
          : <Stage shot={shot} format={format} onSelect={onSelect} />}
      </div>
      <div className="inspector"><Fault>{own.error}</Fault>{children(own.take)}</div>
    </div>
  );
}

/** Says why changes were not saved, and offers the ways on. */
function Refusal() {
  const { fault, retry, discard } = useEditor();
  if (!fault) return null;
  const ways: [string, () => void][] = fault.clash
    ? [["Keep mine", () => retry({ prevail: true })], ["Take theirs", () => retry({ yield: true })]]
    : [["Try again", () => retry()], ["Drop my change", discard]];
  return (
    <div className="rind-notice alert" data-warning role="alert">
      <p>Your change was not saved: {fault.message.replace(/\.?$/, ".")}</p>
      {ways.map(([label, go]) => <button key={label} type="button" className="rind-button" data-variant="outline" data-size="sm" onClick={go}>{label}</button>)}
    </div>
  );
}

function JobLine() {
  const { path, view: { job } } = useEditor();
  const write = useWrite();
  // A job that was over before this screen opened is old news, unless it failed.
  const [dismissed, setDismissed] = useState(job && !job.running && !job.error ? job.id : undefined);
  if (!job || job.id === dismissed || (!job.running && !job.error && !job.notes)) return null;
  return (
    <div className="rind-notice alert" data-warning={job.error ? true : undefined} role="status">
      {job.running && <progress aria-label="Progress" max={100} value={/(\d+)%/.exec(job.progress ?? "")?.[1]} />}
      <p>{job.running ? (job.progress ?? (job.kind === "draw" ? "Drawing…" : "Preparing the video…")) : [job.error ?? [], job.notes ?? []].flat().join("\n")}</p>
      {job.running
        ? <button type="button" className="rind-button" data-variant="outline" data-size="sm" onClick={() => void write("DELETE", `${path}/job`).catch(() => undefined)}>Stop</button>
        : <Tool label="Dismiss" Icon={X} onUse={() => setDismissed(job.id)} />}
    </div>
  );
}

function DrawnElsewhere() {
  const { drawing, job } = useEditor().view;
  return drawing && !job?.running && (
    <div className="rind-notice alert" role="status"><progress aria-label="Progress" /><p>The agent or a command is drawing this episode…</p></div>
  );
}
