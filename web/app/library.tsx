import { Mountain, Pencil, Plus, Star, Trash2, UserRound } from "lucide-react";
import { useState } from "react";
import { Badge } from "rind/components";
import { Actions, Button, IconButton, useAct } from "./actions.js";
import { useOpenForm } from "./form-drafts.js";
import { EditItem, EditLook, itemRoute, NewItem, NewLook, nouns, type LibraryView } from "./library-forms.js";
import { Back, Facts, Loaded, Section, Tags, type PageProps } from "./page.js";
import { Picture } from "./picture.js";
import type { LibraryItem, Look } from "./records.js";
import { href } from "./route.js";
import { Tiles } from "./tiles.js";
import { DropPage, encode, PickFiles, useDrop } from "./uploads.js";

export function Cast({ item }: PageProps) {
  return <Library view="cast" slug={item} />;
}

export function References({ item }: PageProps) {
  return <Library view="references" slug={item} />;
}

function Library({ view, slug }: { view: LibraryView; slug?: string }) {
  if (!slug) return <Actions scope={view}><List view={view} /></Actions>;
  return (
    <Actions scope={view}>
      <Back view={view}>{`All ${nouns[view]}s`}</Back>
      <Loaded path={itemRoute(view, slug)}>{(item: LibraryItem) => <Entry view={view} item={item} />}</Loaded>
    </Actions>
  );
}

const advice = {
  cast: "A character looks the same in every picture that names them. Drop or paste a portrait here to begin.",
  references: "A reference fixes a place, a light or a composition. Drop or paste a picture here to begin.",
};

function List({ view }: { view: LibraryView }) {
  const [adding, setAdding] = useOpenForm<boolean>();
  const [files, setFiles] = useState<File[]>([]);
  const begin = (given: File[]) => {
    setFiles(given);
    setAdding(true);
  };
  const action = <Button variant="primary" onClick={() => begin([])}><Plus size={16} />New {nouns[view]}</Button>;
  return (
    <DropPage onFiles={begin}>
      <Tiles view={view} icon={view === "cast" ? UserRound : Mountain} empty={[`No ${nouns[view]}s yet`, advice[view]]} action={action} />
      {adding && <NewItem view={view} files={files} onClose={() => setAdding(false)} />}
    </DropPage>
  );
}

interface ItemProps {
  view: LibraryView;
  item: LibraryItem;
}

interface Removal {
  receipt: string;
  /** The titles of the episodes whose storyboards use what was removed. */
  episodes?: string[];
}

const mostNamed = 5;

function usedIn(episodes: string[] | undefined): string | undefined {
  if (!episodes) return undefined;
  const names = episodes.slice(0, mostNamed).map((title) => `“${title}”`);
  if (episodes.length > mostNamed) names.push(`${episodes.length - mostNamed} more`);
  return `Still used in ${new Intl.ListFormat("en").format(names)}`;
}

/** The changes to an item that need no form. A look's name narrows them to that look. */
function useChanges({ view, item }: ItemProps, look?: string) {
  const act = useAct();
  const route = itemRoute(view, item.slug);
  const { revision } = item;
  return {
    add: (files: File[]) => act(async (write) => write("POST", `${route}/pictures`, { look, pictures: await encode(files) })),
    putFirst: (picture: string) => act((write) => write("PUT", route, { revision, look, default: picture })),
    remove: (what: string, picture?: string) => act(
      async (write) => {
        const removal = await write<Removal>("DELETE", route, { revision, look, picture });
        if (!look && !picture) location.replace(href({ view }));
        return removal;
      },
      ({ receipt, episodes }) => ({ done: `Removed ${what}`, note: usedIn(episodes), request: ["POST", `/trash/${receipt}/restore`] }),
    ),
  };
}

function Entry({ view, item }: ItemProps) {
  const [form, setForm] = useOpenForm<"item" | "new-look" | Look>();
  const { add, remove } = useChanges({ view, item });
  const close = () => setForm(undefined);
  const facts = Object.entries(item.extra ?? {})
    .filter(([name]) => name !== "default_reference")
    .map(([name, value]): [string, string] => [name.replace(/_traits$/, "").replaceAll("_", " "), value]);
  return (
    <DropPage onFiles={add}>
      <div className="detail">
        <div className="rind-col">
          {item.images?.[0] && <div className="hero"><Picture key={item.images[0]} path={item.images[0]} alt={item.name} side={1440} /></div>}
          <Album view={view} item={item} />
        </div>
        <div className="about">
          <div className="heading">
            <h2>{item.name}</h2>
            <Button label={`Edit ${item.name}`} onClick={() => setForm("item")}><Pencil size={14} />Edit</Button>
            <IconButton label={`Remove ${item.name}`} onClick={() => remove(item.name)}><Trash2 size={16} /></IconButton>
          </div>
          {item.description && <p>{item.description}</p>}
          <Tags tags={item.tags} />
          <Facts rows={[["Slug", <code key="slug">{item.slug}</code>], ...facts]} />
          {view === "cast" && (
            <Section title="Looks" empty="Other outfits, which a shot can ask for." action={<Button onClick={() => setForm("new-look")}><Plus size={15} />New look</Button>}>
              {item.looks?.map((look) => <LookCard key={look.name} item={item} look={look} onEdit={() => setForm(look)} />)}
            </Section>
          )}
        </div>
      </div>
      {form === "item" && <EditItem view={view} item={item} onClose={close} />}
      {form === "new-look" && <NewLook item={item} onClose={close} />}
      {typeof form === "object" && <EditLook item={item} name={form.name} onClose={close} />}
    </DropPage>
  );
}

function LookCard({ item, look, onEdit }: { item: LibraryItem; look: Look; onEdit: () => void }) {
  const { add, remove } = useChanges({ view: "cast", item }, look.name);
  return (
    <div className="rind-card entry" role="group" aria-label={look.name} {...useDrop(add)}>
      <div>
        <span>{look.name} <code className="rind-muted">{item.slug}:{look.name}</code></span>
        <IconButton label={`Edit the look ${look.name}`} onClick={onEdit}><Pencil size={15} /></IconButton>
        <IconButton label={`Remove the look ${look.name}`} onClick={() => remove(`the look ${look.name}`)}><Trash2 size={15} /></IconButton>
      </div>
      {look.outfit && <p className="rind-muted">{look.outfit}</p>}
      <Album view="cast" item={item} look={look} />
    </div>
  );
}

/** The pictures of an item or of a look. The first is the one that the image model is shown. */
function Album({ view, item, look }: ItemProps & { look?: Look }) {
  const { add, putFirst, remove } = useChanges({ view, item }, look?.name);
  const owner = look?.name ?? item.name;
  return (
    <div className="album">
      {(look ?? item).images?.map((path, i) => {
        const file = path.replace(/^.*\//, "");
        const name = `picture ${i + 1} of ${owner}`;
        return (
          <figure key={path}>
            <Picture path={path} alt={name} />
            <figcaption>
              {i === 0 ? <Badge label="default" variant="success" /> : <IconButton label={`Make ${name} the default`} onClick={() => putFirst(file)}><Star size={15} /></IconButton>}
              <IconButton label={`Remove ${name}`} onClick={() => remove(`a picture of ${owner}`, file)}><Trash2 size={15} /></IconButton>
            </figcaption>
          </figure>
        );
      })}
      <PickFiles label={`Add pictures to ${owner}`} onFiles={add} />
    </div>
  );
}
