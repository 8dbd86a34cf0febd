/** The text, sentence by sentence, each tied to the lines that cite it. */

import { empty, fill, h, pressable } from "./dom";
import type { Place, Prose, Sentence } from "./shapes";

const MEANINGS: Record<string, (about: string) => string> = {
  cited: (about) => `Stated by ${about}`,
  changed: (about) => `Edited since ${about} was confirmed`,
  skipped: (about) => `Skipped: ${about}`,
  open: () => "No rule covers this sentence",
};

export class ProsePane {
  readonly element = h("div", { class: "prose" });
  private shown: [Sentence, HTMLElement][] = [];

  constructor(private readonly picked?: (sentence: Sentence) => void) {}

  show(texts: Prose[]): void {
    this.shown = [];
    const parts = texts.flatMap((text) =>
      text.sections.flatMap(({ heading, blocks }) => [
        heading && h("h3", {}, heading),
        ...blocks.flatMap(({ marker, sentences }) =>
          sentences[0]?.cells
            ? sentences.map((each) => this.sentence(each))
            : h(
                "p",
                { "data-marker": marker.replace(/^[-*+]$/, "•") || undefined },
                ...sentences.flatMap((each) => [this.sentence(each), " "]),
              ),
        ),
      ]),
    );
    const open = this.shown.filter(([sentence]) => sentence.status === "open").length;
    fill(
      this.element,
      open > 0 && h("p", { class: "legend" }, h("span", { class: "open" }, `Sentences that no rule covers: ${open}`)),
      ...parts,
      !this.shown.length && empty('No text yet. Put a sentence in quotes above a rule, or add `source "text.md"`.'),
    );
  }

  /** Lights the sentences that the innermost lines around the cursor cite. */
  follow(file: string, cursor: number): void {
    const around = (sentence: Sentence) =>
      sentence.lines.filter((line) => line.file === file && line.from <= cursor && cursor <= line.to);
    const least = Math.min(...this.shown.flatMap(([each]) => around(each).map((line) => line.to - line.from)));
    this.light((sentence) => around(sentence).some((line) => line.to - line.from === least));
  }

  point(place: Place): void {
    this.light(({ place: own }) => own.file === place.file && own.from < place.to && place.from < own.to);
  }

  private light(isLit: (sentence: Sentence) => boolean): void {
    for (const [sentence, element] of this.shown) element.classList.toggle("lit", isLit(sentence));
    const lit = [...this.element.querySelectorAll(".lit")];
    const [pane, first] = [this.element.getBoundingClientRect(), lit[0]?.getBoundingClientRect()];
    const bottom = lit.at(-1)?.getBoundingClientRect().bottom ?? 0;
    if (first && (first.top < pane.top || bottom > pane.bottom))
      this.element.scrollTop += first.top - pane.top - pane.height / 4;
  }

  private sentence(sentence: Sentence): HTMLElement {
    const pick = () => {
      this.light((each) => each === sentence);
      this.picked?.(sentence);
    };
    const attributes = {
      class: `sentence ${sentence.status} ${sentence.cells ? "row" : ""}`,
      title: MEANINGS[sentence.status]?.(sentence.about),
    };
    const number = sentence.number > 0 && sentence.status !== "plain" && h("sup", {}, `${sentence.number}`);
    const element = h(
      "span",
      { ...attributes, ...(this.picked && sentence.lines.length ? pressable(pick) : {}) },
      ...(sentence.cells?.map((cell, at) => h("span", {}, !at && number, cell)) ?? [number, sentence.text]),
    );
    this.shown.push([sentence, element]);
    return element;
  }
}
