// What the routes of internal/front/webapp answer, as far as the app draws it.
import type { Usage } from "rind/client";

export interface Project {
  project: string;
  root: string;
  model: string;
  mode: string;
  space?: string;
  skill?: string;
  usage: Usage;
  unpriced?: number;
  context_used: number;
  context_window?: number;
  demo?: boolean;
  commands: { name: string; args?: string; help: string }[];
  modes: Choice[];
  problem?: string;
}

export interface Choice {
  value: string;
  /** Shown in place of the value. */
  label?: string;
  detail?: string;
  current?: boolean;
}

export interface Choices {
  command: string;
  title: string;
  options: Choice[] | null;
  custom?: boolean;
  /** What the choice would change. */
  preview?: Review;
}

export interface Review {
  title: string;
  diff: string;
  left_out?: string[];
}

export interface Turn {
  number: number;
  message: string;
  pictures?: string[];
  /** Whether it has changes that nothing has taken back. */
  undoable: boolean;
  /** Whether /undo, or /redo, would act on it. */
  next_undo?: boolean;
  next_redo?: boolean;
}

export interface TurnChanges {
  turn: number;
  files: { path: string; status: "added" | "modified" | "deleted" | "renamed"; from?: string; added: number; removed: number }[] | null;
  left_out?: string[];
}

declare module "rind/client" {
  interface EventData {
    choices: Choices;
    clipboard: { text: string };
    "turn:changes": TurnChanges;
    review: Review;
    rewound: { turn: number; message: string };
    switch: { thread: string };
  }
}

export interface Listing<T> {
  items: T[];
  problems?: string[];
}

export interface Tile {
  id: string;
  title: string;
  detail?: string;
  image?: string;
  kind?: Artifact["kind"];
  tags?: string[];
}

export interface Grid extends Listing<Tile> {
  total: number;
  found: number;
  page: number;
  pages: number;
}

export interface Look {
  name: string;
  outfit: string;
  images: string[];
}

export interface Voices {
  model: string;
  voices: { name: string; language?: string; gender?: string; sound?: string }[];
  problem?: string;
}

export interface LibraryItem {
  slug: string;
  name: string;
  description?: string;
  tags?: string[];
  extra?: Record<string, string>;
  images?: string[];
  looks?: Look[];
  revision: string;
}

export interface Space {
  id: string;
  name: string;
  status: string;
  description?: string;
  platform?: string;
  audience?: string;
  tags?: string[];
  size?: string;
  layout?: string;
  font?: string;
  language?: string;
  narrator?: string;
  cast?: string[];
}

export interface Episode {
  id: string;
  title?: string;
  topic?: string;
  status?: string;
  brief?: string;
  number: number;
  summary?: string;
  shots?: string[];
}

export interface Decision {
  id: string;
  decision: string;
  reason?: string;
  scope?: string;
  target?: string;
  about?: string;
}

export interface MemoryItem {
  id: string;
  content: string;
  scope?: string;
  target?: string;
  supersedes?: string;
}

export interface Asset {
  id: string;
  description?: string;
  status: string;
  files?: string[];
}

export interface WholeSpace {
  problems?: string[];
  format_problem?: string;
  /** Each episode's first picture. */
  covers: Record<string, string>;
  /** For each decision, the first in its line of replacements. */
  origins: Record<string, string>;
  revisions: Record<"canon" | "plan" | "format", string>;
  sizes: string[];
  space: Space;
  canon?: string;
  plan?: string;
  assumptions?: string;
  recent_episodes?: Episode[];
  recent_decisions?: Decision[];
  recent_feedback?: { id: string; signal: string; evidence?: string; recommendation?: string }[];
  memory_items?: MemoryItem[];
  assets?: Asset[];
}

export interface Provenance {
  provider: string;
  model: string;
  settings: { aspect_ratio?: string; size?: string; voice?: string };
  skill: string;
  space: string;
  episode?: string;
  characters?: string[];
  references?: string[];
  session: string;
  cost: number | null;
  source?: string;
  reproduces?: string;
  sources?: { role: string; shot?: string; path: string; artifact?: string }[];
  review?: { model: string; passed: boolean; problems?: string[] };
  outputs: { path: string; sha256: string }[] | null;
}

export interface Artifact {
  slug: string;
  version: string;
  kind: "image" | "text" | "sound" | "video";
  path: string;
  prompt?: string;
  created_at: string;
  provenance?: Provenance;
  problem?: string;
}

export interface Version extends Artifact {
  saved_at: string;
  text?: string;
  checks?: { path: string; ok: boolean; detail?: string }[];
  inputs?: { path: string; kept: string }[];
}
