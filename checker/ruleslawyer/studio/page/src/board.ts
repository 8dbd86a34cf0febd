/** A board of tiles. */

import { svg, titled } from "./dom";
import type { Piece } from "./shapes";
import { COLOURS, earlier, heldBy, news, type Spot, side, target, token, trail, type View } from "./tokens";

const TILE = 48;
const RIBBON = 9;

export function board(view: View, kinds: string[]) {
  const { tiles, links } = view.table;
  const pitch = links.length ? TILE * 1.5 : TILE;
  const spots = tiles.map((tile) => ({ ...tile, x: +tile.x * pitch, y: +tile.y * pitch }));
  const [width = 0, height = 0] = (["x", "y"] as const).map((axis) => Math.max(...spots.map((s) => s[axis])) + TILE);
  const middles = new Map(spots.map(({ name, x, y }) => [name, { x: x + TILE / 2, y: y + TILE / 2 }]));
  const lines = links.map(([a, b]) => {
    const [x1, y1, x2, y2] = [spots[a]?.x, spots[a]?.y, spots[b]?.x, spots[b]?.y].map((at = 0) => at + TILE / 2);
    return svg("line", { x1, y1, x2, y2, class: "link" });
  });
  const squares = spots.map(({ name, kind, x, y }) =>
    svg(
      "g",
      target(name, `tile ${kind ? `kind-${kinds.indexOf(kind) % COLOURS}` : ""}`, view),
      svg("title", {}, [name, kind, ...factsOn(name, view).map((fact) => fact.name)].filter(Boolean).join(", ")),
      svg("rect", { x: x + 1.5, y: y + 1.5, width: TILE - 3, height: TILE - 3, rx: 4 }),
      svg("text", { x: x + 4.5, y: y + 10 }, name),
    ),
  );
  const standing = spots.flatMap((spot) => arranged(spot, view));
  const parts = (piece: Piece) => standing.filter((each) => each.piece === piece).map((each) => each.spot);
  const hulls = view.scene.pieces
    .filter((piece) => parts(piece).length > 1)
    .map((piece) => {
      const points = parts(piece).map(({ x, y }) => `${x},${y}`);
      return svg("polyline", { points: points.join(" "), class: `hull ${side(piece.owner, view)}` });
    });
  const trails = standing.map(({ piece, spot, radius }) => {
    const was = earlier(piece, view)?.places[0] ?? "";
    const from = middles.get(was);
    return from && piece.places.length === 1 && was !== piece.places[0] ? trail(from, spot, radius) : null;
  });
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, width: width * 1.5, class: "board", role: "group", "aria-label": "The board" },
    ...lines,
    ...squares,
    ...spots.flatMap((spot) => ribbons(spot, view)),
    ...hulls,
    ...trails,
    ...standing.map(({ piece, spot, radius, tile }) => token(piece, spot, radius, view, tile === piece.places[0])),
  );
}

const factsOn = (tile: string, view: View) => view.scene.facts.filter((fact) => fact.tile === tile);

/** Pieces need the room more. */
const mostRibbons = (tile: string, view: View) => (heldBy(tile, view).length > 1 ? 1 : 2);

/** The names that the rules have given to a tile. */
function ribbons({ name, x, y }: Spot & { name: string }, view: View) {
  const [facts, most] = [factsOn(name, view), mostRibbons(name, view)];
  return facts.slice(0, most).map((fact, at, shown) => {
    const more = at === most - 1 && facts.length > most ? ` +${facts.length - most}` : "";
    const [top, text] = [y + TILE - 3 - (shown.length - at) * RIBBON, titled(fact.name) + more];
    return svg(
      "g",
      { class: `ribbon ${news(fact, view)}` },
      svg("rect", { x: x + 3, y: top, width: TILE - 6, height: RIBBON - 0.7, rx: 2 }),
      svg("text", { x: x + TILE / 2, y: top + RIBBON / 2 - 0.3, "font-size": Math.min(7, 66 / text.length) }, text),
    );
  });
}

/** The pieces on a tile, as large as its ribbons leave room for. */
function arranged({ name, x, y }: Spot & { name: string }, view: View) {
  const here = heldBy(name, view);
  const [wide, deep] = [TILE - 6, TILE - 10 - RIBBON * Math.min(mostRibbons(name, view), factsOn(name, view).length)];
  const roomWith = (columns: number) => Math.min(wide / columns, deep / Math.ceil(here.length / columns));
  const across = here.reduce((best, _, at) => (roomWith(at + 1) > roomWith(best) ? at + 1 : best), 1);
  const [room, rows] = [roomWith(across), Math.ceil(here.length / across)];
  return here.map((piece, at) => {
    const [column, row] = [(at % across) - (across - 1) / 2, Math.floor(at / across) - (rows - 1) / 2];
    const spot = { x: x + TILE / 2 + column * room, y: y + 7.5 + deep / 2 + row * room };
    return { piece, tile: name, spot, radius: Math.min(13, room / 2 - 0.5) };
  });
}
