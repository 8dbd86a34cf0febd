/** A finding's case, step by step. A loose word has a table for each meaning, and one stepper moves both. */

import type { Desk, Panel } from "./desk";
import { button, empty, fill, h, trouble, waiting, worded } from "./dom";
import { Job } from "./server";
import type { Case, Finding, Scene, Telling } from "./shapes";
import { drawn, isTall, told } from "./table";

/** A field on which nothing ever stands is not worth its room. */
function withoutBareField(telling: Telling): Telling {
  const isUsed = ({ pieces, facts, zones }: Scene) => zones.length || [...pieces, ...facts].some((each) => each.point);
  const isBare = !telling.only?.length && !telling.reach && !telling.steps?.some(isUsed);
  return isBare && telling.table ? { ...telling, table: { ...telling.table, field: null } } : telling;
}

const lastOf = (telling?: Telling) => (telling?.steps?.length ?? 0) - 1;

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
      h("h3", { class: "question" }, ...worded(finding.question || finding.message)),
      finding.question && h("p", { class: "hint" }, ...worded(finding.message)),
    ];
    const story = h("pre", {}, finding.story.join("\n"));
    fill(this.element, ...heading, waiting("Setting up the table…"));
    try {
      const found = await this.job.run({ ...this.desk.asked, finding: finding.key });
      if (!found) return;
      const hasSteps = found.sides.some((side) => side.steps);
      fill(
        this.element,
        ...heading,
        this.stepper(finding, found.sides.map(withoutBareField)),
        ...found.pictures.map((each) =>
          h("img", { src: `data:image/svg+xml,${encodeURIComponent(each.svg)}`, alt: each.description }),
        ),
        this.desk.answersTo(finding),
        h("details", { open: !hasSteps }, h("summary", {}, "The whole story"), story),
      );
    } catch (error) {
      fill(this.element, ...heading, trouble(error), story);
    }
  }

  /** It begins at the last step, where the fault shows. */
  private stepper(finding: Finding, sides: Telling[]): HTMLElement {
    const last = Math.max(0, ...sides.map(lastOf));
    const stage = h("div", { class: sides.length > 1 ? "sides" : isTall(sides[0]?.table) ? "lone square" : "lone" });
    const label = h("span", { class: "step", role: "status" });
    const slider: HTMLInputElement = h("input", {
      type: "range",
      min: 0,
      max: last,
      "aria-label": "Step",
      oninput: () => go(+slider.value),
    });
    const go = (wanted: number) => {
      const at = Math.max(0, Math.min(last, wanted));
      slider.value = `${at}`;
      fill(label, at ? `Step ${at} of ${last}` : "The start");
      fill(stage, ...sides.map((_, telling) => this.side(finding, sides, telling, at)));
    };
    go(last);
    const [back, next] = [button("Back", () => go(+slider.value - 1)), button("Next", () => go(+slider.value + 1))];
    return h("div", {}, last > 0 && h("div", { class: "controls" }, back, slider, next, label), stage);
  }

  /** A telling that has ended stays at its last step. */
  private side(finding: Finding, sides: Telling[], telling: number, at: number): HTMLElement {
    const [own = {}, other] = [sides[telling], sides[1 - telling]];
    const { table, steps = [], meaning, follows } = own;
    const step = Math.min(at, lastOf(own));
    const [scene, isLast] = [steps[step], step === lastOf(own)];
    const rival = other && {
      scene: other.steps?.[Math.min(at, lastOf(other))],
      allowed: (isLast && own.only) || [],
      barred: (isLast && other.only) || [],
    };
    const [before, players] = [steps[step - 1] ?? null, this.desk.game?.players ?? []];
    const play = button("Play from here", () => this.desk.playFrom(finding, { telling, step }));
    return h(
      "section",
      {},
      h("header", {}, meaning && h("h4", {}, ...worded(meaning)), follows && h("p", {}, ...worded(`Then ${follows}.`))),
      scene &&
        h("div", { class: "caption" }, h("h4", { class: "moment" }, scene.moment || (scene.ending && "The end")), play),
      scene && table && drawn({ table, scene, before, players, rival, reach: isLast ? own.reach : undefined }),
      scene &&
        h(
          "div",
          {},
          scene.ending && h("p", { class: "ending" }, ...worded(scene.ending)),
          h(
            "div",
            { class: "story log" },
            h(
              "div",
              {},
              ...told(steps.slice(0, step).flatMap((each) => each.story)),
              h("div", { class: "latest" }, ...told(scene.story)),
            ),
          ),
        ),
    );
  }
}
