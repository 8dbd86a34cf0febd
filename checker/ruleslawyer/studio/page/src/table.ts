/** A position, drawn: a board, areas or a field, with what stands there and what has just changed. */

import { h, pressable, svg, titled } from "./dom";
import type { Fact, Piece, Point, Scene, Table } from "./shapes";

export type Clicks = {
  offered: Set<string>;
  picked: string[];
  pick: (name: string) => void;
  point?: (text: string) => void;
};
type View = { table: Table; scene: Scene; before: Scene | null; players: string[]; clicks?: Clicks };
type Token = { name: string; mark: string; classes: string; about: string };

const TILE = 48;
const COLOURS = 6;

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
  const key = [
    ...owners.map((owner) => h("span", {}, h("i", { class: side(owner, view) }), titled(owner))),
    ...kinds.map((kind, at) => h("span", {}, h("i", { class: `kind-${at % COLOURS} square` }), titled(kind))),
    view.before && h("span", {}, h("i", { class: "changed" }), "Just changed"),
  ];
  return h(
    "div",
    { class: "table" },
    table.tiles.length > 0 && board(view, kinds),
    table.field && field(view, table.field),
    table.areas.length > 0 && h("div", { class: "areas" }, ...table.areas.map((name) => area(name, view))),
    h("p", { class: "key" }, ...key),
    elsewhere.length > 0 && h("div", { class: "areas piles" }, ...elsewhere.map((name) => area(name, view))),
    onBoard.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, "Pieces on the table"),
        h("div", { class: "roster" }, ...onBoard.map((piece) => chip(piece, view))),
      ),
    scene.facts.length > 0 &&
      h(
        "dl",
        { class: "facts" },
        ...scene.facts.map((fact) =>
          h(
            "div",
            { class: changed(fact, view.before?.facts) },
            h("dt", {}, (fact.tile || fact.point) && h("i", {}, marker(fact, view).mark), titled(fact.name)),
            h("dd", {}, fact.value),
          ),
        ),
      ),
  );
}

function changed<T extends Piece | Fact>(now: T, earlier: T[] | undefined): string {
  const then = earlier?.find((each) => each.name === now.name);
  return earlier && JSON.stringify(then) !== JSON.stringify(now) ? "changed" : "";
}

function side(owner: string, { players, scene }: View): string {
  const every = players.length ? players : [...new Set(scene.pieces.map((piece) => piece.owner))].filter(Boolean);
  return owner ? `side-${every.indexOf(owner) % COLOURS}` : "neutral";
}

/** The attributes of what may be clicked now. */
function target(name: string, classes: string, { clicks }: View) {
  const state = clicks?.picked.includes(name) ? "picked" : clicks?.offered.has(name) ? "offered" : "";
  const pressing =
    state && clicks ? { ...pressable(() => clicks.pick(name)), "aria-label": name, "data-id": name } : {};
  return { class: `${classes} ${state}`, ...pressing };
}

const heldBy = (holder: string, view: View) => view.scene.pieces.filter((piece) => piece.places.includes(holder));

function tokenOf(piece: Piece, view: View): Token {
  const held = heldBy(piece.name, view);
  const hasChanged = [piece, ...held].some((each) => changed(each, view.before?.pieces));
  return {
    name: piece.name,
    mark: piece.mark,
    classes: `${side(piece.owner, view)} ${hasChanged ? "changed" : ""} ${held.length ? "holding" : ""}`,
    about: [piece.name, ...piece.fields, ...held.map((each) => `holds ${each.name}`)].join(", "),
  };
}

function marker(fact: Fact, view: View): Token {
  const mark = fact.name.slice(0, 2) + (/\[(\d+)]/.exec(fact.name)?.[1] ?? "");
  return {
    name: fact.name,
    mark,
    classes: `marker ${changed(fact, view.before?.facts)}`,
    about: `${fact.name}: ${fact.value}`,
  };
}

function token({ name, mark, classes, about }: Token, x: number, y: number, radius: number, view: View) {
  const size = Math.min(radius, (2.3 * radius) / mark.length);
  return svg(
    "g",
    target(name, `token ${classes}`, view),
    svg("title", {}, about),
    svg("circle", { cx: x, cy: y, r: radius }),
    svg("text", { x, y, "font-size": size }, mark),
  );
}

