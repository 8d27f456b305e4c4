// The pieces that the studio's pages share.
import { ArrowLeft } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Badge } from "rind/components";
import { useResource } from "./api.js";
import { Picture } from "./picture.js";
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

/** The broken records that a page leaves out. */
export function Problems({ problems }: { problems: string[] | undefined }) {
  return problems?.map((problem) => <p key={problem} className="rind-notice" data-warning>Left out: {problem}</p>);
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

interface SectionProps {
  title: string;
  action?: ReactNode;
  /** What to say when it has nothing in it. */
  empty?: string;
  children: ReactNode;
}

/** A titled part of a page, left out when it has nothing to show or to offer. */
export function Section({ title, action, empty, children }: SectionProps) {
  const filled = Array.isArray(children) ? children.length > 0 : Boolean(children);
  if (!filled && !action && !empty) return null;
  return (
    <section aria-label={title}>
      <div className="heading"><h3 className="eyebrow">{title}</h3>{action}</div>
      {filled ? children : <p className="rind-muted">{empty}</p>}
    </section>
  );
}

/** Thumbnails of the pictures among some files, and the names of the rest. */
export function Files({ paths }: { paths: string[] | undefined }) {
  if (!paths?.length) return null;
  const draw = (path: string) => (/\.(png|jpe?g|webp|gif)$/i.test(path) ? <Picture key={path} path={path} alt={path} /> : <code key={path}>{path}</code>);
  return <div className="thumbs">{paths.map(draw)}</div>;
}
