import { useWrite } from "./api.js";
import { FormDialog, type Field } from "./form.js";
import type { LibraryItem, Look } from "./records.js";
import { href } from "./route.js";
import { VoicePicker } from "./voice.js";

export type LibraryView = "cast" | "references";

export const nouns = { cast: "character", references: "reference" };

export function itemRoute(view: LibraryView, slug: string): string {
  return `/${view}/${encodeURIComponent(slug)}`;
}

type Name = "name" | "slug" | "description" | "aliases" | "tags" | "role" | "identity" | "outfit" | "style" | "avoid" | "voice";

function fieldsOf(view: LibraryView): Field<Name>[] {
  const shared: Field<Name>[] = [
    { name: "name", label: "Name", required: true },
    { name: "description", label: "Description", rows: 2 },
  ];
  const lists: Field<Name>[] = [
    { name: "aliases", label: "Other names", placeholder: "With commas between", half: true },
    { name: "tags", label: "Tags", placeholder: "With commas between", half: true },
  ];
  if (view === "references") return [...shared, ...lists];
  return [
    ...shared,
    { name: "identity", label: "Identity", placeholder: "What is the same in every picture", rows: 2 },
    { name: "outfit", label: "Usual outfit", half: true },
    { name: "role", label: "Role", placeholder: "Their part in the story", half: true },
    { name: "style", label: "Style", placeholder: "How they are drawn", half: true },
    { name: "avoid", label: "Avoid", placeholder: "What no picture may show", half: true },
    ...lists,
    { name: "voice", label: "Voice", control: (props) => <VoicePicker {...props} /> },
  ];
}

export function valuesOf({ name, description, tags, extra = {} }: LibraryItem) {
  return {
    name, description, tags: tags?.join(", "), aliases: extra.aliases, role: extra.role, identity: extra.identity_traits,
    outfit: extra.outfit, style: extra.style_traits, avoid: extra.avoid_traits, voice: extra.voice,
  };
}

export function NewItem({ view, files, onClose }: { view: LibraryView; files: File[]; onClose: () => void }) {
  const write = useWrite();
  const slug: Field<Name> = { name: "slug", label: "Slug", placeholder: "From the name, if left empty" };
  return (
    <FormDialog title={`New ${nouns[view]}`} submit="Add" fields={[...fieldsOf(view), slug]} files={files} onClose={onClose}
      save={async ({ values, pictures }) => {
        const made = await write<LibraryItem>("POST", `/${view}`, { ...values, pictures });
        location.hash = href({ view, item: made.slug });
      }} />
  );
}

export function EditItem({ view, item, onClose }: { view: LibraryView; item: LibraryItem; onClose: () => void }) {
  const write = useWrite();
  return (
    <FormDialog title={`Edit ${item.name}`} draftName="item" fields={fieldsOf(view)} onClose={onClose}
      record={{ values: valuesOf(item), revision: item.revision }}
      save={({ edits, revision }) => write("PUT", itemRoute(view, item.slug), { ...edits, revision })} />
  );
}

const outfit = { name: "outfit", label: "Outfit", placeholder: "A yellow raincoat, with the hood up", rows: 2 } as const;

export function NewLook({ item, onClose }: { item: LibraryItem; onClose: () => void }) {
  const write = useWrite();
  return (
    <FormDialog title="New look" submit="Add" advice="A look is another outfit, which a shot can ask for. Give words, a picture or both."
      fields={[{ name: "name", label: "Name", placeholder: "raincoat", required: true }, outfit]} files={[]} onClose={onClose}
      save={({ values, pictures }) => write("POST", `${itemRoute("cast", item.slug)}/looks`, { ...values, pictures })} />
  );
}

export function EditLook({ item, name, onClose }: { item: LibraryItem; name: Look["name"]; onClose: () => void }) {
  const write = useWrite();
  const look = item.looks?.find((other) => other.name === name);
  return (
    <FormDialog title={`Edit the look ${name}`} fields={[outfit]} record={{ values: { outfit: look?.outfit }, revision: item.revision }} onClose={onClose}
      save={({ edits, revision }) => write("PUT", itemRoute("cast", item.slug), { ...edits, look: name, revision })} />
  );
}
