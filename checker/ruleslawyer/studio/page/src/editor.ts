/** The editor. All that it knows of names and keywords comes from the server's outline. */

import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory, undo } from "@codemirror/commands";
import { HighlightStyle, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLine, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { h } from "./dom";
import type { Finding, Name, Outline, Place } from "./shapes";

const WORD = /[\p{L}\p{N}_]+/u;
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

type Listeners = { typed: (text: string) => void; moved: () => void };

export class Editor {
  private readonly view: EditorView;
  private readonly colours = new Compartment();
  private names: Name[] = [];
  private keywords: string[] = [];

  constructor(
    parent: HTMLElement,
    text: string,
    private readonly isProse: boolean,
    listeners: Listeners,
  ) {
    const extensions = [
      EditorView.cspNonce.of(document.querySelector<HTMLMetaElement>("meta[name=nonce]")?.content ?? ""),
      EditorView.contentAttributes.of({ "aria-label": isProse ? "The text" : "The rules" }),
      isProse ? EditorView.lineWrapping : [],
      [lineNumbers(), lintGutter(), history(), drawSelection(), highlightActiveLine(), indentUnit.of("    ")],
      [this.colours.of(language(new Set(), isProse)), syntaxHighlighting(COLOURS)],
      autocompletion({ override: [(context) => this.completions(context)], icons: false }),
      hoverTooltip((_, at) => this.hover(at)),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap, indentWithTab]),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) listeners.typed(update.state.doc.toString());
        else if (update.selectionSet && update.view.hasFocus) listeners.moved();
      }),
    ];
    this.view = new EditorView({ parent, state: EditorState.create({ doc: text, extensions }) });
  }

  learn(outline: Outline): void {
    if (!outline.errors.length || !this.names.length) this.names = outline.symbols;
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

  /** In code points, as the server counts. */
  get cursor(): number {
    return [...this.view.state.sliceDoc(0, this.view.state.selection.main.head)].length;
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

  private completions(context: CompletionContext) {
    const word = context.matchBefore(WORD);
    const line = context.state.doc.lineAt(context.pos);
    const isInText = /["“#]/.test(line.text.slice(0, context.pos - line.from).replace(/"[^"]*"|“[^”]*”/g, ""));
    const fence = context.state
      .sliceDoc(0, line.from)
      .split("\n")
      .findLast((each) => FENCE.test(each));
    if (this.isProse && !RULES_FENCE.test(fence ?? "")) return null;
    if (!this.keywords.length || isInText || (!context.explicit && (!word || word.text.length < 2))) return null;
    const options = [
      ...this.names.map((each) => ({ label: each.name, info: `${each.signature}\n${each.about}`.trim(), boost: 1 })),
      ...this.keywords.map((label) => ({ label })),
    ];
    return { from: word?.from ?? context.pos, options };
  }

  private hover(at: number) {
    const word = this.view.state.wordAt(at);
    const name = word && this.names.find((each) => each.name === this.view.state.sliceDoc(word.from, word.to));
    if (!word || !name) return null;
    const dom = h("div", { class: "hover" }, h("code", {}, name.signature), name.about && h("p", {}, name.about));
    return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
  }
}
