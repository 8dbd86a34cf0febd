import type { Finding, Game, Place, Start } from "./shapes";

/** What the panels know of the open file, and can do with it. */
export interface Desk {
  readonly game: Game | null;
  /** The files of the texts that the rules cite. */
  readonly sources: string[];
  /** What every job is told. */
  readonly asked: { name: string; text: string | null; asWritten: boolean };
  reveal(place: Place): void;
  mark(findings: Finding[]): void;
  addRuling(title: string, text: string): void;
  /** Checks the file with its rulings in force. */
  useRulings(): void;
  /** Its ready rulings, which fill in as they are tried. */
  answersTo(finding: Finding): HTMLElement;
  openCase(finding: Finding): void;
  playFrom(finding: Finding, start: Start): void;
}

export interface Panel {
  readonly element: HTMLElement;
  /** It is in view, and has not seen the rules as they are now. */
  refresh(): void;
  /** The rules have changed, so any work is for nothing. */
  stop(): void;
}
