/** Elements are only ever made here, from text nodes, so that no text of a user's becomes markup. */

type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

function dressed<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as EventListener);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : `${value}`);
  }
  return fill(element, ...children);
}

export function fill<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

/** Fills it anew, and gives the keyboard's focus to the control that takes the place of the one that had it. */
export function redraw(element: HTMLElement, ...children: Child[]): void {
  const active = document.activeElement;
  const [hadFocus, id] = [element.contains(active), active?.getAttribute("data-id")];
  fill(element, ...children);
  if (!hadFocus) return;
  const controls = [...element.querySelectorAll<HTMLElement>("[data-id]:not(:disabled)")];
  (controls.find((each) => each.dataset.id === id) ?? controls[0])?.focus({ preventScroll: true });
}

export const h = <K extends keyof HTMLElementTagNameMap>(tag: K, attributes: Attributes = {}, ...children: Child[]) =>
  dressed(document.createElement(tag), attributes, children);

export const svg = (tag: string, attributes: Attributes = {}, ...children: Child[]) =>
  dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label: string, onclick: () => unknown, attributes: Attributes = {}) =>
  h("button", { type: "button", "data-id": label, onclick, ...attributes }, label);

/** What makes anything else work as a button does. */
export const pressable = (act: () => unknown): Attributes => ({
  role: "button",
  tabindex: 0,
  onclick: (event: Event) => {
    event.stopPropagation();
    act();
  },
  onkeydown: (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    event.stopPropagation();
    act();
  },
});

export function select(label: string, options: [string, string][], value: string, pick: (value: string) => unknown) {
  const onchange = () => pick(list.value);
  const entries = options.map(([own, text]) => h("option", { value: own, selected: own === value }, text));
  const list: HTMLSelectElement = h("select", { onchange, "data-id": label }, ...entries);
  return h("label", {}, h("span", {}, label), list);
}

/** A message, with what stands in backticks as code. */
export const worded = (text: string): Child[] =>
  text.split("`").map((part, at) => (at % 2 ? h("code", {}, part) : part));
export const waiting = (text: string) => h("p", { class: "waiting", role: "status" }, text);
export const empty = (text: string) => h("p", { class: "empty" }, ...worded(text));
export const trouble = (error: unknown) => h("p", { class: "trouble", role: "alert" }, ...worded(reasonOf(error)));
export const reasonOf = (error: unknown) => (error instanceof Error ? error.message : `${error}`);
export const titled = (name: string) => name.charAt(0).toUpperCase() + name.slice(1).replace(/[-_]/g, " ");
