import { AudioLines, ChevronLeft, ChevronRight, FileText, Film, Search, type LucideIcon } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, type ReactNode } from "react";
import { useResource } from "./api.js";
import { Problems, Tags } from "./page.js";
import { Thumb } from "./picture.js";
import type { Grid, Tile } from "./records.js";
import { recall, remember, useRemembered } from "./remembered.js";
import { href } from "./route.js";

interface TilesProps {
  view: string;
  /** What to say when there are none. */
  empty: [title: string, advice: string];
  /** Shown where a tile has no picture. Without it, tiles have only words. */
  icon?: LucideIcon;
  /** The way to make one. */
  action?: ReactNode;
}

/** A view's records, a page at a time. The server filters them, and the reader finds them as they were left. */
export function Tiles({ view, empty: [title, advice], icon, action }: TilesProps) {
  const [{ filter, page }, turn] = useRemembered(`${view}-query`, { filter: "", page: 1 });
  const { value: grid, error } = useResource<Grid>(`/tiles/${view}?q=${encodeURIComponent(filter)}&page=${page}`);
  const list = useRef<HTMLDivElement>(null);
  const loaded = grid !== undefined;

  useLayoutEffect(() => {
    const scroller = list.current?.closest(".page");
    if (!scroller) return;
    const left = recall(`${view}-place`, { top: 0, link: "" });
    scroller.scrollTop = left.top;
    [...scroller.querySelectorAll("a")].find((link) => link.href === left.link)?.focus({ preventScroll: true });
    return () => remember(`${view}-place`, { top: scroller.scrollTop, link: location.href });
  }, [view, loaded]);
  const shownPage = useRef(page);
  useEffect(() => {
    if (shownPage.current !== page) list.current?.closest(".page")?.scrollTo(0, 0);
    shownPage.current = page;
  }, [page]);

  return (
    <>
      <Problems problems={grid?.problems} />
      {grid?.total === 0 ? (
        <div className="welcome"><h2>{title}</h2><p className="rind-muted">{advice}</p>{action}</div>
      ) : (
        <div className="filter">
          <Search size={15} />
          <input className="rind-input" type="search" aria-label="Filter" placeholder="Filter" value={filter}
            onChange={(event) => turn({ filter: event.target.value, page: 1 })} />
          <span className="rind-muted" role="status">{grid && `${grid.found.toLocaleString()} of ${grid.total.toLocaleString()}`}</span>
          {action}
        </div>
      )}
      {error && <p className="rind-fault" role="alert">{error}</p>}
      {grid && (
        <div ref={list} className="tiles" data-pictures={icon !== undefined}>
          {grid.items.map((tile) => <TileLink key={tile.id} to={href({ view, item: tile.id })} icon={icon} {...tile} />)}
        </div>
      )}
      {grid && <Pager page={grid.page} pages={grid.pages} onTurn={(next) => turn({ filter, page: next })} />}
    </>
  );
}

const kindIcons = { image: undefined, text: FileText, sound: AudioLines, video: Film };

export function TileLink({ to, icon, title, detail, image, kind, tags }: Omit<Tile, "id"> & { to: string; icon?: LucideIcon }) {
  const Icon = (kind && kindIcons[kind]) ?? icon;
  return (
    <a className="tile" href={to}>
      {Icon && (image ? <Thumb path={image} alt="" side={480} /> : <span className="rind-image rind-image-empty"><Icon size={28} /></span>)}
      <div>
        <b>{title}</b>
        {detail && <p className="rind-muted">{detail}</p>}
        <Tags tags={tags} />
      </div>
    </a>
  );
}

export function Pager({ page, pages, onTurn }: { page: number; pages: number; onTurn: (page: number) => void }) {
  if (pages < 2) return null;
  // A button that is really disabled would drop the focus.
  const step = (to: number, label: ReactNode) => {
    const possible = to >= 1 && to <= pages;
    return <button type="button" className="rind-button" data-variant="outline" aria-disabled={!possible} onClick={() => possible && onTurn(to)}>{label}</button>;
  };
  return (
    <div className="pager">
      {step(page - 1, <><ChevronLeft size={16} />Previous</>)}
      <select className="rind-input" aria-label="Page" value={page} onChange={(event) => onTurn(Number(event.target.value))}>
        {Array.from({ length: pages }, (_, i) => <option key={i} value={i + 1}>{i + 1} of {pages}</option>)}
      </select>
      {step(page + 1, <>Next<ChevronRight size={16} /></>)}
    </div>
  );
}
