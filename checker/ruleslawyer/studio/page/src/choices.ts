/** The controls for sizes, params, the board and open readings. */

import { h, select, titled } from "./dom";
import type { Choice } from "./shapes";

const SPOKEN = new Map([
  ["true", "yes"],
  ["false", "no"],
]);

export class Choices {
  private readonly set = new Map<string, string>();
  private showsReadings = false;

  constructor(private readonly changed: () => void) {}

  /** An open reading takes its first meaning by itself. */
  values(choices: Choice[]): Record<string, string> {
    const given = choices.filter((each) => !each.is_reading || this.set.has(each.name));
    return Object.fromEntries(given.map((each) => [each.name, this.value(each)]).filter(([, value]) => value));
  }

  controls(choices: Choice[]): HTMLElement {
    const readings = choices.filter((each) => each.is_reading).map((each) => this.control(each));
    const ontoggle = (event: Event) => {
      this.showsReadings = (event.target as HTMLDetailsElement).open;
    };
    return h(
      "div",
      { class: "controls" },
      ...choices.filter((each) => !each.is_reading).map((each) => this.control(each)),
      readings.length > 0 &&
        h(
          "details",
          { open: this.showsReadings, ontoggle },
          h("summary", {}, "Open meanings"),
          h("div", { class: "controls" }, ...readings),
        ),
    );
  }

  private value({ name, values, usual }: Choice): string {
    const own = this.set.get(name);
    return own !== undefined && (!values.length || values.includes(own)) ? own : usual;
  }

  private control(choice: Choice): HTMLElement {
    const pick = (value: string) => {
      this.set.set(choice.name, value);
      this.changed();
    };
    const [label, value] = [titled(choice.name.replace(/^(.+)\[(.+)]$/, "$1 ($2)")), this.value(choice)];
    if (choice.values.length)
      return select(
        label,
        choice.values.map((each) => [each, SPOKEN.get(each) ?? each.replaceAll("_", " ")]),
        value,
        pick,
      );
    const onchange = (event: Event) => pick((event.target as HTMLInputElement).value);
    return h("label", {}, h("span", {}, label), h("input", { value, size: 6, onchange, "data-id": label }));
  }
}
