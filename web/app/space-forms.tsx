import { useResource, useWrite } from "./api.js";
import { choiceOf, FormDialog, type ControlProps, type Field } from "./form.js";
import type { Decision, Episode, LibraryItem, Listing, Space, WholeSpace } from "./records.js";
import { href } from "./route.js";
import { VoicePicker } from "./voice.js";

export const founding = "space_activation";

export function spaceRoute(id: string, ...rest: string[]): string {
  return `/spaces/${[id, ...rest].map(encodeURIComponent).join("/")}`;
}

/** What a decision is about. One that was promoted from memory has the item's id as its target. */
export function subjectOf({ scope, target, about }: Decision): string | undefined {
  return scope === "memory" ? about : (about ?? target);
}

interface FormProps {
  whole: WholeSpace;
  onClose: () => void;
}

export function NewSpace({ onClose }: { onClose: () => void }) {
  const write = useWrite();
  const fields: Field<string>[] = [
    { name: "name", label: "Name", required: true },
    { name: "description", label: "Description", rows: 2 },
    { name: "platform", label: "Platform", placeholder: "Where it is posted", half: true },
    { name: "audience", label: "Audience", placeholder: "Who it is for", half: true },
    { name: "id", label: "Id", placeholder: "From the name, if left empty" },
  ];
  return (
    <FormDialog title="New space" submit="Create" fields={fields} onClose={onClose}
      save={async ({ values }) => {
        const made = await write<Space>("POST", "/spaces", values);
        location.hash = href({ view: "spaces", item: made.id });
      }} />
  );
}

export function Activate({ whole, onClose }: FormProps) {
  const write = useWrite();
  return (
    <FormDialog title={`Activate ${whole.space.name}`} submit="Activate" advice="Say what the series is. That becomes its founding decision." onClose={onClose}
      fields={[{ name: "decision", label: "Direction", placeholder: "One stall a post, in ink and wash", rows: 3, required: true }]}
      save={({ values }) => write("POST", spaceRoute(whole.space.id, "activate"), values)} />
  );
}

export function NewEpisode({ whole: { space }, onClose }: FormProps) {
  const write = useWrite();
  return (
    <FormDialog title="New episode" submit="Create" onClose={onClose}
      fields={[{ name: "title", label: "Title", required: true }, { name: "brief", label: "Brief", placeholder: "What to make, if you know yet", rows: 3 }]}
      save={async ({ values }) => {
        const made = await write<Episode>("POST", spaceRoute(space.id, "episodes"), values);
        location.hash = href({ view: "episode", item: `${space.id}/${made.id}` });
      }} />
  );
}

export function EditDocument({ whole, name, onClose }: FormProps & { name: "canon" | "plan" }) {
  const write = useWrite();
  return (
    <FormDialog title={`Edit the ${name}`} advice="It is written in Markdown." fields={[{ name: "text", label: "Text", rows: 16, required: true }]} onClose={onClose}
      record={{ values: { text: whole[name] }, revision: whole.revisions[name] }}
      save={({ values, revision }) => write("PUT", spaceRoute(whole.space.id, name), { ...values, revision })} />
  );
}

export function EditFormat({ whole, onClose }: FormProps) {
  const write = useWrite();
  const { id, size, layout, font, language, narrator, cast } = whole.space;
  const layouts = choiceOf([["", "Not set"], ["pages", "A page for each shot"], ["grid", "A grid of up to four"], ["strip", "One tall strip"]]);
  const fields: Field<string>[] = [
    { name: "size", label: "Size", placeholder: "1080x1350", suggestions: whole.sizes, half: true },
    { name: "layout", label: "Layout", control: layouts, half: true },
    { name: "font", label: "Font", placeholder: "The built-in one", half: true },
    { name: "language", label: "Language", placeholder: "Such as en or zh-CN", half: true },
    { name: "cast", label: "Cast", control: (props) => <CastPicker {...props} /> },
    { name: "narrator", label: "Narrator", control: (props) => <VoicePicker {...props} space={id} /> },
  ];
  return (
    <FormDialog title="Edit the format" fields={fields} onClose={onClose}
      record={{ values: { size, layout, font, language, narrator, cast: cast?.join(", ") }, revision: whole.revisions.format }}
      save={({ edits, revision }) => write("PUT", spaceRoute(id, "format"), { ...edits, revision })} />
  );
}

function CastPicker({ id, value, onChange }: ControlProps) {
  const characters = useResource<Listing<Pick<LibraryItem, "slug" | "name">>>("/cast").value?.items;
  if (!characters) return null;
  const picked = value.split(", ").filter(Boolean);
  const gone = picked.filter((slug) => !characters.some((character) => character.slug === slug)).map((slug) => ({ slug, name: `${slug} (removed)` }));
  const toggle = (slug: string) => onChange((picked.includes(slug) ? picked.filter((other) => other !== slug) : [...picked, slug]).join(", "));
  return (
    <div className="cast-picker" role="group" aria-labelledby={`${id}-label`}>
      {[...characters, ...gone].map(({ slug, name }) => (
        <label key={slug} className="rind-choice"><input type="checkbox" checked={picked.includes(slug)} onChange={() => toggle(slug)} />{name}</label>
      ))}
      {characters.length === 0 && <p className="rind-muted">The project has no characters yet.</p>}
    </div>
  );
}

/** Adds a decision, or rewords one. If that one is replaced meanwhile, the form follows to its replacement. */
export function EditDecision({ whole, opened, onClose }: FormProps & { opened?: Decision }) {
  const write = useWrite();
  const { space, origins, recent_decisions: decisions = [] } = whole;
  const current = opened && decisions.find(({ id }) => origins[id] === origins[opened.id]);
  const shown = current ?? opened;
  const scopes = choiceOf([["space", "Pictures and words"], ["writing", "Words only"]]);
  const details: Field<string>[] = [
    { name: "target", label: "About", placeholder: "A character’s slug, or nothing", suggestions: space.cast, half: true },
    { name: "scope", label: "Applies to", control: scopes, half: true },
  ];
  const fields: Field<string>[] = [
    { name: "decision", label: "Decision", rows: 3, required: true },
    ...(opened?.target === founding ? [] : details),
    { name: "reason", label: "Reason" },
  ];
  const values = { decision: shown?.decision, target: shown && subjectOf(shown), scope: shown?.scope ?? "space", reason: shown?.reason };
  // A decision's id is its revision. One that was removed meanwhile has none, and is added anew.
  return (
    <FormDialog title={opened ? "Edit the decision" : "New decision"} submit={opened ? "Save" : "Add"} fields={fields} onClose={onClose}
      draftName={opened && `decision ${origins[opened.id] ?? opened.id}`} record={{ values, revision: current?.id ?? "" }}
      save={({ values: typed, revision }) =>
        revision ? write("PUT", spaceRoute(space.id, "decisions", revision), typed) : write("POST", spaceRoute(space.id, "decisions"), typed)} />
  );
}
