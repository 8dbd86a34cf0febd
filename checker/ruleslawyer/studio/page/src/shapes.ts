/** What the server says. Offsets count code points. */

export type Place = { file: string; from: number; to: number; line: number };
export type Fix = { title: string; text: string; sure: boolean };
export type Finding = {
  id: string;
  code: string;
  severity: "error" | "warning" | "note";
  question: string;
  message: string;
  mend: string;
  place: Place;
  story: string[];
  sides: Record<string, string>;
  /** For asking about its case. */
  key?: string;
  fixes?: Fix[];
};

export type Sentence = { number: number; text: string; place: Place; status: string; about: string; lines: Place[] };
export type Prose = {
  file: string;
  sections: { heading: string; blocks: { marker: string; sentences: Sentence[] }[] }[];
};
export type Name = { name: string; signature: string; about: string };
export type Choice = { name: string; values: string[]; usual: string; is_reading: boolean };
export type Game = { players: string[]; choices: Choice[]; rolls: string[]; hasResults: boolean };
export type Outline = { errors: Finding[]; keywords: string[]; symbols: Name[]; texts: Prose[]; game: Game | null };

export type Table = {
  tiles: { name: string; x: string; y: string; kind: string }[];
  links: [number, number][];
  areas: string[];
  field: [string, string] | null;
};
export type Point = [string, string];
export type Piece = {
  name: string;
  mark: string;
  owner: string;
  places: string[];
  fields: string[];
  point: Point | null;
  /** What it covers: so far across and along from its point, and then a radius further. */
  reach: string[];
};
export type Fact = { name: string; value: string; tile?: string; point?: Point };
export type Scene = { moment: string; story: string[]; pieces: Piece[]; facts: Fact[]; ending: string };
export type Case = {
  table?: Table;
  steps: Scene[];
  meanings: Record<string, string>;
  pictures: { svg: string; description: string }[];
};
export type Option = { group: string; wording: string; label: string; targets: string[]; takesPoint?: boolean };
export type Turn = {
  table: Table;
  scene: Scene;
  before: Scene | null;
  /** In a game with secrets: whose view this is. */
  viewer: string | null;
  options: Option[];
  blanks: string[];
  question: string;
};

export type Bar = { label: string; share: number; exact?: string; range?: [number, number] };
export type Charts = { charts: { title: string; bars: Bar[] }[]; note: string };
export type Listing = {
  root: string;
  first: string;
  files: string[];
  examples: { name: string; title: string }[];
  starters: string[];
};
export type Unsaved = { text: string; version: string };
export type Opened = { text: string | null; version: string; unsaved: Unsaved | null };
