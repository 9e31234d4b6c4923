// Makes and finds elements. Text goes in as text nodes only, so that no name in a program becomes markup.

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function svgElement(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

export const hint = (text: string): HTMLElement => element("p", { className: "hint" }, text);

/** A radio button or a check box that looks like its label. */
export function choice(input: Partial<HTMLInputElement>, ...label: (Node | string)[]): HTMLLabelElement {
  return element("label", { className: "choice" }, element("input", input), ...label);
}

export function fillSelect(select: HTMLSelectElement, names: readonly string[], chosen: string): void {
  select.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
}

/** Fills a container with radio buttons, and gives the function that checks one. */
export function radioGroup<Key extends string>(
  id: string,
  labels: Readonly<Record<Key, string>>,
  choose: (key: Key) => void,
): (key: Key) => void {
  const keys = Object.keys(labels) as Key[];
  const choices = keys.map((key) => choice({ type: "radio", name: id, onchange: () => choose(key) }, labels[key]));
  byId(id).replaceChildren(...choices);
  return (key) => {
    choices[keys.indexOf(key)].querySelector("input")!.checked = true;
  };
}
