// The pieces that the studio's pages share.
import { ArrowLeft, FileText, Search, type LucideIcon } from "lucide-react";
import { Fragment, useState, type ReactNode } from "react";
import { Badge, Image } from "rind/components";
import { useResource } from "./api.js";
import type { Listing } from "./records.js";
import { href } from "./route.js";

export interface PageProps {
  /** The one record to show, in place of the list. */
  item?: string;
}

/** Draws a route's answer once it is there, and otherwise why it isn't. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it types the route's answer
export function Loaded<T>({ path, children }: { path: string; children: (value: T) => ReactNode }) {
  const { value, error } = useResource<T>(path);
  return (
    <>
      {error && <p className="rind-fault" role="alert">{error}</p>}
      {value !== undefined && children(value)}
    </>
  );
}

export interface Tile {
  id: string;
  title: string;
  detail?: string;
  image?: string;
  /** Shown where there is no image. */
  icon?: LucideIcon;
  tags?: string[];
}

interface TilesProps<T> {
  view: string;
  tile: (item: T) => Tile;
  /** What to say when there are none, and the command that makes one. */
  empty: [title: string, advice: string, command: string];
  pictures?: boolean;
}

/** A view's records as a grid that can be filtered. */
export function Tiles<T>({ view, tile, empty: [title, advice, command], pictures = true }: TilesProps<T>) {
  const [filter, setFilter] = useState("");
  const words = filter.toLowerCase().split(/\s+/);
  const matches = (t: Tile) => words.every((word) => [t.id, t.title, t.detail, t.tags].join(" ").toLowerCase().includes(word));
  const draw = ({ items, problems }: Listing<T>) => {
    const shown = items.map(tile).filter(matches);
    return (
      <>
        {problems?.map((problem) => <p key={problem} className="rind-notice" data-warning>{problem}</p>)}
        {items.length === 0 ? (
          <div className="welcome"><h2>{title}</h2><p className="rind-muted">{advice}</p><pre className="rind-output">{command}</pre></div>
        ) : (
          <label className="filter">
            <Search size={15} />
            <input className="rind-input" type="search" aria-label="Filter" placeholder="Filter" value={filter} onChange={(event) => setFilter(event.target.value)} />
            <span className="rind-muted">{shown.length} of {items.length}</span>
          </label>
        )}
        <div className="tiles" data-pictures={pictures}>
          {shown.map(({ icon: Icon = FileText, ...t }) => (
            <a key={t.id} className="tile" href={href({ view, item: t.id })}>
              {pictures && (t.image ? <Image src={t.image} /> : <span className="rind-image rind-image-empty"><Icon size={28} /></span>)}
              <div>
                <b>{t.title}</b>
                {t.detail && <p className="rind-muted">{t.detail}</p>}
                <Tags tags={t.tags} />
              </div>
            </a>
          ))}
        </div>
      </>
    );
  };
  return <Loaded path={`/${view}`}>{draw}</Loaded>;
}

export function Back({ view, children }: { view: string; children: string }) {
  return <a className="back" href={href({ view })}><ArrowLeft size={15} />{children}</a>;
}

export function Tags({ tags }: { tags: string[] | undefined }) {
  return tags?.length ? <div className="tags">{tags.map((tag, i) => <Badge key={i} label={tag} />)}</div> : null;
}

/** Names and values, without the rows that have no value. */
export function Facts({ rows }: { rows: [name: string, value: ReactNode][] }) {
  const known = rows.filter(([, value]) => Boolean(value));
  return known.length > 0 && <dl className="facts">{known.map(([name, value]) => <Fragment key={name}><dt>{name}</dt><dd>{value}</dd></Fragment>)}</dl>;
}

/** A titled part of a page, left out when it has nothing in it. */
export function Section({ title, children }: { title: string; children: ReactNode }) {
  if (!children || (Array.isArray(children) && children.length === 0)) return null;
  return <section aria-label={title}><h3 className="eyebrow">{title}</h3>{children}</section>;
}

/** Thumbnails of the pictures among some files, and the names of the rest. */
export function Files({ paths }: { paths: string[] | undefined }) {
  if (!paths?.length) return null;
  const draw = (path: string) => (/\.(png|jpe?g|webp|gif)$/i.test(path) ? <Image key={path} src={path} alt={path} /> : <code key={path}>{path}</code>);
  return <div className="thumbs">{paths.map(draw)}</div>;
}
