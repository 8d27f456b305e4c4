// The page as the export will have it, with a handle on each balloon and tail.
import { useRef, useState, type CSSProperties, type KeyboardEvent, type PointerEvent } from "react";
import { useResource } from "../api.js";
import { Fault, Typed } from "./controls.js";
import { useEditor, withLine, withShot } from "./editor.js";
import type { Area, Board, Format, Line, Page, Panel, Point, Shot } from "./records.js";

interface StageProps {
  shot: Shot;
  format: Format;
  onSelect: (id: string) => void;
}

export function Stage({ shot, format, onSelect }: StageProps) {
  const { path, view, board, saved } = useEditor();
  const query = new URLSearchParams({ ...format, shot: shot.id }).toString();
  const { value: page, error, version } = useResource<Page>(`${path}/page?${query}`, view.look, { live: false });
  const shown = page?.panels.some((panel) => panel.shot === shot.id);
  const fault = saved ? error : undefined;
  if (!page || (fault && !shown)) return <div className="stage stage-empty"><Fault>{fault}</Fault></div>;
  const source = `data:image/png;base64,${page.png}`;
  return (
    <div className="stage" aria-busy={!shown || !saved || version !== view.look}>
      <Fault>{fault}</Fault>
      <div className="sheet-of-paper" style={{ "--shape": page.width / page.height } as CSSProperties} data-tall={page.height > 2 * page.width}>
        <img src={source} width={page.width} height={page.height} alt={`The page with ${page.panels.map((panel) => panel.shot).join(", ")}`} draggable={false} />
        {page.panels.map((panel) => {
          const lines = board.shots.find(({ id }) => id === panel.shot)?.lines ?? [];
          return (
            <div key={panel.shot} onFocus={() => onSelect(panel.shot)}>
              {page.panels.length > 1 && <div className="frame" style={place(panel.frame)} data-chosen={panel.shot === shot.id} onClick={() => onSelect(panel.shot)} />}
              {lines.map((line, i) => <Balloon key={i} panel={panel} index={i} line={line} />)}
            </div>
          );
        })}
      </div>
      {page.panels.flatMap(({ shot: id, lines }) => lines.map(({ note }, i) => note && id === shot.id && <p key={i} className="rind-muted">Line {i + 1} was {note}.</p>))}
      {Boolean(shot.lines?.length) && <p className="rind-muted">Click a balloon to type in it. Drag it or its tail, or use the arrow keys.</p>}
    </div>
  );
}

function percent(fraction: number): string {
  return `${100 * fraction}%`;
}

function place([left, top, width, height]: Area): CSSProperties {
  return { left: percent(left), top: percent(top), width: percent(width), height: percent(height) };
}

/** Fixes a panel's balloons where they are shown, so that moving one doesn't have rind place the others anew. */
function pinned(panel: Panel, board: Board): Board {
  return withShot(panel.shot, ({ lines = [] }) => ({ lines: lines.map((line, i) => ({ ...line, at: line.at ?? panel.lines[i]?.at })) }))(board);
}

