import type { ReactNode } from "react";
import { Badge, Markdown } from "rind/components";
import { Back, Facts, Files, Loaded, Section, Tags, Tiles, type PageProps, type Tile } from "./page.js";
import type { Episode, Packet, Space } from "./records.js";

function tile({ id, name, description, status, tags = [] }: Space): Tile {
  return { id, title: name, detail: description, tags: [status, ...tags] };
}

export function Spaces({ item }: PageProps) {
  if (!item) {
    const advice = "A space holds a series: its canon, decisions and episodes.";
    return <Tiles view="spaces" tile={tile} pictures={false} empty={["No spaces yet", advice, "rind space create night-market"]} />;
  }
  return (
    <>
      <Back view="spaces">All spaces</Back>
      <Loaded path={`/spaces/${encodeURIComponent(item)}`}>{(packet: Packet) => <Whole {...packet} />}</Loaded>
    </>
  );
}

function Whole({ space, ...p }: Packet) {
  const sheet = (text = "") => {
    const body = text.replace(/^# .*/, "").trim(); // the section's title stands in for the document's
    return body && <div className="rind-card sheet"><Markdown text={body} /></div>;
  };
  return (
    <>
      <div className="about">
        <h2>{space.name} <Status status={space.status} /></h2>
        {space.description && <p>{space.description}</p>}
        <Tags tags={space.tags} />
        <Facts rows={[["Platform", space.platform], ["Audience", space.audience]]} />
      </div>
      <div className="detail">
        <div className="about">
          <Section title="Canon">{sheet(p.canon)}</Section>
          <Section title="Episodes">{p.recent_episodes?.map((episode) => <EpisodeCard key={episode.id} {...episode} />)}</Section>
          <Section title="Plan">{sheet(p.plan)}</Section>
        </div>
        <div className="about">
          <Section title="Decisions">{p.recent_decisions?.map((d) => <Entry key={d.id} title={d.decision} note={d.reason} />)}</Section>
          <Section title="Assets">
            {p.assets?.map((a) => <Entry key={a.id} title={a.description || a.id} status={a.status}><Files paths={a.files} /></Entry>)}
          </Section>
          <Section title="Feedback">{p.recent_feedback?.map((f) => <Entry key={f.id} title={f.signal} note={f.recommendation || f.evidence} />)}</Section>
          <Section title="Memory">{p.memory_items?.map((m) => <Entry key={m.id} title={m.content} status={m.status} />)}</Section>
          <Section title="Assumptions">{sheet(p.assumptions)}</Section>
        </div>
      </div>
    </>
  );
}

function EpisodeCard({ id, title, topic, brief, status, shots, outputs }: Episode) {
  return (
    <Entry title={title || topic || id} note={brief} status={status}>
      {shots && <ol className="rind-muted">{shots.map((shot, i) => <li key={i}>{shot}</li>)}</ol>}
      <Files paths={outputs} />
    </Entry>
  );
}

function Entry({ title, note, status, children }: { title: string; note?: string; status?: string; children?: ReactNode }) {
  return (
    <div className="rind-card entry">
      <div><span>{title}</span><Status status={status} /></div>
      {note && <p className="rind-muted">{note}</p>}
      {children}
    </div>
  );
}

function Status({ status }: { status: string | undefined }) {
  return status && <Badge label={status} variant={["active", "canonical", "published"].includes(status) ? "success" : "outline"} />;
}