function board(view: View, kinds: string[]) {
  const { tiles, links } = view.table;
  const pitch = links.length ? TILE * 1.5 : TILE;
  const spots = tiles.map((tile) => ({ ...tile, x: +tile.x * pitch, y: +tile.y * pitch }));
  const [width = 0, height = 0] = (["x", "y"] as const).map((axis) => Math.max(...spots.map((s) => s[axis])) + TILE);
  const lines = links.map(([a, b]) => {
    const [x1, y1, x2, y2] = [spots[a]?.x, spots[a]?.y, spots[b]?.x, spots[b]?.y].map((at = 0) => at + TILE / 2);
    return svg("line", { x1, y1, x2, y2 });
  });
  const squares = spots.map(({ name, kind, x, y }) =>
    svg(
      "g",
      target(name, `tile ${kind ? `kind-${kinds.indexOf(kind) % COLOURS}` : ""}`, view),
      svg("title", {}, `${name} ${kind}`),
      svg("rect", { x: x + 1, y: y + 1, width: TILE - 2, height: TILE - 2, rx: 4 }),
      svg("text", { x: x + 4, y: y + 9 }, name),
    ),
  );
  const tokens = spots.flatMap(({ name, x, y }) => {
    const here = [
      ...view.scene.facts.filter((fact) => fact.tile === name).map((fact) => marker(fact, view)),
      ...heldBy(name, view).map((piece) => tokenOf(piece, view)),
    ];
    const across = Math.ceil(Math.sqrt(here.length));
    const [room, rows] = [(TILE - 10) / across, Math.ceil(here.length / across)];
    return here.map((each, at) => {
      const [column, row] = [(at % across) + 0.5, Math.floor(at / across) + 0.5 + (across - rows) / 2];
      return token(each, x + 5 + column * room, y + 8 + row * room, Math.min(13, room / 2 - 0.5), view);
    });
  });
  const attributes = {
    viewBox: `0 0 ${width} ${height}`,
    width: width * 1.5,
    class: "board",
    role: "group",
    "aria-label": "The board",
  };
  return svg("svg", attributes, ...lines, ...squares, ...tokens);
}

/** As in the rulebook, `y` runs upward. */
function field(view: View, [wide, deep]: Point) {
  const scale = 480 / (Math.max(+wide, +deep) || 1);
  const [width, height] = [+wide * scale, +deep * scale];
  const placed = (each: Token, [x, y]: Point) => token(each, +x * scale, height - +y * scale, 9, view);
  const onclick = (event: MouseEvent) => {
    const box = cloth.getBoundingClientRect();
    const [x, y] = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    view.clicks?.point?.(`${Math.round(x * +wide * 2) / 2} ${Math.round(y * +deep * 2) / 2}`);
  };
  const shape = ({ point, reach, owner }: Piece) => {
    if (!point) return null;
    const [across = 0, along = 0, rx = 0] = reach.map((length) => +length * scale);
    const [x, y] = [+point[0] * scale - across - rx, height - +point[1] * scale - along - rx];
    return svg("rect", {
      x,
      y,
      rx,
      width: 2 * (across + rx),
      height: 2 * (along + rx),
      class: `shape ${side(owner, view)}`,
    });
  };
  const cloth: SVGElement = svg("rect", { width, height, class: "cloth", onclick });
  return svg(
    "svg",
    {
      viewBox: `-14 -14 ${width + 28} ${height + 40}`,
      width: width + 28,
      class: "board",
      role: "group",
      "aria-label": "The field",
    },
    cloth,
    ...view.scene.pieces.map(shape),
    svg("text", { x: width / 2, y: height + 20, class: "size" }, `${+wide} by ${+deep}`),
    ...view.scene.facts.map((fact) => fact.point && placed(marker(fact, view), fact.point)),
    ...view.scene.pieces.map((piece) => piece.point && placed(tokenOf(piece, view), piece.point)),
  );
}

function area(name: string, view: View): HTMLElement {
  return h(
    "div",
    target(name, "area", view),
    h("h4", {}, titled(name)),
    ...heldBy(name, view).map((piece) => chip(piece, view)),
  );
}

function chip(piece: Piece, view: View, holders: string[] = []): HTMLElement {
  const held = heldBy(piece.name, view).filter((each) => !holders.includes(each.name));
  return h(
    "div",
    target(piece.name, `chip ${changed(piece, view.before?.pieces)}`, view),
    h("i", { class: side(piece.owner, view) }, piece.mark),
    h("span", {}, piece.name, piece.fields.length > 0 && h("small", {}, piece.fields.join(", "))),
    ...held.map((each) => chip(each, view, [...holders, piece.name])),
  );
}
