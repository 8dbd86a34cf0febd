/** What the server says. Offsets count code points. */

export type Place = { file: string; from: number; to: number; line: number };
export type Fix = { title: string; text: string; sure: boolean };
export type Finding = {
  id: string;
  code: string;
  subject: string;
  severity: "error" | "warning" | "note";
  question: string;
  message: string;
  mend: string;
  place: Place;
  story: string[];
  /** For asking about its case. */
  key?: string;
  fixes?: Fix[];
  /** Of the check before this one. */
  isOld?: boolean;
};

export type Sentence = {
  number: number;
  text: string;
  cells?: string[] | null;
  place: Place;
  status: string;
  about: string;
  lines: Place[];
};
export type Prose = {
  file: string;
  sections: { heading: string; blocks: { marker: string; sentences: Sentence[] }[] }[];
};
export type Ruling = { title: string; kind: string; says: string; subjects: string[]; place: Place };
export type Completion = { text: string; kind: string; detail: string };
export type Hint = { code: string[]; sentences: string[]; bars: Bar[] };
export type Choice = { name: string; values: string[]; usual: string; is_reading: boolean };
export type Game = { players: string[]; choices: Choice[]; rolls: string[]; hasResults: boolean };
export type Outline = { errors: Finding[]; keywords: string[]; texts: Prose[]; game: Game | null };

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
  /** So far east and north. */
  facing: [number, number] | null;
};
export type Fact = { name: string; value: string; tile?: string; point?: Point };
/** Closed lines, filled by the even-odd rule. */
export type Region = Point[][];
export type Ruler = { kind: "distance" | "sight" | "blocked" | "arc"; line: Point[]; label: string };
export type Scene = {
  moment: string;
  story: string[];
  pieces: Piece[];
  facts: Fact[];
  zones: { name: string; owner: string; outline: Region }[];
  rulers: Ruler[];
  ending: string;
};
export type Offer = {
  group: string;
  wording: string;
  label: string;
  targets: string[];
  points: Point[];
  takesPoint?: boolean;
  isSetup?: boolean;
};
/** A case under one meaning. `only` is what this meaning allows at its last step, and the other does not. */
export type Telling = {
  meaning?: string;
  follows?: string;
  table?: Table;
  steps?: Scene[];
  only?: Offer[];
  reach?: Region;
};
export type Case = { sides: Telling[]; pictures: { svg: string; description: string }[] };
export type Start = { telling: number; step: number };
export type Turn = {
  table: Table;
  scene: Scene;
  before: Scene | null;
  /** In a game with secrets: whose view this is. */
  viewer: string | null;
  options: Offer[];
  isSettingUp: boolean;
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
