// What the episode's routes take and give. internal/front/webapp/episode*.go has their meaning.

export type Point = [x: number, y: number];
/** In fractions of the page. */
export type Area = [left: number, top: number, width: number, height: number];

export const kinds = ["speech", "thought", "narration", "title", "sound"] as const;

export interface Line {
  kind?: (typeof kinds)[number];
  speaker?: string;
  text: string;
  at?: Point;
  tail?: Point;
  audio?: string;
}

export interface Shot {
  id: string;
  scene?: string;
  characters?: string[];
  references?: string[];
  image?: string;
  lines?: Line[];
  seconds?: number;
  motion?: string;
  transition?: string;
  clip?: string;
}

export interface Board {
  title?: string;
  caption?: string;
  hashtags?: string[];
  music?: string;
  shots: Shot[];
}

export interface Take {
  path: string;
  model?: string;
  asked?: string;
  shot: Pick<Shot, "scene" | "characters" | "references">;
}

export interface Job {
  id: number;
  kind: "draw" | "video";
  running: boolean;
  progress?: string;
  error?: string;
  notes?: string[];
}

export interface EpisodeView {
  space: { id: string; name: string; size?: string; layout?: string };
  episode: { id: string; title?: string; topic?: string; brief?: string; summary?: string; status?: string; shots?: string[]; outputs?: string[] };
  storyboard: Board;
  shots: Partial<Record<string, { takes: Take[]; outdated?: boolean }>>;
  cast: string[];
  sizes: string[];
  look: string;
  video?: { slug: string; version: string; current: boolean };
  job?: Job;
  drawing?: boolean;
  revision: string;
}

export interface Panel {
  shot: string;
  frame: Area;
  picture: Area;
  lines: { box: Area; at: Point; tail?: Point; note?: string }[];
}

export interface Page {
  png: string;
  width: number;
  height: number;
  panels: Panel[];
}

export interface Price {
  count: number;
  model?: string;
  cost: number | null;
  problem?: string;
}

/** A size and a layout. An empty one is the series' own. */
export type Format = Record<"size" | "layout", string>;
