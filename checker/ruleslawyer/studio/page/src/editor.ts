/** The editor. All that it knows of names and keywords comes from the server. */

import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory, undo } from "@codemirror/commands";
import { HighlightStyle, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState } from "@codemirror/state";
import {
  Decoration,
  drawSelection,
  EditorView,
  highlightActiveLine,
  hoverTooltip,
  keymap,
  lineNumbers,
  MatchDecorator,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { h } from "./dom";
import { chart } from "./odds";
import { Job } from "./server";
import type { Completion, Finding, Hint, Outline, Place } from "./shapes";

const WORD = /[\p{L}\p{N}_]+/u;
const FIELD = /[\p{L}_)\]]\d*\.[\p{L}\p{N}_]*/u;
const FENCE = /^\s*(```|~~~)/;
const RULES_FENCE = /^\s*(`{3,}|~{3,})\s*rules/i;
const COLOURS = HighlightStyle.define(
  (["keyword", "string", "comment", "number", "typeName", "meta"] as const).map((name) => ({
    tag: tags[name],
    class: `token-${name}`,
  })),
);

/** In Markdown, only the fenced `rules` blocks are rules. */
function language(keywords: Set<string>, isProse: boolean) {
  return StreamLanguage.define({
    startState: () => ({ inLongText: false, inRules: !isProse }),
    languageData: { commentTokens: { line: "#" } },
    token(stream, state) {
      const isFence = isProse && stream.sol() && FENCE.test(stream.string);
      if (isFence) state.inRules = RULES_FENCE.test(stream.string);
      if (isFence || !state.inRules) {
        stream.skipToEnd();
        return isFence ? "comment" : null;
      }
      if (state.inLongText || stream.match('"""')) {
        state.inLongText = !stream.match(/^.*?"""/);
        if (state.inLongText) stream.skipToEnd();
        return "string";
      }
      if (stream.match(/^#.*/)) return "comment";
      if (stream.match(/^("(\\.|[^"\\])*"?|[“„][^”]*”?)/)) return "string";
      if (stream.match(/^@[\d.]*/)) return "meta";
      if (stream.match(/^(\d*[dD]\d+\b|\d+(\.\d+)?"?)/)) return "number";
      if (stream.match(/^\p{Lu}[\p{L}\p{N}_]*/u)) return "typeName";
      if (stream.match(/^[\p{L}\p{N}_]+/u)) return keywords.has(stream.current()) ? "keyword" : null;
      stream.next();
      return null;
    },
  });
}

/** Citations are often lined up far to the right, where a narrow pane would hide them. */
const padding = new MatchDecorator({ regexp: /(?<=\S {2}) {2,}(?=@)/g, decoration: Decoration.replace({}) });
const nearCitations = ViewPlugin.define(
  (view) => ({
    hidden: padding.createDeco(view),
    update(update: ViewUpdate) {
      this.hidden = padding.updateDeco(update, this.hidden);
    },
  }),
  {
    decorations: (plugin) => plugin.hidden,
    provide: (plugin) => EditorView.atomicRanges.of((view) => view.plugin(plugin)?.hidden ?? Decoration.none),
  },
);

type Listeners = { typed: (text: string) => void; moved: () => void; asked: () => object };

export class Editor {
  private readonly view: EditorView;
  private readonly colours = new Compartment();
  private readonly completing = new Job<{ completions: Completion[] }>("complete");
  private readonly hinting = new Job<{ hint: Hint | null }>("hint");
  private keywords: string[] = [];

  constructor(
    parent: HTMLElement,
    text: string,
    private readonly isProse: boolean,
    private readonly listeners: Listeners,
  ) {
    const extensions = [
      EditorView.cspNonce.of(document.querySelector<HTMLMetaElement>("meta[name=nonce]")?.content ?? ""),
      EditorView.contentAttributes.of({ "aria-label": isProse ? "The text" : "The rules" }),
      [EditorView.lineWrapping, isProse ? [] : [nearCitations, EditorView.editorAttributes.of({ class: "hanging" })]],
      [lineNumbers(), lintGutter(), history(), drawSelection(), highlightActiveLine(), indentUnit.of("    ")],
      [this.colours.of(language(new Set(), isProse)), syntaxHighlighting(COLOURS)],
      autocompletion({ override: [(context) => this.completions(context)], icons: false }),
      hoverTooltip((_, at) => this.hover(at)),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap, indentWithTab]),
      // Whatever else Esc does, such as ending a selection, the next Tab leaves.
      EditorView.domEventObservers({ keydown: ({ key }, view) => key === "Escape" && view.setTabFocusMode(2000) }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) listeners.typed(update.state.doc.toString());
        else if (update.selectionSet && update.view.hasFocus) listeners.moved();
      }),
    ];
    this.view = new EditorView({ parent, state: EditorState.create({ doc: text, extensions }) });
  }

  learn(outline: Outline): void {
    if (this.keywords.length) return;
    this.keywords = outline.keywords;
    this.view.dispatch({
      effects: this.colours.reconfigure(
        language(new Set(this.keywords.filter((word) => word.length > 1)), this.isProse),
      ),
    });
  }

  mark(findings: Finding[]): void {
    const diagnostics = findings.map(({ place, severity, message, mend }) => ({
      ...this.range(place),
      severity: severity === "note" ? ("info" as const) : severity,
      message: `${message} ${mend}`.replaceAll("`", "").trim(),
    }));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  get cursor(): number {
    return this.offset(this.view.state.selection.main.head);
  }

  show(place: Place): void {
    const { from, to } = this.range(place);
    const effects = EditorView.scrollIntoView(this.view.state.doc.lineAt(from).from, { y: "center" });
    this.view.dispatch({ selection: { anchor: to, head: from }, effects });
  }

  /** As one step that `undo` takes back. */
  append(text: string): void {
    const from = this.view.state.doc.length;
    const insert = (this.view.state.sliceDoc(from - 1) === "\n" ? "" : "\n") + text;
    this.view.dispatch({ changes: { from, insert }, annotations: isolateHistory.of("full") });
    this.view.dispatch({ selection: { anchor: from, head: this.view.state.doc.length }, scrollIntoView: true });
  }

  replace(insert: string): void {
    const changes = { from: 0, to: this.view.state.doc.length, insert };
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  undo(): void {
    undo(this.view);
  }

  close(): void {
    this.view.destroy();
  }

  private range(place: Place): { from: number; to: number } {
    const text = this.view.state.doc.toString();
    const points = /[\ud800-\udbff]/.test(text) ? [...text] : null;
    const units = (offset: number) => Math.min(text.length, points ? points.slice(0, offset).join("").length : offset);
    return { from: units(place.from), to: units(place.to) };
  }

  /** In code points, as the server counts. */
  private offset(at: number): number {
    return [...this.view.state.sliceDoc(0, at)].length;
  }

  /** If the server fails, the findings say so. A tooltip has no need to. */
  private ask<T>(job: Job<T>, at: number): Promise<T | undefined> {
    return job.run({ ...this.listeners.asked(), details: { at: this.offset(at) } }).catch(() => undefined);
  }

  private async completions(context: CompletionContext) {
    const word = context.matchBefore(WORD);
    const isField = context.matchBefore(FIELD) !== null;
    if (!context.explicit && !isField && !/^\p{L}./u.test(word?.text ?? "")) return null;
    const found = (await this.ask(this.completing, context.pos))?.completions ?? [];
    const options = found.map(({ text, kind, detail }) => ({
      label: text,
      detail: kind === "keyword" ? undefined : kind,
      info: detail || undefined,
      boost: kind === "keyword" ? 0 : kind === "local" ? 2 : 1,
    }));
    return { from: word?.from ?? context.pos, options, validFor: /^[\p{L}\p{N}_]*$/u };
  }

  private async hover(at: number) {
    const hint = (await this.ask(this.hinting, at))?.hint;
    if (!hint) return null;
    const dom = h(
      "div",
      { class: "hover" },
      ...hint.code.map((line) => h("code", {}, line.trim().replace(/ +/g, " "))),
      ...hint.sentences.map((sentence) => h("p", {}, sentence)),
      hint.bars.length > 0 && chart("", hint.bars),
    );
    const word = this.view.state.wordAt(at);
    return { pos: word?.from ?? at, end: word?.to, above: true, create: () => ({ dom }) };
  }
}
