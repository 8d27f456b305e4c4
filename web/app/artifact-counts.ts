// Words a turn's files as the terminal does: an artifact's own files are only counted.

const kinds = [["image", "picture"], ["video", "video"], ["sound", "recording"], ["text", "text"]] as const;
const inArtifact = /^\.(?:rind|openmelon)\/artifacts\/([^/]+)\/([^/]+)/;

const counted = (count: number, noun: string) => (count === 0 ? "" : `${count} ${noun}${count === 1 ? "" : "s"}`);

/** Returns the files to name, and a summary such as "2 pictures and 3 files". */
export function foldArtifacts<File extends { path: string }>(files: File[]): { named: File[]; summary: string } {
  const named = files.filter(({ path }) => !inArtifact.test(path));
  const versions = new Map<string, string[]>();
  for (const { path } of files) {
    const [version, slug] = inArtifact.exec(path) ?? [];
    if (version && slug !== ".inputs") versions.set(version, [...(versions.get(version) ?? []), path]);
  }
  const nouns = [...versions.values()].map((paths) => kinds.find(([stem]) => paths.some((path) => path.includes(`/${stem}.`)))?.[1] ?? "artifact");
  const counts = [...kinds.map(([, noun]) => noun), "artifact"].map((noun) => counted(nouns.filter((other) => other === noun).length, noun));
  const artifacts = counts.filter(Boolean).join(", ") || counted(files.length - named.length, "kept input");
  return { named, summary: [artifacts, counted(named.length, "file")].filter(Boolean).join(" and ") };
}
