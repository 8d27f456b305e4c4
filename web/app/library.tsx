import { Image } from "rind/components";
import { Back, Facts, Loaded, Tags, Tiles, type PageProps, type Tile } from "./page.js";
import type { LibraryItem, Listing } from "./records.js";

function tile({ slug, name, description, images, tags }: LibraryItem): Tile {
  return { id: slug, title: name, detail: description, image: images?.[0], tags };
}

export function Cast({ item }: PageProps) {
  if (item) return <Entry view="cast" back="All characters" slug={item} />;
  const advice = "A character looks the same in every picture that names them.";
  return <Tiles view="cast" tile={tile} empty={["No characters yet", advice, "rind character add mei --portrait mei.png"]} />;
}

export function References({ item }: PageProps) {
  if (item) return <Entry view="references" back="All references" slug={item} />;
  const advice = "A reference fixes a place, a light or a composition.";
  return <Tiles view="references" tile={tile} empty={["No references yet", advice, "rind reference add alley --image alley.png"]} />;
}

function Entry({ view, back, slug }: { view: string; back: string; slug: string }) {
  const draw = ({ items }: Listing<LibraryItem>) => {
    const item = items.find((other) => other.slug === slug);
    if (!item) return <p className="rind-fault" role="alert">The project has nothing called “{slug}”.</p>;
    return (
      <div className="detail">
        <div className="rind-col">{item.images?.map((path) => <Image key={path} src={path} alt={item.name} />)}</div>
        <div className="about">
          <h2>{item.name}</h2>
          {item.description && <p>{item.description}</p>}
          <Tags tags={item.tags} />
          <Facts rows={[["Slug", <code key="slug">{slug}</code>], ...Object.entries(item.extra ?? {}).map(([name, value]): [string, string] => [name.replaceAll("_", " "), value])]} />
        </div>
      </div>
    );
  };
  return (
    <>
      <Back view={view}>{back}</Back>
      <Loaded path={`/${view}`}>{draw}</Loaded>
    </>
  );
}
