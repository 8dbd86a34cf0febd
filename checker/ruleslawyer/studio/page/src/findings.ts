/** The findings, the gravest first, as the check settles them. */

import type { Desk, Panel } from "./desk";
import { button, empty, fill, h, titled, trouble, waiting, worded } from "./dom";
import { Job } from "./server";
import type { Finding, Fix, Place, Ruling } from "./shapes";

type Line = { finding: Finding; key: string; order: string[][]; summary: string[]; id: string; fixes: Fix[] };

export class Findings implements Panel {
  private readonly status = h("div");
  private readonly list = h("div", { class: "cards" });
  private readonly answers = h("div");
  readonly element = h("div", {}, this.status, this.list, this.answers);
  readonly count = h("span", { class: "count" });
  private readonly job = new Job<Line>("check");
  private readonly listing = new Job<{ rulings: Ruling[] }>("rulings");
  /** Those that the file has already. */
  private rulings: Ruling[] = [];
  private known = new Map<string, Finding>();
  /** Findings that one ruling can settle share a card. */
  private order: string[][] = [];
  /** After a ruling is added the other questions stay up, so that the next need not wait for a long check. */
  private pending: Finding[][] = [];
  private carried: Finding[][] = [];
  private watched?: { id: string; element: HTMLElement; look?: string };
  private cards = new Map<string, HTMLElement>();
  private isRunning = false;

  constructor(private readonly desk: Desk) {}

  stop(): void {
    this.job.stop();
    this.listing.stop();
    this.rulings = [];
    this.list.inert = this.answers.inert = true;
    fill(this.status, waiting("Reading the rules…"));
  }

