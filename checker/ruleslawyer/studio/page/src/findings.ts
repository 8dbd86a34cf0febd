/** The findings, the gravest first, as the check settles them. */

import type { Desk, Panel } from "./desk";
import { button, empty, fill, h, titled, trouble, waiting, worded } from "./dom";
import { Job } from "./server";
import type { Finding, Fix } from "./shapes";

type Line = { finding: Finding; key: string; order: string[]; summary: string[]; id: string; fixes: Fix[] };

export class Findings implements Panel {
  private readonly status = h("div");
  private readonly list = h("div", { class: "cards" });
  readonly element = h("div", {}, this.status, this.list);
  readonly count = h("span", { class: "count" });
  private readonly job = new Job<Line>("check");
  private known = new Map<string, Finding>();
  private order: string[] = [];
  private cards = new Map<string, HTMLElement>();
  private isRunning = false;

  constructor(private readonly desk: Desk) {}

  stop(): void {
    this.job.stop();
    this.list.inert = true;
    fill(this.status, waiting("Reading the rules…"));
  }

  /** For rules that cannot be read, and so are not checked. */
  refuse(errors: Finding[]): void {
    this.known = new Map(errors.map((error, at) => [`${at}`, error]));
    [this.order, this.isRunning] = [[...this.known.keys()], false];
    fill(this.status, empty("The check starts as soon as the rules can be read."));
    this.draw();
  }

  fail(error: unknown): void {
    fill(
      this.status,
      trouble(error),
      button("Check again", () => this.refresh()),
    );
  }

  async refresh(): Promise<void> {
    [this.known, this.order, this.isRunning] = [new Map(), [], true];
    fill(this.status, waiting("Checking…"));
    this.draw();
    try {
      const last = await this.job.run(this.desk.asked, (line) => {
        if (line.progress) return void fill(this.status, waiting(`Checking… ${line.progress}`));
        if (line.finding) this.known.set(line.finding.id, { ...line.finding, key: line.key });
        const fixed = this.known.get(line.id ?? "");
        if (fixed) fixed.fixes = line.fixes;
        if (line.summary) fill(this.status, summary(line.summary));
        if (line.order) this.order = line.order;
        if (line.order || fixed) this.draw();
      });
      if (!last) return;
    } catch (error) {
      this.fail(error);
    }
    this.isRunning = false;
    this.draw();
  }

  private draw(): void {
    const findings = this.order.flatMap((id) => this.known.get(id) ?? []);
    this.list.inert = false;
    // A card that has not changed stays in place, or a click on it would be lost.
    const earlier = this.cards;
    this.cards = new Map(
      findings.map((finding) => {
        const look = JSON.stringify([{ ...finding, key: Boolean(finding.key) }, this.awaitsRulings(finding)]);
        return [look, earlier.get(look) ?? this.card(finding)];
      }),
    );
    for (const [look, card] of earlier) if (!this.cards.has(look)) card.remove();
    for (const [at, card] of [...this.cards.values()].entries()) {
      if (this.list.children[at] !== card) this.list.insertBefore(card, this.list.children[at] ?? null);
    }
    fill(this.count, findings.length > 0 && `${findings.length}`);
    this.desk.mark(findings);
  }

  private awaitsRulings({ question, fixes }: Finding): boolean {
    return Boolean(question) && !fixes && this.isRunning;
  }

  private card(finding: Finding): HTMLElement {
    const { id, place, question, message, mend, fixes, story } = finding;
    const where = place.file === this.desk.asked.name ? `line ${place.line}` : `${place.file}, line ${place.line}`;
    const ruling = (fix: Fix) =>
      h(
        "button",
        {
          type: "button",
          class: "ruling",
          title: fix.text.trim(),
          "data-id": id + fix.title,
          onclick: () => this.desk.addRuling(fix.title, fix.text),
        },
        ...worded(fix.title),
        !fix.sure && h("small", {}, " (not tried in full)"),
      );
    return h(
      "article",
      { class: `card ${finding.severity}` },
      h(
        "header",
        {},
        h("span", { class: "kind" }, `${titled(finding.severity)} · ${titled(finding.code)}`),
        button(where, () => this.desk.reveal(place), { class: "link", "data-id": `${id} place` }),
      ),
      h("h3", {}, ...worded(question || message)),
      question && h("p", {}, ...worded(message)),
      !finding.key && story.length > 0 && h("pre", {}, story.join("\n")),
      mend && !fixes?.length && h("p", { class: "mend" }, ...worded(mend)),
      finding.key && button("See the case", () => this.desk.openCase(finding), { "data-id": `${id} case` }),
      this.awaitsRulings(finding) && waiting("Ready rulings are on their way…"),
      fixes?.length ? h("div", { class: "rulings" }, h("h4", {}, "Add a ruling"), ...fixes.map(ruling)) : null,
    );
  }
}

function summary([verdict = "", ...details]: string[]): HTMLElement {
  return h(
    "div",
    { class: "summary", role: "status" },
    h("strong", {}, verdict),
    h("p", {}, ...worded(details.join(" "))),
  );
}
