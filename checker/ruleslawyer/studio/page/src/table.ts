/** A position, drawn: a board, areas or a field, with what stands there and what has just changed. */

import { board } from "./board";
import { h, titled, worded } from "./dom";
import { field, isTerrain } from "./field";
import type { Piece, Table } from "./shapes";
import { COLOURS, heldBy, news, side, target, type View } from "./tokens";

const KEYS = {
  changed: "Just changed",
  differs: "Differs by meaning",
  allowed: "Allowed here",
  barred: "Not allowed here",
  reach: "Where it may go",
};

export function drawn(view: View): HTMLElement {
  const { table, scene } = view;
  const isDrawn = new Set([...table.tiles, ...scene.pieces].map((each) => each.name));
  const standing = scene.pieces.filter((piece) => !(piece.point && table.field)).flatMap((piece) => piece.places);
  const elsewhere = [...new Set(standing)].filter((name) => !isDrawn.has(name) && !table.areas.includes(name));
  const kinds = [...new Set(table.tiles.map((tile) => tile.kind))].filter(Boolean);
  const owners = [...new Set(scene.pieces.map((piece) => piece.owner))].filter(Boolean);
  const onBoard = scene.pieces.filter(
    (piece) => table.tiles.some((tile) => piece.places.includes(tile.name)) || piece.point,
  );
  const { facts } = scene;
  const key = h("p", { class: "key" });
  const element = h(
    "div",
    { class: "table" },
    table.tiles.length > 0 && board(view, kinds),
    table.field && field(view, table.field),
    table.areas.length > 0 && h("div", { class: "areas" }, ...table.areas.map((name) => area(name, view))),
    key,
    facts.length > 0 &&
      h(
        "dl",
        { class: "facts" },
        ...facts.map((fact) =>
          h("div", { class: news(fact, view) }, h("dt", {}, titled(fact.name)), h("dd", {}, fact.value)),
        ),
      ),
    h(
      "div",
      { class: "rosters" },
      onBoard.length > 0 && roster("On the table", onBoard, view),
      ...elsewhere.map((name) => pile(name, view)),
    ),
  );
  const counters = new Map(
    onBoard
      .filter((each) => !each.owner && !isTerrain(each))
      .map((each) => [each.name.replace(/ \d+$/, ""), each.mark.replace(/\d+$/, "")]),
  );
  const marks = Object.entries(KEYS).filter(([mark]) => element.querySelector(`.${mark}`));
  key.append(
    ...owners.map((owner) => h("span", {}, h("i", { class: side(owner, view) }), titled(owner))),
    ...[...counters].map(([name, mark]) => h("span", {}, h("b", { class: "neutral" }, mark), name)),
    ...kinds.map((kind, at) => h("span", {}, h("i", { class: `kind-${at % COLOURS} square` }), titled(kind))),
    ...marks.map(([mark, meaning]) => h("span", {}, h("i", { class: `for-${mark}` }), meaning)),
  );
  return element;
}

/** Whether it leaves room beside it. */
export function isTall(table?: Table): boolean {
  const extent = (axis: "x" | "y") => Math.max(0, ...(table?.tiles ?? []).map((tile) => +tile[axis] + 1));
  const [wide, deep] = table?.field?.map(Number) ?? [extent("x"), extent("y")];
  return Number(wide) < 1.6 * Number(deep);
}

/** A line that ends in a colon says when the next ones happen, and one with a dash happens by itself. */
export const told = (lines: string[]) =>
  lines.map((line) =>
    h(
      "p",
      { class: line.endsWith(":") ? "when" : line.startsWith("- ") ? "hint" : undefined },
      ...worded(line.replace(/^- /, "").replaceAll(" -> ", " → ")),
    ),
  );

function area(name: string, view: View): HTMLElement {
  return h(
    "div",
    target(name, "area", view),
    h("h4", {}, titled(name)),
    ...heldBy(name, view).map((piece) => chip(piece, view)),
  );
}

/** Beside a board it is folded away, unless there is something in it to click. */
function pile(name: string, view: View): HTMLElement {
  const { table, clicks } = view;
  if (clicks?.offered.has(name) || (!table.tiles.length && !table.field))
    return h("div", { class: "areas piles" }, area(name, view));
  const pieces = heldBy(name, view);
  const isWanted = pieces.some((piece) => clicks?.offered.has(piece.name));
  return roster(titled(name), pieces, view, isWanted);
}

function roster(title: string, pieces: Piece[], view: View, open = false): HTMLElement {
  return h(
    "details",
    { open },
    h("summary", {}, `${title}: ${pieces.length}`),
    h("div", { class: "roster" }, ...pieces.map((piece) => chip(piece, view))),
  );
}

function chip(piece: Piece, view: View, holders: string[] = []): HTMLElement {
  const held = heldBy(piece.name, view).filter((each) => !holders.includes(each.name));
  return h(
    "div",
    target(piece.name, `chip ${news(piece, view)}`, view),
    h("i", { class: side(piece.owner, view) }, piece.mark),
    h("span", {}, piece.name, piece.fields.length > 0 && h("small", {}, piece.fields.join(", "))),
    ...held.map((each) => chip(each, view, [...holders, piece.name])),
  );
}