  /** For rules that cannot be read, and so are not checked. */
  refuse(errors: Finding[]): void {
    this.stop();
    this.known = new Map(errors.map((error, at) => [`${at}`, error]));
    [this.pending, this.carried] = [[], []];
    [this.order, this.isRunning] = [[...this.known.keys()].map((id) => [id]), false];
    fill(this.status, empty("The check starts as soon as the rules can be read."));
    fill(this.answers);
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
    [this.carried, this.pending] = [this.pending, []];
    const earlier = new Map(this.carried.flat().map(({ id, fixes }) => [id, fixes]));
    fill(this.status, waiting("Checking…"));
    this.draw();
    let [isFirst, isSummed] = [true, false];
    try {
      const last = await this.job.run({ ...this.desk.asked, details: { sources: this.desk.sources } }, (line) => {
        if (line.progress) return void (isSummed || fill(this.status, waiting(`Checking… ${line.progress}`)));
        isSummed ||= Boolean(line.summary);
        if (isFirst) this.listRulings(); // Not before now, so as not to hold up the first finding.
        isFirst = false;
        if (line.finding)
          this.known.set(line.finding.id, { ...line.finding, key: line.key, fixes: earlier.get(line.finding.id) });
        const fixed = this.known.get(line.id ?? "");
        if (fixed) fixed.fixes = line.fixes;
        if (line.summary) fill(this.status, summary(line.summary));
        if (line.summary) this.carried = [];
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

  private async listRulings(): Promise<void> {
    const found = await this.listing.run(this.desk.asked).catch(() => undefined);
    if (!found) return;
    const [rulings, { asWritten }] = [found.rulings, this.desk.asked];
    this.rulings = rulings;
    this.answers.inert = false;
    fill(
      this.answers,
      rulings.length > 0 &&
        h(
          "section",
          { class: "in-force" },
          h("h4", {}, `${asWritten ? "Rulings left out" : "Rulings in force"}: ${rulings.length}`),
          asWritten && button("Check with the rulings", () => this.desk.useRulings()),
          h("div", { class: "cards" }, ...rulings.map((ruling) => this.rulingCard(ruling))),
        ),
    );
    this.draw();
  }

  private rulingCard({ title, kind, says, place }: Ruling): HTMLElement {
    return h(
      "article",
      { class: "answer" },
      h("header", {}, h("span", { class: "kind" }, titled(kind)), this.link(place)),
      h("h3", {}, title),
      says && h("p", {}, says),
    );
  }

  private link(place: Place): HTMLElement {
    const where = place.file === this.desk.asked.name ? `line ${place.line}` : `${place.file}, line ${place.line}`;
    return button(where, () => this.desk.reveal(place), { class: "link" });
  }

  /** As written, a file's own rulings take the place of ready ones. */
  private ruledBy({ subject }: Finding): Ruling[] {
    return this.desk.asked.asWritten ? this.rulings.filter((ruling) => ruling.subjects.includes(subject)) : [];
  }

  answersTo({ id }: Finding): HTMLElement {
    this.watched = { id, element: h("div") };
    this.draw();
    return this.watched.element;
  }

  private get groups(): Finding[][] {
    const settled = this.order.map((ids) => ids.flatMap((id) => this.known.get(id) ?? []));
    return [...settled, ...this.carried.filter((group) => !group.some(({ id }) => this.known.has(id)))];
  }

  private settle({ id }: Finding, { title, text }: Fix): void {
    const doubted = (fixes?: Fix[]) => fixes?.map((fix) => ({ ...fix, sure: false }));
    this.pending = this.groups
      .filter(([first]) => first?.id !== id)
      .map((group) =>
        group.map((each) => ({ ...each, key: undefined, story: [], fixes: doubted(each.fixes), isOld: true })),
      );
    this.desk.addRuling(title, text);
  }

  private draw(): void {
    const { groups } = this;
    this.list.inert = false;
    // What has not changed stays in place, or a click on it would be lost.
    const earlier = this.cards;
    this.cards = new Map();
    for (const [first, ...others] of groups) {
      if (!first) continue;
      const shown = [first, ...others].map((each) => ({ ...each, key: Boolean(each.key) }));
      const look = JSON.stringify([shown, this.awaitsRulings(first), this.ruledBy(first)]);
      this.cards.set(look, earlier.get(look) ?? this.card(first, others));
      if (this.watched && this.watched.look !== look && shown.some(({ id }) => id === this.watched?.id)) {
        this.watched.look = look;
        fill(this.watched.element, ...this.answersOf(first));
      }
    }
    const focused = document.activeElement;
    for (const [look, card] of earlier) if (!this.cards.has(look)) card.remove();
    for (const [at, card] of [...this.cards.values()].entries()) {
      if (this.list.children[at] !== card) this.list.insertBefore(card, this.list.children[at] ?? null);
    }
    if (focused instanceof HTMLElement && focused.dataset.id && !focused.isConnected)
      this.list.querySelector<HTMLElement>(`[data-id="${CSS.escape(focused.dataset.id)}"]`)?.focus();
    fill(this.count, groups.length > 0 && `${groups.flat().length}`);
    this.desk.mark(groups.flat());
  }

  private awaitsRulings({ question, fixes }: Finding): boolean {
    return Boolean(question) && !fixes && this.isRunning && !(this.desk.asked.asWritten && this.rulings.length);
  }

  private card(finding: Finding, others: Finding[]): HTMLElement {
    const { place, question, message, mend, fixes, story } = finding;
    const isAnswered = fixes?.length || this.awaitsRulings(finding) || this.ruledBy(finding).length;
    const also = others.flatMap((each) => [
      " ",
      button(
        titled(each.subject.split(".")[0] ?? ""),
        () => (each.key ? this.desk.openCase(each) : this.desk.reveal(each.place)),
        { class: "link" },
      ),
    ]);
    return h(
      "article",
      { class: `card ${finding.severity}` },
      h(
        "header",
        {},
        h("span", { class: "kind" }, `${titled(finding.severity)} · ${titled(finding.code)}`),
        finding.isOld && h("small", {}, "from the last check"),
        this.link(place),
      ),
      h("h3", {}, ...worded(question || message)),
      question && h("p", {}, ...worded(message)),
      !finding.key && story.length > 0 && h("pre", {}, story.join("\n")),
      mend && !isAnswered && h("p", { class: "mend" }, ...worded(mend)),
      h(
        "div",
        { class: "controls" },
        finding.key && button("See the case", () => this.desk.openCase(finding), { "data-id": finding.id }),
        others.length > 0 && h("span", { class: "hint also" }, "Also:", ...also),
      ),
      ...this.answersOf(finding),
    );
  }

  private answersOf(finding: Finding) {
    const ready = (finding.fixes ?? []).map((fix) =>
      h(
        "button",
        { type: "button", class: "ruling", title: fix.text.trim(), onclick: () => this.settle(finding, fix) },
        ...worded(fix.title),
        !fix.sure && h("small", {}, " *"),
      ),
    );
    const isUnsure = finding.fixes?.some((fix) => !fix.sure);
    return [
      ...this.ruledBy(finding).map(({ says, title, place }) =>
        h("p", { class: "ruled" }, h("strong", {}, "A ruling in the file: "), `${says || title} `, this.link(place)),
      ),
      this.awaitsRulings(finding) && waiting("Ready rulings are on their way…"),
      ready.length > 0 &&
        h(
          "div",
          { class: "rulings" },
          h("h4", {}, "Add a ruling"),
          ...ready,
          isUnsure && h("small", {}, "* Not tried in full. It may bring a new question."),
        ),
    ];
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
