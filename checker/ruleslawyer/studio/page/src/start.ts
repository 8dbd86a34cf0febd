/** The first page: the folder's files, a document to bring in, starters and examples. */

import { button, fill, h, reasonOf, titled, trouble, waiting } from "./dom";
import { Job, post } from "./server";
import type { Listing } from "./shapes";

type Named = { name: string };
export type Open = (name: string, how?: { notice?: string }) => unknown;

export const addressOf = (file: string, asWritten = false) =>
  `#${new URLSearchParams({ file, ...(asWritten ? { written: "1" } : {}) })}`;

export const drafted = async (name: string, text: string | null = null) =>
  (await new Job<Named>("draft").run({ name, text }))?.name;

export function startPage(listing: Listing, open: Open): HTMLElement {
  const status = h("div", { class: "status" });
  const doing = async (words: string, work: () => Promise<unknown>) => {
    fill(status, waiting(words));
    await work().catch((error) => fill(status, trouble(error)));
  };
  const bring = (content: Blob, wanted: string) =>
    doing("Reading the text, and drafting its rules…", async () => {
      const { name } = await post<Named>(`document?name=${encodeURIComponent(wanted)}`, content);
      if (name.endsWith(".rules")) return open(name);
      await drafted(name).then(
        (rules) => open(rules ?? name),
        (error) => open(name, { notice: `No rules were drafted. ${reasonOf(error)}` }),
      );
    });
  const bringFirst = (files?: FileList | null) => files?.[0] && bring(files[0], files[0].name);
  const copy = (body: object) =>
    doing("Copying it into your folder…", async () => open((await post<Named>("new", body)).name));
  const pasted = h("textarea", {
    rows: 5,
    "aria-label": "Your scenario's text",
    placeholder: "Paste your scenario here, or drop a document on this page.",
  });
  pasted.value = localStorage.getItem("pasted") ?? "";
  pasted.addEventListener("input", () => localStorage.setItem("pasted", pasted.value));
  const bringPasted = () =>
    pasted.value.trim()
      ? bring(new Blob([pasted.value]), "scenario.md")
      : fill(status, trouble("Paste some text first."));
  const chooser: HTMLInputElement = h("input", {
    type: "file",
    hidden: true,
    onchange: () => bringFirst(chooser.files),
  });
  const ondrop = (event: DragEvent) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    bringFirst(event.dataTransfer.files);
  };
  const shelf = (title: string, about: string, buttons: HTMLElement[]) =>
    buttons.length > 0 &&
    h("section", {}, h("h2", {}, title), h("p", { class: "hint" }, about), h("div", { class: "shelf" }, ...buttons));
  return h(
    "main",
    { class: "start", ondrop, ondragover: (event: Event) => event.preventDefault() },
    h("h1", {}, "Find the holes in your scenario before players do"),
    h(
      "section",
      { class: "bring" },
      pasted,
      h(
        "div",
        { class: "controls" },
        button("Check and draft", bringPasted, { class: "primary" }),
        button("Choose a document…", () => chooser.click()),
        h("span", { class: "hint" }, "Word, PDF, Markdown, HTML or plain text. It stays on this computer."),
        chooser,
      ),
      status,
    ),
    shelf(
      "Your files",
      listing.root,
      listing.files.map((name) => button(name, () => open(name))),
    ),
    shelf(
      "Examples",
      "Without its rulings, an example has its holes, and you settle them. With them, it is mended and ready to print.",
      listing.examples.map(({ name, title }) =>
        h(
          "div",
          { class: "example", role: "group", "aria-label": title },
          h("h3", {}, title),
          button("Without rulings", () => copy({ example: name, withoutRulings: true })),
          button("With rulings", () => copy({ example: name })),
        ),
      ),
    ),
    shelf(
      "Starters",
      "A small scenario that works, to make your own.",
      listing.starters.map((starter) => button(titled(starter), () => copy({ starter }))),
    ),
  );
}
