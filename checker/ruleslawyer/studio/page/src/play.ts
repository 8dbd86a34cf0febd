/** A game by clicking. The page holds only the answers so far, so undo is one answer fewer. */

import { Choices } from "./choices";
import type { Desk, Panel } from "./desk";
import { button, empty, fill, h, redraw, select, trouble, waiting, worded } from "./dom";
import { Job } from "./server";
import type { Finding, Option, Turn } from "./shapes";
import { drawn } from "./table";

type Answer = number | "random" | string[] | [number, string];
type Numbered = Option & { number: number };
const MOST_BUTTONS = 12;
const anySeed = () => Math.floor(Math.random() * 1e9);

export class Play implements Panel {
  private readonly controls = h("div");
  private readonly status = h("div", { class: "status" });
  private readonly stage = h("div");
  readonly element = h("div", {}, this.controls, this.status, this.stage);
  private readonly job = new Job<Turn>("play");
  private readonly choices = new Choices(() => this.begin());
  private start?: { finding?: string; step: number };
  private seed = anySeed();
  private side = "";
  private answers: Answer[] = [];
  private turn?: Turn;
  /** What narrows the options down: a kind of move, and the pieces and places that were clicked. */
  private group = "";
  private picked: string[] = [];
  private isBusy = false;
  /** Whose secrets were shown last. */
  private looking: string | null = null;

  constructor(private readonly desk: Desk) {}

  stop(): void {
    this.job.stop();
    this.start = undefined;
    this.stage.inert = true;
  }

  from(finding: Finding, step: number): void {
    this.start = { finding: finding.key, step };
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

  private async go(answers: Answer[]): Promise<void> {
    const values = this.start ? {} : this.choices.values(this.desk.game?.choices ?? []);
    const details = { seed: this.seed, side: this.side, step: this.start?.step, answers };
    this.isBusy = true;
    fill(this.status, waiting(answers.length ? "Playing…" : "Setting up the table…"));
    try {
      const turn = await this.job.run({ ...this.desk.asked, values, details, finding: this.start?.finding });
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
    const { table, scene, before, viewer, blanks, question } = this.turn;
    this.stage.inert = false;
    if (viewer && this.looking && viewer !== this.looking) {
      const handOver = () => {
        this.looking = viewer;
        this.draw();
      };
      redraw(this.stage, empty(`The next screen is for ${viewer}.`), button("Show it", handOver, { class: "primary" }));
      return;
    }
    this.looking = viewer;
    const left = this.left;
    const inputs = blanks.map((blank) => h("input", { required: true, "data-id": blank }));
    const point = (text: string) => {
      const wanted = inputs.filter((_, at) => blanks[at]?.includes("(x y"));
      const input = wanted.find((each) => !each.value) ?? wanted.at(-1);
      if (input) input.value = text;
      const [first, ...others] = left.filter((option) => option.takesPoint);
      const isLike = (option: Option) => option.group === first?.group && `${option.targets}` === `${first.targets}`;
      if (first && others.every(isLike)) this.answer([first.number, text]);
      else if (first) fill(this.status, trouble("Pick the piece or the move first, and then its point."));
    };
    const offered = new Set(left.flatMap((option) => option.targets));
    const clicks = { offered, picked: this.picked, pick: (name: string) => this.pick(name), point };
    const picture = drawn({ table, scene, before, players: this.desk.game?.players ?? [], clicks });
    const isOutlined = picture.querySelector(".offered") !== null;
    const wantsPoint = !isOutlined && left.some((option) => option.takesPoint);
    const hint = `${isOutlined ? "Click what is outlined, or pick" : wantsPoint ? "Click a point, or pick" : "Pick"} a move below.`;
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
      scene.moment && h("h4", { class: "moment" }, scene.moment),
      viewer && h("p", { class: "hint" }, `As ${viewer} sees it.`),
      h(
        "div",
        { class: "controls" },
        button("Undo", () => this.go(this.answers.slice(0, -1)), { disabled: !this.answers.length }),
        button("Random move", () => this.answer("random"), { disabled: Boolean(scene.ending) }),
        (this.group || this.picked.length > 0) && button("Show all moves", clear),
        left.length > 0 && h("span", { class: "hint" }, [...this.picked, hint].join(" → ")),
      ),
      picture,
      scene.ending && h("p", { class: "ending" }, ...worded(scene.ending)),
      inputs.length > 0 &&
        h(
          "form",
          { class: "controls", onsubmit },
          h("p", {}, question),
          ...labels,
          h("button", { class: "primary" }, "Choose"),
        ),
      ...[...new Set(left.map((option) => option.group))].map((group) =>
        this.moves(
          group,
          left.filter((each) => each.group === group),
        ),
      ),
      h("div", { class: "story log" }, h("div", {}, ...scene.story.map((line) => h("p", {}, ...worded(line))))),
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
