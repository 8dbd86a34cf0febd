/** A game by clicking. The page holds only the answers so far, so undo is one answer fewer. */

import { Choices } from "./choices";
import type { Desk, Panel } from "./desk";
import { button, empty, fill, h, redraw, select, trouble, waiting, worded } from "./dom";
import { Job } from "./server";
import type { Finding, Offer, Region, Start, Turn } from "./shapes";
import { drawn, isTall, told } from "./table";

type Answer = number | "random" | "set up" | string[] | [number, string];
type Numbered = Offer & { number: number };
const MOST_BUTTONS = 12;
const anySeed = () => Math.floor(Math.random() * 1e9);

export class Play implements Panel {
  private readonly controls = h("div");
  private readonly status = h("div", { class: "status" });
  private readonly stage = h("div");
  readonly element = h("div", {}, this.controls, this.status, this.stage);
  private readonly job = new Job<Turn>("play");
  private readonly choices = new Choices(() => this.begin());
  private readonly reaching = new Job<{ reach: Region }>("reach");
  /** Where the one move that is left may go, and the request that asked it. */
  private reach: { of: string; region?: Region } = { of: "" };
  private start?: Start & { finding?: string };
  private seed = anySeed();
  private side = "";
  private answers: Answer[] = [];
  private turn?: Turn;
  /** What narrows the options down: a kind of move, and the pieces and places that were clicked. */
  private group = "";
  private picked: string[] = [];
  private drawTable = () => {};
  private isBusy = false;
  /** Whose secrets were shown last. */
  private looking: string | null = null;

  constructor(private readonly desk: Desk) {}

  stop(): void {
    this.job.stop();
    this.reaching.stop();
    this.start = undefined;
    this.stage.inert = true;
  }

  from(finding: Finding, start: Start): void {
    this.start = { finding: finding.key, ...start };
  }

  refresh(): void {
    if (this.desk.game) {
      this.begin();
      return;
    }
    fill(this.controls);
    fill(this.stage);
    fill(this.status, empty("There is a game here as soon as there are rules that can be read."));
  }

  private begin(): void {
    const { players = [], choices = [] } = this.desk.game ?? {};
    const sides = players.map((name): [string, string] => [name, `${name}, against random moves`]);
    const pickSide = (side: string) => {
      this.side = side;
      this.begin();
    };
    const anew = () => {
      [this.seed, this.start] = [anySeed(), undefined];
      this.begin();
    };
    if (!players.includes(this.side)) this.side = "";
    redraw(
      this.controls,
      h(
        "div",
        { class: "controls" },
        select("You play", [["", "every side"], ...sides], this.side, pickSide),
        button("New game", anew),
      ),
      !this.start && this.choices.controls(choices),
    );
    fill(this.stage);
    this.looking = null;
    this.go([]);
  }

  private asked(more: { answers: Answer[]; option?: number }): object {
    const values = this.start ? {} : this.choices.values(this.desk.game?.choices ?? []);
    const details = { seed: this.seed, side: this.side, start: this.start, ...more };
    return { ...this.desk.asked, values, details, finding: this.start?.finding };
  }

  /** The shading is only a help, so play goes on without it. */
  private reachOf(option: number): Region | undefined {
    const asked = this.asked({ answers: this.answers, option });
    if (this.reach.of !== JSON.stringify(asked)) {
      const reach: typeof this.reach = { of: JSON.stringify(asked) };
      this.reach = reach;
      this.reaching.run(asked).then(
        (found) => {
          reach.region = found?.reach;
          if (found) this.drawTable();
        },
        () => {},
      );
    }
    return this.reach.region;
  }

  private async go(answers: Answer[]): Promise<void> {
    this.isBusy = true;
    fill(this.status, waiting(answers.length ? "Playing…" : "Setting up the table…"));
    try {
      const turn = await this.job.run(this.asked({ answers }));
      if (!turn) return;
      [this.turn, this.answers, this.group, this.picked] = [turn, answers, "", []];
      fill(this.status);
      this.draw();
    } catch (error) {
      fill(this.status, trouble(error));
    }
    this.isBusy = false;
  }

  private answer(answer: Answer): void {
    if (!this.isBusy) this.go([...this.answers, answer]);
  }

  private get left(): Numbered[] {
    return (this.turn?.options ?? [])
      .map((option, number) => ({ ...option, number }))
      .filter(
        (each) => (!this.group || each.group === this.group) && this.picked.every((x) => each.targets.includes(x)),
      );
  }

  /** A move is made once the clicks name all of it, and no other. */
  private pick(name: string): void {
    if (this.picked.includes(name)) this.picked = this.picked.filter((each) => each !== name);
    else {
      this.picked.push(name);
      const [only, other] = this.left;
      if (only && !other && !only.takesPoint && only.targets.every((each) => this.picked.includes(each)))
        this.answer(only.number);
    }
    this.draw();
  }

