import { FileText, ShieldCheck } from "lucide-react";
import { useState } from "react";
import { CopyButton, Markdown } from "rind/components";
import { dollars, moment } from "./format.js";
import { Back, Facts, Loaded, Section, type PageProps } from "./page.js";
import { Picture } from "./picture.js";
import { Recording } from "./recording.js";
import type { Listing, Provenance, Version } from "./records.js";
import { href } from "./route.js";
import { Tiles } from "./tiles.js";

export function Gallery({ item }: PageProps) {
  if (!item) {
    const advice = "Pictures, texts and videos that the agent saves show here, each with the record of how it was made.";
    return <Tiles view="gallery" icon={FileText} empty={["Nothing saved yet", advice]} />;
  }
  return (
    <>
      <Back view="gallery">All artifacts</Back>
      <Loaded path={`/gallery/${encodeURIComponent(item)}`}>{({ items }: Listing<Version>) => <Versions versions={items} />}</Loaded>
    </>
  );
}

function Versions({ versions }: { versions: Version[] }) {
  const [picked, setPicked] = useState<string>();
  const shown = versions.find(({ version }) => version === picked) ?? versions[0];
  if (!shown) return null;
  return (
    <div className="detail">
      <Content key={shown.version} {...shown} />
      <div className="about">
        <h2>{shown.slug}</h2>
        {versions.length > 1 && (
          <select className="rind-input" aria-label="Version" value={shown.version} onChange={(event) => setPicked(event.target.value)}>
            {versions.map(({ version }) => <option key={version}>{version}</option>)}
          </select>
        )}
        <Verdict {...shown} />
        <Section title="Prompt">{shown.prompt && <div className="prompt"><p>{shown.prompt}</p><CopyButton text={shown.prompt} /></div>}</Section>
        <Section title="Provenance">
          <Facts rows={[...times(shown), ...(shown.provenance ? facts(shown.provenance) : []), ["File", <code key="file">{shown.path}</code>]]} />
        </Section>
        <Section title="Made from">
          {shown.provenance?.sources && <Facts rows={sources(shown.provenance.sources)} />}
        </Section>
        <Section title="Drawn from">
          {shown.inputs && <div className="thumbs">{shown.inputs.map(({ path, kept }, i) => <Picture key={i} path={kept} alt={path} />)}</div>}
        </Section>
      </div>
    </div>
  );
}

function Content(shown: Version) {
  if (shown.kind === "image") return <div className="hero"><Picture path={shown.path} alt={shown.slug} side={1440} /></div>;
  if (shown.kind === "text") return <div className="rind-card"><Markdown text={shown.text ?? ""} /></div>;
  return <Recording {...shown} />;
}

/** A picture may be saved long after it was drawn. */
function times({ kind, saved_at, created_at }: Version): [string, string][] {
  const [saved, made] = [moment(saved_at), moment(created_at)];
  return [["Saved", saved], [kind === "image" ? "Drawn" : "Made", made === saved ? "" : made]];
}

/** A row for each shot, which leads to its take and its lines. */
function sources(all: NonNullable<Provenance["sources"]>): Parameters<typeof Facts>[0]["rows"] {
  const link = ({ role, path, artifact }: (typeof all)[number], i: number) =>
    artifact ? <a key={i} href={href({ view: "gallery", item: artifact.split("@")[0] })}>{role}</a> : <code key={i}>{path}</code>;
  const owner = ({ shot, role }: (typeof all)[number]) => shot ?? role;
  return [...new Set(all.map(owner))].map((name) => [name, all.filter((source) => owner(source) === name).map(link)]);
}

function Verdict({ problem, checks }: Version) {
  if (problem) return <p className="rind-fault">{problem}</p>;
  if (!checks) return <p className="rind-notice">Nothing records how this was made.</p>;
  const faults = checks.filter((check) => !check.ok);
  if (faults.length > 0) return faults.map(({ path, detail }) => <p key={path} className="rind-fault">{path}: {detail}</p>);
  return <p className="verified"><ShieldCheck size={16} />The files match their record</p>;
}

function facts(p: Provenance): Parameters<typeof Facts>[0]["rows"] {
  const links = (view: string, slugs?: string[]) => slugs?.map((item) => <a key={item} href={href({ view, item })}>{item}</a>);
  const review = p.review && `${p.review.passed ? "passed" : (p.review.problems?.join("; ") ?? "failed")} (${p.review.model})`;
  return [
    ["Model", [p.provider, p.model].filter(Boolean).join(":")],
    ["Voice", p.settings.voice],
    ["Size", [p.settings.aspect_ratio, p.settings.size].filter(Boolean).join(", ")],
    ["Cost", p.cost === null ? "unknown" : dollars(p.cost)],
    ["Skill", p.skill],
    ["Space", p.space && links("spaces", [p.space])],
    ["Episode", p.episode],
    ["Cast", links("cast", p.characters)],
    ["References", links("references", p.references)],
    ["Review", review],
    ["Source", p.source],
    ["Reproduces", p.reproduces],
    ["Session", p.session && <code>{p.session}</code>],
    ["SHA-256", p.outputs?.[0] && <code>{p.outputs[0].sha256}</code>],
  ];
}