function Balloon({ panel, index, line }: { panel: Panel; index: number; line: Line }) {
  const { edit, saved } = useEditor();
  // While the user types in it, this has the words that Esc brings back.
  const [typing, setTyping] = useState<string>();
  const cancelled = useRef(false);
  const handle = useRef<HTMLButtonElement>(null);
  const drawn = panel.lines[index];
  // Until the page comes back, a handle stays where it was put.
  const [put, setPut] = useState<{ on: Panel; at?: Point; tail?: Point }>();
  const own = put && (put.on === panel || !saved) ? put : undefined;
  const move = (where: "at" | "tail") => (to: Point, done: boolean) => {
    setPut({ ...own, on: panel, [where]: to });
    if (done) edit((board) => withLine(panel.shot, index, { [where]: to })(pinned(panel, board)));
  };
  const at = own?.at ?? drawn?.at ?? [0, 0];
  const tail = own?.tail ?? drawn?.tail;
  const body = useHandle(panel, at, move("at"), () => setTyping(line.text));
  const tip = useHandle(panel, tail ?? at, move("tail"));
  if (!drawn) return null;

  const [left, top, width, height] = panel.picture;
  const box: Area = [drawn.box[0] + (at[0] - drawn.at[0]) * width, drawn.box[1] + (at[1] - drawn.at[1]) * height, drawn.box[2], drawn.box[3]];
  const stopTyping = () => {
    if (cancelled.current && typing !== line.text) edit(withLine(panel.shot, index, { text: typing }));
    if (!cancelled.current && !line.text.trim()) edit(withLine(panel.shot, index, undefined));
    cancelled.current = false;
    setTyping(undefined);
  };
  const onKey = (event: KeyboardEvent) => {
    const ends = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
    if (!ends || event.nativeEvent.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    cancelled.current = event.key === "Escape";
    handle.current?.focus();
  };
  return (
    <>
      <button ref={handle} type="button" className="balloon" style={place(box)} data-moved={own?.at !== undefined} aria-label={`Balloon: ${line.text}`} {...body}>
        <span dir="auto">{line.text}</span>
      </button>
      {tail && (
        <button type="button" className="tail" style={{ left: percent(left + tail[0] * width), top: percent(top + tail[1] * height) }}
          aria-label={`Tail of: ${line.text}`} {...tip} />
      )}
      {typing !== undefined && (
        <div className="in-balloon" style={{ "--x": percent(box[0] + box[2] / 2), top: percent(box[1] + box[3] / 2) } as CSSProperties}>
          <Typed aria-label="Words in the balloon" autoFocus value={line.text} onText={(text) => edit(withLine(panel.shot, index, { text }))}
            onFocus={({ target }) => target.setSelectionRange(line.text.length, line.text.length)} onBlur={stopTyping} onKeyDown={onKey} />
        </div>
      )}
    </>
  );
}

const arrows: Partial<Record<string, Point>> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The handlers of a button that stands for a point of the picture, and moves by pointer or arrow key. */
function useHandle(panel: Panel, at: Point, move: (to: Point, done: boolean) => void, press?: () => void) {
  const drag = useRef<{ pointer: Point; from: Point; moved: boolean }>(undefined);
  const dragged = useRef(false);
  const shifted = (from: Point, x: number, y: number): Point => {
    const inside = (fraction: number) => Math.round(1000 * Math.min(Math.max(fraction, 0), 1)) / 1000;
    return [inside(from[0] + x), inside(from[1] + y)];
  };
  const follow = (event: PointerEvent, done: boolean) => {
    const paper = event.currentTarget.closest(".sheet-of-paper")?.getBoundingClientRect();
    if (!drag.current || !paper) return;
    const { pointer, from } = drag.current;
    const [x, y] = [event.clientX - pointer[0], event.clientY - pointer[1]];
    drag.current.moved ||= Math.hypot(x, y) > 4;
    dragged.current = drag.current.moved;
    if (dragged.current) move(shifted(from, x / paper.width / panel.picture[2], y / paper.height / panel.picture[3]), done);
    if (done) drag.current = undefined;
  };
  return {
    onPointerDown(event: PointerEvent) {
      event.currentTarget.setPointerCapture(event.pointerId);
      drag.current = { pointer: [event.clientX, event.clientY], from: at, moved: false };
    },
    onPointerMove: (event: PointerEvent) => follow(event, false),
    onPointerUp: (event: PointerEvent) => follow(event, true),
    onPointerCancel() {
      if (drag.current?.moved) move(drag.current.from, false);
      drag.current = undefined;
    },
    onClick() {
      if (!dragged.current) press?.();
    },
    onKeyDown(event: KeyboardEvent) {
      dragged.current = false;
      const [x, y] = arrows[event.key] ?? [];
      if (x === undefined || y === undefined) return;
      event.preventDefault();
      const step = event.shiftKey ? 0.05 : 0.01;
      move(shifted(at, x * step, y * step), true);
    },
  };
}