  private draw(): void {
    if (!this.turn) return;
    const { table, scene, before, viewer, blanks, question, isSettingUp } = this.turn;
    this.stage.inert = false;
    if (viewer && this.looking && viewer !== this.looking) {
      const handOver = () => {
        this.looking = viewer;
        this.draw();
      };
      const show = button("Show it", handOver, { class: "primary" });
      redraw(
        this.stage,
        h("div", { class: "table hand-over" }, h("h3", {}, `The next screen is for ${viewer}.`), show),
      );
      return;
    }
    this.looking = viewer;
    const left = this.left;
    const inputs = blanks.map((blank) => h("input", { required: true, "data-id": blank }));
    const [first, ...others] = left.filter((option) => option.takesPoint);
    const isLike = (option: Offer) => option.group === first?.group && `${option.targets}` === `${first.targets}`;
    const placed = others.every(isLike) ? first : undefined;
    const wanted = inputs.filter((_, at) => blanks[at]?.includes("(x y"));
    const point = (text: string) => {
      const input = wanted.find((each) => !each.value) ?? wanted.at(-1);
      if (input) input.value = text;
      if (input && inputs.length === 1) this.answer([text]);
      else if (placed) this.answer([placed.number, text]);
      else if (first) fill(this.status, trouble("Pick the piece or the move first, and then its point."));
    };
    const offered = new Set(left.flatMap((option) => option.targets));
    const clicks = { offered, picked: this.picked, pick: (name: string) => this.pick(name), point };
    const picture = h("div");
    this.drawTable = () => {
      const reach = table.field && (placed || wanted.length) ? this.reachOf(placed?.number ?? 0) : undefined;
      const shown = this.picked.length ? { ...scene, rulers: [] } : scene; // They are of the move before.
      redraw(picture, drawn({ table, scene: shown, before, players: this.desk.game?.players ?? [], clicks, reach }));
    };
    this.drawTable();
    const isOutlined = picture.querySelector(".offered") !== null;
    const hint = `${placed ? "Click a point, or pick" : isOutlined ? "Click what is outlined, or pick" : "Pick"} a move.`;
    const onsubmit = (event: Event) => {
      event.preventDefault();
      this.answer(inputs.map((input) => input.value));
    };
    const clear = () => {
      [this.group, this.picked] = ["", []];
      this.draw();
    };
    const labels = inputs.map((input, at) => h("label", {}, h("span", {}, blanks[at]), input));
    redraw(
      this.stage,
      h(
        "div",
        { class: "caption" },
        h("h4", { class: "moment" }, scene.moment),
        viewer && h("span", { class: "hint" }, `As ${viewer} sees it.`),
        (this.group || this.picked.length > 0) && button("Show all moves", clear),
        button("Undo", () => this.go(this.answers.slice(0, -1)), { disabled: !this.answers.length }),
        isSettingUp && button("Set up at random", () => this.answer("set up")),
        button("Random move", () => this.answer("random"), { disabled: Boolean(scene.ending) }),
      ),
      h(
        "div",
        { class: isTall(table) ? "game square" : "game" },
        picture,
        h(
          "div",
          {},
          left.length > 0 && h("p", { class: "hint" }, [...this.picked, hint].join(" → ")),
          scene.ending && h("p", { class: "ending" }, ...worded(scene.ending)),
          inputs.length > 0 &&
            h(
              "form",
              { class: "controls", onsubmit },
              h("p", {}, question),
              ...labels,
              h("button", { class: "primary" }, "Choose"),
            ),
          placed && this.pointForm(placed),
          ...[...new Set(left.map((option) => option.group))].map((group) =>
            this.moves(
              group,
              left.filter((each) => each.group === group),
            ),
          ),
          h("div", { class: "story log" }, h("div", {}, ...told(scene.story))),
        ),
      ),
    );
  }

  /** For the keyboard, and for what is finer than a click. */
  private pointForm({ number }: Numbered): HTMLElement {
    const input = h("input", { required: true, size: 8, placeholder: "x y", "data-id": "point" });
    const onsubmit = (event: Event) => {
      event.preventDefault();
      this.answer([number, input.value]);
    };
    return h(
      "form",
      { class: "controls", onsubmit },
      h("label", {}, h("span", {}, "Point"), input),
      h("button", {}, "Go there"),
    );
  }

  private moves(group: string, options: Numbered[]): HTMLElement {
    const narrow = () => {
      this.group = group;
      this.draw();
    };
    const isFolded = options.length > MOST_BUTTONS && !this.group;
    const buttons = isFolded
      ? [button(`${options.length} ways…`, narrow, { "data-id": group })]
      : options.map((option) => button(option.label, () => this.answer(option.number)));
    return h("section", { class: "moves" }, h("h4", {}, group), h("p", {}, options[0]?.wording), ...buttons);
  }
}
