/** A table in inches, to scale. As in the rulebook, `y` runs upward. */

import { button, h, redraw, svg, titled } from "./dom";
import type { Offer, Piece, Point, Region, Ruler } from "./shapes";
import { classesOf, described, earlier, news, type Spot, side, target, token, trail, type View } from "./tokens";

const LONGEST = 480;
/** A base that would be drawn smaller than this could not be read or clicked. */
const LEAST_TOKEN = 7;
/** In inches of radius. What is larger, and nobody's, is terrain. */
const LARGEST_COUNTER = 1;
const GRID_STEPS = [1, 2, 3, 6, 12, 24, 60, 120];

/** The part of the table that shows, in inches. */
type Frame = { left: number; bottom: number; wide: number; deep: number };
/** It holds from step to step, and for both meanings. */
let isZoomed = false;

export function isTerrain({ reach, owner }: Piece): boolean {
  const [across = 0, along = 0, radius = 0] = reach.map(Number);
  return across > 0 || along > 0 || (!owner && radius > LARGEST_COUNTER);
}

export function field(view: View, [wide, deep]: Point): HTMLElement {
  const whole = { left: 0, bottom: 0, wide: +wide, deep: +deep };
  const [close, element] = [closeUp(view, whole), h("div", { class: "cloth-holder" })];
  const zoom = () => {
    isZoomed = !isZoomed;
    for (const each of document.querySelectorAll(".cloth-holder")) each.dispatchEvent(new Event("zoom"));
  };
  const draw = () =>
    redraw(
      element,
      new Field(view, (isZoomed && close) || whole).drawn(),
      close && button(isZoomed ? "Whole table" : "Zoom in", zoom, { class: "link", "data-id": "zoom" }),
    );
  element.addEventListener("zoom", draw);
  draw();
  return element;
}

/** Around what is at issue, if that is much less than the table. */
function closeUp(view: View, whole: Frame): Frame | undefined {
  const { scene, reach, rival, clicks } = view;
  const pointsOf = (isWanted: (piece: Piece) => unknown) =>
    scene.pieces.filter(isWanted).flatMap((x) => (x.point ? [x.point] : []));
  const picked = pointsOf((piece) => clicks?.picked.includes(piece.name));
  const points = picked.length
    ? [...picked, ...(reach?.flat() ?? [])]
    : [
        ...pointsOf((piece) => news(piece, view).trim()),
        ...scene.rulers.flatMap((ruler) => ruler.line),
        ...[rival?.allowed[0], rival?.barred[0]].flatMap((offer) => offer?.points ?? []),
      ];
  const [xs, ys] = [points.map(([x]) => +x), points.map(([, y]) => +y)];
  const longest = Math.max(whole.wide, whole.deep);
  const spread = (all: number[]) => Math.max(...all) - Math.min(...all) + longest / 8;
  const share = Math.max(1 / 3, spread(xs) / whole.wide, spread(ys) / whole.deep);
  if (!points.length || share > 0.8) return undefined;
  const start = (all: number[], length: number) =>
    Math.max(0, Math.min(length * (1 - share), (Math.max(...all) + Math.min(...all) - length * share) / 2));
  return {
    left: start(xs, whole.wide),
    bottom: start(ys, whole.deep),
    wide: whole.wide * share,
    deep: whole.deep * share,
  };
}

class Field {
  private readonly scale: number;

  constructor(
    private readonly view: View,
    private readonly frame: Frame,
  ) {
    this.scale = LONGEST / (Math.max(frame.wide, frame.deep) || 1);
  }

