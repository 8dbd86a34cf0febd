/** What a board, a field and areas have in common: pieces, their colours, and what may be clicked. */

import { pressable, svg } from "./dom";
import type { Fact, Offer, Piece, Region, Scene, Table } from "./shapes";

export type Clicks = {
  offered: Set<string>;
  picked: string[];
  pick: (name: string) => void;
  point?: (text: string) => void;
};
export type View = {
  table: Table;
  scene: Scene;
  before: Scene | null;
  players: string[];
  clicks?: Clicks;
  /** Where the next piece may go. */
  reach?: Region;
  /** Beside another meaning: how things stand there, and what only one of the two allows. */
  rival?: { scene?: Scene; allowed: Offer[]; barred: Offer[] };
};
export type Spot = { x: number; y: number };

export const COLOURS = 6;

const namesake = <T extends Piece | Fact>(now: T, among?: T[]) => among?.find((each) => each.name === now.name);
const isUnlike = <T extends Piece | Fact>(now: T, among?: T[]) =>
  among !== undefined && JSON.stringify(namesake(now, among)) !== JSON.stringify(now);

export const earlier = (piece: Piece, view: View) => namesake(piece, view.before?.pieces);

/** The classes that say what is worth a look. */
export function news(each: Piece | Fact, { before, rival }: View): string {
  const among = (scene?: Scene | null): (Piece | Fact)[] | undefined => scene?.["mark" in each ? "pieces" : "facts"];
  return `${isUnlike(each, among(before)) ? "changed" : ""} ${isUnlike(each, among(rival?.scene)) ? "differs" : ""}`;
}

export function side(owner: string, { players, scene }: View): string {
  const every = players.length ? players : [...new Set(scene.pieces.map((piece) => piece.owner))].filter(Boolean);
  return owner ? `side-${every.indexOf(owner) % COLOURS}` : "neutral";
}

/** The attributes of what has a name that a move may take. */
export function target(name: string, classes: string, { clicks, rival }: View) {
  const state = clicks?.picked.includes(name) ? "picked" : clicks?.offered.has(name) ? "offered" : "";
  const pressing =
    state && clicks ? { ...pressable(() => clicks.pick(name)), "aria-label": name, "data-id": name } : {};
  // The last thing that a move names is what it is done to.
  const [allowed, barred] = [rival?.allowed, rival?.barred].map((offers) =>
    offers?.some(({ targets, points, isSetup }) =>
      isSetup ? targets.includes(name) : !points.length && targets.at(-1) === name,
    ),
  );
  return { class: `${classes} ${state} ${allowed === barred ? "" : allowed ? "allowed" : "barred"}`, ...pressing };
}

export const heldBy = (holder: string, view: View) => view.scene.pieces.filter((each) => each.places.includes(holder));

export const described = (piece: Piece, view: View) =>
  [piece.name, ...piece.fields, ...heldBy(piece.name, view).map((each) => `holds ${each.name}`)].join(", ");

export const classesOf = (piece: Piece, view: View) =>
  `${side(piece.owner, view)} ${[piece, ...heldBy(piece.name, view)].map((each) => news(each, view)).join(" ")}`;

/** Its first part has a badge that counts what it holds. */
export function token(piece: Piece, { x, y }: Spot, radius: number, view: View, isFirstPart = true) {
  const held = isFirstPart ? heldBy(piece.name, view).length : 0;
  const badge = { x: x + radius * 0.8, y: y - radius * 0.8 };
  return svg(
    "g",
    target(piece.name, `token ${classesOf(piece, view)}`, view),
    svg("title", {}, described(piece, view)),
    svg("circle", { cx: x, cy: y, r: radius }),
    svg("text", { x, y, "font-size": Math.min(radius, (2.3 * radius) / piece.mark.length) }, piece.mark),
    held > 0 &&
      svg(
        "g",
        { class: "badge" },
        svg("circle", { cx: badge.x, cy: badge.y, r: radius * 0.48 }),
        svg("text", { ...badge, "font-size": radius * 0.7 }, `${held}`),
      ),
  );
}

/** The way that a piece has just come. It stops short of the piece. */
export function trail(from: Spot, to: Spot, short: number) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) - short;
  if (length < 6) return null;
  const turn = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return svg(
    "g",
    { class: "trail", transform: `translate(${from.x} ${from.y}) rotate(${turn})` },
    svg("path", { d: `M0 0H${length - 6}` }),
    svg("polygon", { points: `${length},0 ${length - 8},4.5 ${length - 8},-4.5` }),
  );
}
