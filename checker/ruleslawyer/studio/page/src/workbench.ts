/** An open file: its text, its rules and the panels, kept in step. */

import { Book } from "./book";
import { CasePanel } from "./case";
import type { Desk, Panel } from "./desk";
import { button, empty, fill, h, reasonOf, trouble, waiting, worded } from "./dom";
import { Editor } from "./editor";
import type { OpenFile } from "./file";
import { Findings } from "./findings";
import { Odds } from "./odds";
import { Play } from "./play";
import { ProsePane } from "./prose";
import { Job, Refused } from "./server";
import type { Finding, Game, Outline, Place, Start } from "./shapes";
import { addressOf, drafted, type Open } from "./start";

const PAUSE_MS = 70;
/** Errors come sooner than this, so rules that are still being read are likely sound, and their check can start. */
const SOUND_MS = 150;

export class Workbench implements Desk {
  game: Game | null = null;
  sources: string[] = [];
  readonly element: HTMLElement;
  readonly tools = h("div", { class: "tools" });
  private readonly notice = h("div", { class: "notice", role: "status" });
  private readonly prose = new ProsePane(({ lines }) =>
    this.showLine(lines.find((x) => x.file === this.file.name) ?? lines[0]),
  );
  private readonly editor?: Editor;
  private readonly panels = {
    Findings: new Findings(this),
    Case: new CasePanel(this),
    Play: new Play(this),
    Odds: new Odds(this),
    Book: new Book(this),
  };
  private readonly tabs = new Map<Panel, HTMLElement>();
  private readonly stale = new Set<Panel>();
  private current: Panel = this.panels.Findings;
  private readonly outlining = new Job<Outline>("outline");
  private readonly saveButton = button("Save", () => this.save());
  private readonly draftButton = button("Draft rules from this text", () => this.draft(), {
    hidden: true,
    class: "primary",
  });
  private timer = 0;

  constructor(
    private readonly file: OpenFile,
    private asWritten: boolean,
    private readonly open: Open,
  ) {
    const rules = h("div", { class: "editor" });
    if (file.text === null)
      rules.append(empty("This document is edited in its own program. Draft rules from it to go on."));
    else {
      const moved = () => this.prose.follow(file.name, this.editor?.cursor ?? 0);
      this.editor = new Editor(rules, file.text, !file.name.endsWith(".rules"), {
        typed: (text) => this.typed(text),
        moved,
        asked: () => this.asked,
      });
    }
    for (const [name, panel] of Object.entries(this.panels)) {
      this.tabs.set(
        panel,
        button(name, () => this.turnTo(panel)),
      );
      panel.element.classList.add("panel");
    }
    this.tabs.get(this.panels.Findings)?.append(this.panels.Findings.count);
    const onchange = () => {
      this.asWritten = !this.asWritten;
      history.replaceState(null, "", addressOf(file.name, this.asWritten));
      this.changed();
    };
    const box = h("input", { type: "checkbox", checked: asWritten, onchange });
    fill(
      this.tools,
      this.draftButton,
      h("label", { class: "inline" }, box, "As written, without rulings"),
      this.saveButton,
    );
    fill(this.prose.element, waiting("Reading the text…"));
    this.element = h(
      "main",
      { class: "bench" },
      this.notice,
      h("section", { class: "text-pane", "aria-label": "Text" }, h("h2", {}, "Text"), this.prose.element),
      h(
        "section",
        { class: "rules-pane", "aria-label": "Rules" },
        h("h2", {}, file.name, h("small", {}, "Esc, then Tab, leaves the editor")),
        rules,
      ),
      h(
        "section",
        { class: "side-pane" },
        h("nav", {}, ...this.tabs.values()),
        ...[...this.tabs.keys()].map((panel) => panel.element),
      ),
    );
    if (file.wasRestored) this.say("Your unsaved typing is back.");
    this.showSaved();
    this.turnTo(this.current);
    this.changed();
  }

  get asked() {
    return { name: this.file.name, text: this.file.text, asWritten: this.asWritten };
  }

  reveal(place: Place): void {
    this.prose.point(place);
    if (place.file !== this.file.name) return;
    this.editor?.show(place);
    if (this.game) this.prose.follow(place.file, place.from);
  }

  mark(findings: Finding[]): void {
    this.editor?.mark(findings.filter((finding) => finding.place.file === this.file.name));
  }

  addRuling(title: string, text: string): void {
    this.turnTo(this.panels.Findings);
    this.editor?.append(text);
    this.say(
      `Ruling added: ${title}`,
      button("Undo", () => this.editor?.undo()),
    );
    this.useRulings();
  }

  useRulings(): void {
    if (this.asWritten) this.tools.querySelector("input")?.click();
  }