  drawn() {
    const { scene, reach, rival, clicks, table } = this.view;
    const { left, bottom, wide, deep } = this.frame;
    const [width, height] = [wide * this.scale, deep * this.scale];
    const pointed = (event: MouseEvent) => {
      const box = cloth.getBoundingClientRect();
      const [x, y] = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
      return [left + x * wide, bottom + y * deep].map((inches) => Math.round(inches * 2) / 2);
    };
    const readout = svg("text", { x: 0, y: -7, class: "readout" });
    const cloth: SVGElement = svg("rect", {
      width,
      height,
      class: "cloth",
      onclick: (event: MouseEvent) => clicks?.point?.(pointed(event).join(" ")),
      onpointermove: (event: MouseEvent) => readout.replaceChildren(`(${pointed(event).join(", ")})`),
      onpointerleave: () => readout.replaceChildren(),
    });
    const standing = scene.pieces.filter((piece) => piece.point);
    const [terrain, models] = [standing.filter(isTerrain), standing.filter((piece) => !isTerrain(piece))];
    return svg(
      "svg",
      {
        viewBox: `-26 -20 ${width + 44} ${height + 42}`,
        width: (width + 44) * 1.5,
        class: "board field",
        role: "group",
        "aria-label": `The table, ${table.field?.map(Number).join(" by ")} inches`,
      },
      cloth,
      this.grid(width, height),
      readout,
      svg(
        "svg",
        { width, height, overflow: wide < Number(table.field?.[0]) ? "hidden" : "visible" },
        ...scene.zones.map(({ name, owner, outline }) => this.zone(name, owner, outline)),
        reach && reach.length > 0 && svg("path", { d: this.path(reach), class: "reach" }),
        ...terrain.map((piece) => this.terrain(piece)),
        ...scene.rulers.map((ruler) => this.line(ruler)),
        ...models.flatMap((piece) => this.model(piece)),
        ...scene.facts.map((fact) => fact.point && this.pin(fact.point, titled(fact.name), news(fact, this.view))),
        ...this.disputed(rival?.allowed, "allowed"),
        ...this.disputed(rival?.barred, "barred"),
        ...this.labels(scene.rulers),
      ),
    );
  }

  private at([x, y]: Point): Spot {
    const { left, bottom, deep } = this.frame;
    return { x: (+x - left) * this.scale, y: (bottom + deep - +y) * this.scale };
  }

  private points(line: Point[]): string {
    return line.map((point) => Object.values(this.at(point)).join()).join(" ");
  }

  private path(outline: Region): string {
    return outline.map((line) => `M${this.points(line)}Z`).join("");
  }

  private grid(width: number, height: number) {
    const { left, bottom, wide, deep } = this.frame;
    const longest = Math.max(wide, deep);
    const step = GRID_STEPS.find((each) => longest / each <= 12) ?? 10 ** Math.ceil(Math.log10(longest / 12));
    const marks = (from: number, length: number) =>
      Array.from({ length: 13 }, (_, n) => (Math.ceil(from / step) + n) * step).filter((at) => at <= from + length);
    const upright = marks(left, wide).flatMap((inches) => {
      const x = (inches - left) * this.scale;
      return [
        svg("path", { d: `M${x} 0V${height}` }),
        svg("text", { x, y: height + 15, class: "below" }, `${inches}″`),
      ];
    });
    const level = marks(bottom, deep).flatMap((inches) => {
      const y = height - (inches - bottom) * this.scale;
      return [svg("path", { d: `M0 ${y}H${width}` }), inches > 0 && svg("text", { x: -4, y: y + 4 }, `${inches}″`)];
    });
    return svg("g", { class: "grid" }, ...upright, ...level);
  }

  private zone(name: string, owner: string, outline: Region) {
    const spots = (outline[0] ?? []).map((point) => this.at(point));
    const [x, y] = (["x", "y"] as const).map((axis) => {
      const all = spots.map((spot) => spot[axis]);
      return (Math.min(...all) + Math.max(...all)) / 2;
    });
    return svg(
      "g",
      { class: `zone ${side(owner, this.view)}` },
      svg("path", { d: this.path(outline) }),
      svg("text", { x, y }, titled(name)),
    );
  }

  /** Half of its width, half of its depth, and the radius of its corners. */
  private halves({ reach }: Piece): [number, number, number] {
    const [across = 0, along = 0, radius = 0] = reach.map((length) => +length * this.scale);
    return [across + radius, along + radius, radius];
  }

