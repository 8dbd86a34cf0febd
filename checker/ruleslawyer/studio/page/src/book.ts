/** The rulebook, the card and the mended document: to look at, and to download. */

import type { Desk, Panel } from "./desk";
import { button, empty, fill, h, redraw, select, trouble, waiting } from "./dom";
import { ProsePane } from "./prose";
import { Job } from "./server";
import type { Prose } from "./shapes";

type Made = { key: string; name: string; notes: string[]; texts?: Prose[] };
const link = ({ key, name }: Made) =>
  h("a", { href: `made/${key}?download`, download: name, class: "button" }, `Download ${name}`);

export class Book implements Panel {
  private readonly controls = h("div", { class: "controls" });
  private readonly status = h("div", { class: "status" });
  private readonly preview = h("div", { class: "preview" });
  readonly element = h("div", { class: "book" }, this.controls, this.status, this.preview);
  private readonly job = new Job<Made>("book");
  /** `rules`, `card`, or the file to mend. */
  private wanted = "rules";

  constructor(private readonly desk: Desk) {}

  stop(): void {
    this.job.stop();
  }

  async refresh(): Promise<void> {
    fill(this.preview);
    if (!this.desk.game)
      return void fill(this.status, empty("There is a book here as soon as there are rules that can be read."));
    const mended = this.desk.sources.map((name): [string, string] => [name, `${name}, mended`]);
    const forms: [string, string][] = [["rules", "The rulebook"], ["card", "The table card"], ...mended];
    if (!forms.some(([value]) => value === this.wanted)) this.wanted = "rules";
    const pick = (wanted: string) => {
      this.wanted = wanted;
      this.refresh();
    };
    redraw(this.controls, select("Show", forms, this.wanted, pick));
    const made = await this.make(false);
    if (!made) return;
    this.controls.append(link(made));
    if (made.texts) {
      const pane = new ProsePane();
      pane.show(made.texts);
      return void fill(this.preview, pane.element);
    }
    const asPdf = async () => {
      const pdf = await this.make(true);
      if (pdf) link(pdf).click();
    };
    this.controls.append(button("Download as PDF", asPdf, { class: "primary" }));
    fill(this.preview, h("iframe", { src: `made/${made.key}`, sandbox: "", title: made.name }));
  }

  private async make(pdf: boolean): Promise<Made | undefined> {
    const details = this.desk.sources.includes(this.wanted)
      ? { form: "mended", source: this.wanted }
      : { form: this.wanted, pdf };
    fill(this.status, waiting("Making it. The rules are checked for it, which can take a while…"));
    try {
      const made = await this.job.run({ ...this.desk.asked, asWritten: false, details });
      if (made) fill(this.status, ...made.notes.map((note) => h("p", { class: "hint" }, note)));
      return made;
    } catch (error) {
      fill(this.status, trouble(error));
      return undefined;
    }
  }
}