  answersTo(finding: Finding): HTMLElement {
    return this.panels.Findings.answersTo(finding);
  }

  openCase(finding: Finding): void {
    this.panels.Case.pick(finding);
    this.stale.add(this.panels.Case);
    this.turnTo(this.panels.Case);
    this.reveal(finding.place);
  }

  playFrom(finding: Finding, start: Start): void {
    this.panels.Play.from(finding, start);
    this.stale.add(this.panels.Play);
    this.turnTo(this.panels.Play);
  }

  say(text: string, ...buttons: HTMLElement[]): void {
    fill(
      this.notice,
      h("span", {}, ...worded(text)),
      ...buttons,
      button("Dismiss", () => fill(this.notice), { class: "link" }),
    );
  }

  async save(overwrite = false): Promise<void> {
    if (!this.editor) return;
    try {
      await this.file.save(overwrite);
      fill(this.notice);
    } catch (error) {
      if (!(error instanceof Refused && error.status === 409)) this.say(`Not saved. ${reasonOf(error)}`);
      else {
        const [mine, theirs] = [() => this.save(true), () => this.reread(true)];
        this.say(
          `Not saved. ${error.message}`,
          button("Overwrite it with mine", mine),
          button("Load the one on disk", theirs),
        );
      }
    }
    this.showSaved();
  }

  /** Takes over what another program has saved, if nothing typed here is lost by that. The editor can undo it. */
  async reread(evenIfDirty = false): Promise<void> {
    const news = await this.file.news().catch((error) => this.say(reasonOf(error)));
    if (!news || (this.file.isDirty && !evenIfDirty)) return;
    news.adopt();
    if (news.text === null) this.changed();
    else this.editor?.replace(news.text);
  }

  close(): void {
    this.halt();
    this.editor?.close();
  }

  private showLine(place?: Place): void {
    if (place?.file === this.file.name) this.editor?.show(place);
    else if (place)
      this.say(
        `Its rule is in ${place.file}, line ${place.line}.`,
        button("Open it", () => this.open(place.file)),
      );
  }

  private typed(text: string): void {
    fill(this.notice);
    this.file.typed(text).catch((error) => this.say(reasonOf(error)));
    this.showSaved();
    this.changed();
  }

  private showSaved(): void {
    fill(this.saveButton, this.file.isDirty ? "Save" : "Saved").classList.toggle("primary", this.file.isDirty);
    this.saveButton.hidden = !this.editor;
  }

  private halt(): void {
    clearTimeout(this.timer);
    this.outlining.stop();
    for (const panel of this.tabs.keys()) panel.stop();
  }

  private changed(): void {
    this.halt();
    this.timer = setTimeout(() => this.read(), PAUSE_MS);
  }

  private async read(): Promise<void> {
    const { Findings: findings, ...others } = this.panels;
    let checked: string | undefined;
    const check = () => {
      if (checked !== `${this.sources}`) findings.refresh();
      checked = `${this.sources}`;
    };
    if (this.sources.length) this.timer = setTimeout(check, SOUND_MS);
    try {
      const outline = await this.outlining.run(this.asked);
      if (!outline) return;
      clearTimeout(this.timer);
      this.game = outline.game;
      this.editor?.learn(outline);
      this.draftButton.hidden = outline.game !== null || outline.errors.length > 0;
      if (!outline.errors.length) {
        this.sources = outline.texts.map((text) => text.file).filter(Boolean);
        this.prose.show(outline.texts);
        check();
      } else {
        if (this.prose.element.querySelector(".waiting"))
          fill(this.prose.element, empty("The text shows once the file can be read."));
        findings.refuse(outline.errors);
      }
    } catch (error) {
      clearTimeout(this.timer);
      findings.fail(error);
      if (this.prose.element.querySelector(".waiting")) fill(this.prose.element, trouble(error));
    }
    for (const panel of Object.values(others)) this.stale.add(panel);
    this.turnTo(this.current);
  }

  private turnTo(wanted: Panel): void {
    this.current = wanted;
    this.element.classList.toggle("wide", wanted !== this.panels.Findings);
    for (const [panel, tab] of this.tabs) {
      panel.element.hidden = panel !== wanted;
      tab.setAttribute("aria-pressed", `${panel === wanted}`);
    }
    if (this.stale.delete(wanted)) wanted.refresh();
  }

  private async draft(): Promise<void> {
    this.say("Drafting…");
    try {
      if (this.file.isDirty) return this.say("Save the text first, since the rules will cite it.");
      await this.open((await drafted(this.file.name)) ?? this.file.name);
    } catch (error) {
      this.say(reasonOf(error));
    }
  }
}
