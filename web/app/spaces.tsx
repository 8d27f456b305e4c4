import { Clapperboard, Pencil, Plus } from "lucide-react";
import { Markdown } from "rind/components";
import { Actions, Button } from "./actions.js";
import { useOpenForm } from "./form-drafts.js";
import { Back, Facts, Loaded, Problems, Section, Tags, type PageProps } from "./page.js";
import type { Decision, Space, WholeSpace } from "./records.js";
import { useRemembered } from "./remembered.js";
import { href } from "./route.js";
import { Activate, EditDecision, EditDocument, EditFormat, NewEpisode, NewSpace, spaceRoute } from "./space-forms.js";
import { AssetCard, DecisionCard, Entry, ProposalCard, Status } from "./space-records.js";
import { Pager, TileLink, Tiles } from "./tiles.js";

export function Spaces({ item }: PageProps) {
  if (!item) return <List />;
  return (
    <Actions scope={spaceRoute(item)}>
      <Back view="spaces">All spaces</Back>
      <Loaded path={spaceRoute(item)}>{(whole: WholeSpace) => <Whole whole={whole} />}</Loaded>
    </Actions>
  );
}

function List() {
  const [adding, setAdding] = useOpenForm<boolean>();
  const action = <Button variant="primary" onClick={() => setAdding(true)}><Plus size={16} />New space</Button>;
  return (
    <>
      <Tiles view="spaces" empty={["No spaces yet", "A space holds a series: its canon, decisions and episodes."]} action={action} />
      {adding && <NewSpace onClose={() => setAdding(false)} />}
    </>
  );
}

/** The form that is open. It belongs to the page, so that it outlives a card that a change elsewhere takes away. */
type Form = "activate" | "episode" | "canon" | "plan" | "format" | { decision?: Decision };

function Whole({ whole }: { whole: WholeSpace }) {
  const { space, origins, recent_decisions: decisions } = whole;
  const [form, setForm] = useOpenForm<Form>();
  const edit = (name: "canon" | "plan" | "format") => <Button label={`Edit the ${name}`} variant="ghost" onClick={() => setForm(name)}><Pencil size={14} />Edit</Button>;
  const inForce = (id?: string) => (id ? decisions?.find((d) => origins[d.id] === origins[id]) : undefined);
  const draft = space.status === "draft";
  return (
    <>
      <Problems problems={whole.problems} />
      {whole.format_problem && <p className="rind-notice" data-warning role="alert">Pages can’t be made with this format: {whole.format_problem}</p>}
      <div className="about">
        <div className="heading">
          <h2>{space.name} <Status status={space.status} /></h2>
          {draft
            ? <Button variant="primary" onClick={() => setForm("activate")}>Activate</Button>
            : <Button variant="primary" onClick={() => setForm("episode")}><Plus size={16} />New episode</Button>}
        </div>
        {space.description && <p>{space.description}</p>}
        <Tags tags={space.tags} />
        <Facts rows={[["Platform", space.platform], ["Audience", space.audience]]} />
        <Section title="Episodes" empty={draft ? "A draft has none. Activate it, with the decision that founds it." : "None yet."}>
          {whole.recent_episodes && <Episodes whole={whole} />}
        </Section>
      </div>
      <div className="detail">
        <div className="about">
          <Section title="Canon" action={edit("canon")}>{sheet(whole.canon)}</Section>
          <Section title="Format" action={edit("format")}><Format {...space} /></Section>
          <Section title="Plan" action={edit("plan")}>{sheet(whole.plan)}</Section>
          <Section title="Assumptions">{sheet(whole.assumptions)}</Section>
        </div>
        <div className="about">
          <Section title="Proposed">
            {whole.memory_items?.map((item) => <ProposalCard key={item.id} space={space} item={item} replaces={inForce(item.supersedes)} />)}
          </Section>
          <Section title="Decisions" empty="Rules that every episode follows." action={<Button variant="ghost" onClick={() => setForm({})}><Plus size={15} />New decision</Button>}>
            {decisions?.map((decision) => <DecisionCard key={origins[decision.id]} space={space} decision={decision} onEdit={() => setForm({ decision })} />)}
          </Section>
          <Section title="Assets">{whole.assets?.map((asset) => <AssetCard key={asset.id} space={space} asset={asset} />)}</Section>
          <Section title="Feedback">{whole.recent_feedback?.map((f) => <Entry key={f.id} title={f.signal} note={f.recommendation || f.evidence} />)}</Section>
        </div>
      </div>
      {form && <OpenForm form={form} whole={whole} onClose={() => setForm(undefined)} />}
    </>
  );
}

function OpenForm({ form, ...props }: { form: Form; whole: WholeSpace; onClose: () => void }) {
  if (form === "activate") return <Activate {...props} />;
  if (form === "episode") return <NewEpisode {...props} />;
  if (form === "format") return <EditFormat {...props} />;
  if (form === "canon" || form === "plan") return <EditDocument name={form} {...props} />;
  return <EditDecision opened={form.decision} {...props} />;
}

function sheet(text = "") {
  const body = text.replace(/^# .*/, "").trim(); // the section's title stands in for the document's
  return body && <div className="rind-card sheet"><Markdown text={body} /></div>;
}

function Format({ size = "1080x1350", layout = "pages", font, language, narrator, cast }: Space) {
  const members = cast?.map((item) => <a key={item} href={href({ view: "cast", item })}>{item}</a>);
  return (
    <div className="rind-card">
      <Facts rows={[["Size", size], ["Layout", layout], ["Font", font], ["Language", language], ["Cast", members], ["Narrator", narrator]]} />
    </div>
  );
}

const episodesPerPage = 8;

function Episodes({ whole: { space, covers, recent_episodes: episodes = [] } }: { whole: WholeSpace }) {
  const [asked, turn] = useRemembered(`episodes-${space.id}`, { page: 1 });
  const pages = Math.ceil(episodes.length / episodesPerPage);
  const page = Math.min(asked.page, pages);
  return (
    <>
      <div className="tiles episode-tiles">
        {episodes.slice((page - 1) * episodesPerPage, page * episodesPerPage).map(({ id, number, title, topic, brief, summary, shots = [], status }) => (
          <TileLink key={id} to={href({ view: "episode", item: `${space.id}/${id}` })} icon={Clapperboard} image={covers[id]}
            title={title || topic || id} detail={[brief || summary, ...shots.map((shot, i) => `${i + 1}. ${shot}`)].filter(Boolean).join("\n")}
            tags={[`No. ${number}`, ...(status ? [status] : [])]} />
        ))}
      </div>
      <Pager page={page} pages={pages} onTurn={(next) => turn({ page: next })} />
    </>
  );
}
