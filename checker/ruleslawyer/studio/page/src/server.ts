/** Asking the server. Addresses are relative, so each carries the token. */

const GONE = "The studio is not answering. Start it again, and open the address that it prints. Your typing is kept.";

export class Refused extends Error {
  constructor(
    message: string,
    readonly status = 0,
  ) {
    super(message);
  }
}

async function request(path: string, init: RequestInit): Promise<Response> {
  const response = await fetch(path, init).catch(() => {
    throw new Refused(GONE);
  });
  if (response.ok) return response;
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Refused(isJson ? (await response.json()).error : await response.text(), response.status);
}

export const get = async <T>(path: string): Promise<T> => (await request(path, {})).json();
export const post = async <T>(path: string, body: object): Promise<T> =>
  (await request(path, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) })).json();

/** One kind of work. Starting it again stops what it was doing, and the server then kills the process. */
export class Job<Line, Last = Line> {
  private running?: AbortController;

  constructor(private readonly name: string) {}

  stop(): void {
    this.running?.abort();
  }

  /** Gives the last line, or nothing if it was stopped. */
  async run(body: object, each: (line: Partial<Line> & { progress?: string }) => void = () => {}) {
    this.stop();
    this.running = new AbortController();
    const { signal } = this.running;
    try {
      const response = await request(`job/${this.name}`, { method: "POST", body: JSON.stringify(body), signal });
      const reader = (response.body as ReadableStream).pipeThrough(new TextDecoderStream()).getReader();
      let rest = "";
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        const lines = (rest + read.value).split("\n");
        rest = lines.pop() ?? "";
        for (const line of lines.map((text) => JSON.parse(text))) {
          if (signal.aborted) return undefined;
          if (line.error) throw new Refused(line.error);
          if (line.done) return line as Last;
          each(line);
        }
      }
    } catch (error) {
      if (!signal.aborted && error instanceof Refused) throw error;
    }
    if (signal.aborted) return undefined;
    throw new Refused(GONE);
  }
}
