/** A finding's case, step by step. */

import type { Desk, Panel } from "./desk";
import { button, empty, fill, h, titled, trouble, waiting, worded } from "./dom";
import { Job } from "./server";
import type { Case, Finding } from "./shapes";
import { drawn } from "./table";

export class CasePanel implements Panel {
  readonly element = h("div");
  private readonly job = new Job<Case>("case");
  private finding?: Finding;

  constructor(private readonly desk: Desk) {}

  stop(): void {
    this.job.stop();
    this.finding = undefined;
  }

  pick(finding: Finding): void {
    this.finding = finding;
  }

  async refresh(): Promise<void> {
    const finding = this.finding;
    if (!finding) return void fill(this.element, empty("Pick “See the case” on a finding, and it is set up here."));
    const heading = [
      h("h3", {}, ...worded(finding.question || finding.message)),
      finding.question && h("p", {}, ...worded(finding.message)),
    ];
    fill(this.element, ...heading, waiting("Setting up the table…"));
    try {
      const found = await this.job.run({ ...this.desk.asked, finding: finding.key });
      if (!found) return;
      const sides = Object.entries(finding.sides).map(([meaning, follows]) =>
        h(
          "section",
          {},
          h("h4", {}, found.meanings[meaning] || titled(meaning)),
          h("p", {}, ...worded(`Then ${follows}.`)),
        ),
      );
      fill(
        this.element,
        ...heading,
        sides.length > 0 && h("div", { class: "sides" }, ...sides),
        ...found.pictures.map((each) =>
          h("img", { src: `data:image/svg+xml,${encodeURIComponent(each.svg)}`, alt: each.description }),
        ),
        found.steps.length > 0 && this.stepper(finding, found),
        h(
          "details",
          { open: !found.steps.length },
          h("summary", {}, "The whole story"),
          h("pre", {}, finding.story.join("\n")),
        ),
      );
    } catch (error) {
      fill(this.element, ...heading, trouble(error), h("pre", {}, finding.story.join("\n")));
    }
  }

  /** It begins at the last step, where the fault shows. */
  private stepper(finding: Finding, { steps, table }: Case): HTMLElement {
    const last = steps.length - 1;
    const [stage, label] = [h("div"), h("span", { class: "step", role: "status" })];
    const slider: HTMLInputElement = h("input", {
      type: "range",
      min: 0,
      max: last,
      "aria-label": "Step",
      oninput: () => go(+slider.value),
    });
    const go = (wanted: number) => {
      const at = Math.max(0, Math.min(last, wanted));
      const scene = steps[at];
      if (!scene || !table) return;
      slider.value = `${at}`;
      fill(label, at ? `Step ${at} of ${last}` : "The start");
      fill(
        stage,
        scene.moment && h("h4", { class: "moment" }, scene.moment),
        drawn({ table, scene, before: steps[at - 1] ?? null, players: this.desk.game?.players ?? [] }),
        h("div", { class: "story" }, ...scene.story.map((line) => h("p", {}, ...worded(line)))),
        scene.ending && h("p", { class: "ending" }, ...worded(scene.ending)),
      );
    };
    go(last);
    const controls = [
      button("Back", () => go(+slider.value - 1)),
      slider,
      button("Next", () => go(+slider.value + 1)),
      label,
    ];
    const play = button("Play from here", () => this.desk.playFrom(finding, +slider.value), { class: "primary" });
    return h("div", {}, h("div", { class: "controls" }, ...controls, play), stage);
  }
}