  private terrain(piece: Piece) {
    const [{ x, y }, [across, along, rx]] = [this.at(piece.point as Point), this.halves(piece)];
    return svg(
      "g",
      target(piece.name, `terrain ${classesOf(piece, this.view)}`, this.view),
      svg("title", {}, described(piece, this.view)),
      svg("rect", { x: x - across, y: y - along, width: 2 * across, height: 2 * along, rx }),
      svg("text", { x, y }, across > 3 * piece.name.length ? piece.name : piece.mark),
      this.facing(piece, { x, y }, piece.facing?.[0] ? across : along),
    );
  }

  private model(piece: Piece) {
    const [spot, was] = [this.at(piece.point as Point), earlier(piece, this.view)?.point];
    const radius = Math.max(LEAST_TOKEN, this.halves(piece)[2] || Math.min(11, 0.5 * this.scale));
    return [
      was && trail(this.at(was), spot, radius),
      this.facing(piece, spot, radius),
      token(piece, spot, radius, this.view),
    ];
  }

  private facing({ facing, owner }: Piece, { x, y }: Spot, rim: number) {
    if (!facing) return null;
    const size = Math.max(7, Math.min(12, rim * 0.8));
    const turn = (Math.atan2(-facing[1], facing[0]) * 180) / Math.PI;
    return svg("polygon", {
      class: `facing ${side(owner, this.view)}`,
      points: `${rim + size},0 ${rim - 2},${size * 0.8} ${rim - 2},${-size * 0.8}`,
      transform: `translate(${x} ${y}) rotate(${turn})`,
    });
  }

  private pin(point: Point, name: string, classes: string) {
    const { x, y } = this.at(point);
    return svg(
      "g",
      { class: `pin ${classes}` },
      svg("circle", { cx: x, cy: y, r: 5 }),
      svg("text", { x, y: y - 10 }, name),
    );
  }

  /** The point that the meanings disagree on. One is enough to show, since the reach has the rest. */
  private disputed(offers: Offer[] = [], classes: string) {
    return (offers[0]?.points ?? []).map((point) => this.pin(point, "", classes));
  }

  private line({ kind, line }: Ruler) {
    return svg(kind === "arc" ? "polygon" : "polyline", { points: this.points(line), class: `ruler ${kind}` });
  }

  /** Each stands beside the middle of its line, or higher if another is in the way. One out of view has none. */
  private labels(rulers: Ruler[]) {
    const taken: Spot[] = [];
    return rulers.map(({ kind, line, label }) => {
      const ends = (kind === "arc" ? line.slice(6, 8) : line).map((point) => this.at(point));
      const mean = (axis: "x" | "y") => ends.reduce((sum, end) => sum + end[axis], 0) / ends.length;
      const [width, height] = [this.frame.wide * this.scale, this.frame.deep * this.scale];
      if (Math.abs(mean("x") - width / 2) > width / 2 + 1 || Math.abs(mean("y") - height / 2) > height / 2 + 1)
        return null;
      const half = 4.5 * label.length;
      const [one, other] = ends as [Spot, Spot];
      const isUpright = Math.abs(one.y - other.y) > Math.abs(one.x - other.x) && kind !== "arc";
      const aside = !isUpright ? 0 : mean("x") > LONGEST / 2 ? -half - 8 : half + 8;
      const x = Math.max(half, Math.min(width - half, mean("x") + aside));
      const spot = { x, y: Math.max(8, mean("y") - (isUpright ? 0 : Math.abs(one.x - other.x) < 2 * half ? 26 : 11)) };
      while (taken.some(({ x, y }) => Math.abs(x - spot.x) < 60 && Math.abs(y - spot.y) < 13)) spot.y -= 7;
      taken.push(spot);
      return svg("text", { ...spot, class: `measure ${kind}` }, label);
    });
  }
}
