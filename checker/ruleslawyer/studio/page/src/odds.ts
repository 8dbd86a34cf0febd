/** Odds as charts, with the sizes and params beside them. */

import { Choices } from "./choices";
import type { Desk, Panel } from "./desk";
import { empty, fill, h, redraw, select, titled, trouble, waiting } from "./dom";
import { Job } from "./server";
import type { Bar, Charts } from "./shapes";

const [SAMPLE, EXACT, TYPED] = ["a sample", "an exact game", "a typed roll"];

export class Odds implements Panel {
  private readonly controls = h("div");
  private readonly status = h("div", { class: "status" });
  private readonly charts = h("div");
  readonly element = h("div", {}, this.controls, this.status, this.charts);
  private readonly job = new Job<Charts, Partial<Charts>>("odds");
  private readonly choices = new Choices(() => this.refresh());
  private subject = "";
  private typed = "2d6";

  constructor(private readonly desk: Desk) {}

  stop(): void {
    this.job.stop();
  }

  async refresh(): Promise<void> {
    const game = this.desk.game;
    fill(this.charts);
    if (!game) return void fill(this.status, empty("There are odds here as soon as there are rules that can be read."));
    const subjects: [string, string][] = game.rolls.map((name) => [name, titled(name)]);
    if (game.hasResults)
      subjects.unshift([SAMPLE, "Who wins, from random games"], [EXACT, "Who wins, exactly (small games)"]);
    subjects.push([TYPED, "Any roll…"]);
    if (!subjects.some(([value]) => value === this.subject)) this.subject = subjects[0]?.[0] ?? TYPED;
    const pick = (subject: string) => {
      this.subject = subject;
      this.refresh();
    };
    const onchange = (event: Event) => {
      this.typed = (event.target as HTMLInputElement).value;
      this.refresh();
    };
    const roll = h("label", {}, h("span", {}, "Roll"), h("input", { value: this.typed, onchange, "data-id": "roll" }));
    redraw(
      this.controls,
      h(
        "div",
        { class: "controls" },
        select("The odds of", subjects, this.subject, pick),
        this.subject === TYPED && roll,
      ),
      this.choices.controls(game.choices),
    );
    const kind = this.subject === SAMPLE ? "sample" : this.subject === EXACT ? "exact" : "roll";
    const details = { kind, of: this.subject === TYPED ? this.typed : this.subject };
    const doing = kind === "sample" ? "Playing games…" : "Working it out…";
    fill(this.status, waiting(doing));
    try {
      const last = await this.job.run(
        { ...this.desk.asked, values: this.choices.values(game.choices), details },
        (line) => (line.progress ? fill(this.status, waiting(`${doing} ${line.progress}`)) : this.draw(line)),
      );
      if (!last) return;
      fill(this.status);
      this.draw(last);
    } catch (error) {
      fill(this.status, trouble(error));
    }
  }

  private draw({ charts, note }: Partial<Charts>): void {
    if (charts)
      fill(this.charts, ...charts.map(({ title, bars }) => chart(title, bars)), h("p", { class: "hint" }, note));
  }
}

/** A share too small or too large to show is not rounded to never or always. */
function percent(share: number): string {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return share < 1 && share >= 0.9995 ? ">99.9%" : `${(share * 100).toFixed(1)}%`;
}

export function chart(title: string, bars: Bar[]): HTMLElement {
  const most = bars.length > 4 ? Math.max(...bars.map((bar) => bar.range?.[1] ?? bar.share)) : 1;
  const stretch = (kind: string, from: number, to: number) => {
    const element = h("i", { class: kind });
    Object.assign(element.style, { left: `${(100 * from) / most}%`, width: `${(100 * (to - from)) / most}%` });
    return element;
  };
  const rows = bars.map(({ label, share, range, exact }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, label),
      h(
        "td",
        { class: "track", title: range?.map(percent).join(" to ") },
        h("div", {}, stretch("bar", 0, share), range && stretch("range", ...range)),
      ),
      h("td", {}, percent(share)),
      h("td", { class: "hint" }, exact),
    ),
  );
  return h("table", { class: "chart" }, title && h("caption", {}, title), h("tbody", {}, ...rows));
}
