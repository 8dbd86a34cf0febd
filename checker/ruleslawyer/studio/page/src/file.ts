/** The open file. Typing goes to the browser's storage at once, and from there to the server, until it is saved. */

import { get, post } from "./server";
import type { Opened, Unsaved } from "./shapes";

export class OpenFile {
  text: string | null;
  /** Of the content on disk that `text` was made from. */
  private version: string;
  private saved: string | null;
  private queue: Promise<unknown> = Promise.resolve();
  private sent: string | null;
  readonly wasRestored: boolean;

  private constructor(
    readonly name: string,
    private readonly key: string,
    opened: Opened,
  ) {
    const kept: Unsaved | null = JSON.parse(localStorage.getItem(key) ?? "null") ?? opened.unsaved;
    const unsaved = kept?.text === opened.text ? null : kept;
    this.saved = opened.text;
    this.sent = opened.unsaved?.text ?? null;
    this.text = unsaved?.text ?? opened.text;
    this.version = unsaved?.version ?? opened.version;
    this.wasRestored = unsaved !== null;
  }

  static async open(root: string, name: string): Promise<OpenFile> {
    return new OpenFile(name, `unsaved ${root}/${name}`, await OpenFile.onDisk(name));
  }

  private static onDisk = (name: string) => get<Opened>(`file?name=${encodeURIComponent(name)}`);

  get isDirty(): boolean {
    return this.text !== this.saved;
  }

  typed(text: string): Promise<void> {
    this.text = text;
    try {
      localStorage.setItem(this.key, JSON.stringify({ text, version: this.version }));
    } catch {
      localStorage.removeItem(this.key); // It is full, and an older text must not hide the server's.
    }
    return this.inTurn(async () => {
      const now = this.text;
      const unsaved = this.isDirty ? now : null;
      if (unsaved !== this.sent) await post("unsaved", { name: this.name, text: unsaved, version: this.version });
      this.sent = unsaved;
      if (now === this.text) localStorage.removeItem(this.key);
    });
  }

  /** Is refused with status 409 if the file has changed on disk, unless told to `overwrite`. */
  save(overwrite = false): Promise<void> {
    return this.inTurn(async () => {
      const { name, text, version } = this;
      this.version = (await post<{ version: string }>("save", { name, text, version, overwrite })).version;
      [this.saved, this.sent] = [text, null];
    });
  }

  /** What the disk has, if that is news. `adopt` makes it what later typing counts from. */
  async news(): Promise<{ text: string | null; adopt: () => void } | null> {
    const { text, version } = await this.inTurn(() => OpenFile.onDisk(this.name));
    const adopt = () => {
      [this.saved, this.version] = [text, version];
    };
    return version === this.version ? null : { text, adopt };
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }
}
