// Making and finding elements. Text only ever becomes text nodes, so none of it can be markup.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @type {(selector: string) => HTMLElement} */
export const part = (selector) => find(selector, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
export function html(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Node[]) => SVGElement} */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(game: string, letter: string) => SVGElement} */
export function picture(game, letter) {
  const attributes = { class: "piece", viewBox: "0 0 100 100", "aria-hidden": "true" };
  return svg("svg", attributes, svg("use", { href: `#kwet-${game}-${letter}` }));
}

/** @type {(text: string) => string} */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(element: HTMLElement, error: unknown) => void} */
export function showError(element, error) {
  element.hidden = !(error instanceof Error);
  element.textContent = error instanceof Error ? capitalised(error.message) : "";
}

/** @type {(selector: string, text: string) => void} Screen readers repeat a text that is set again. */
export function say(selector, text) {
  if (part(selector).textContent !== text) part(selector).textContent = text;
}

/** @type {(selector: string, action: (event: MouseEvent) => unknown) => void} */
export function onPress(selector, action) {
  part(selector).addEventListener("click", (event) => {
    event.preventDefault();
    if (part(selector).ariaDisabled !== "true") action(event);
  });
}

/** @type {(file: File) => void} */
export function download(file) {
  html("a", { href: URL.createObjectURL(file), download: file.name }).click();
}

const DOUBLE_TAP = { ms: 600, pixels: 30 };

/** @type {(tap: MouseEvent) => void} Ignores the second half of a double tap, which would land on whatever the first uncovers. */
export function shield(tap) {
  if (tap.detail === 0) return;
  const options = { capture: true, signal: AbortSignal.timeout(DOUBLE_TAP.ms) };
  for (const type of /** @type {const} */ (["pointerdown", "click"])) {
    /** @type {(event: MouseEvent) => void} */
    const ignore = (event) => {
      if (!event.isTrusted || Math.hypot(event.x - tap.x, event.y - tap.y) > DOUBLE_TAP.pixels) return;
      event.stopPropagation();
      event.preventDefault();
    };
    addEventListener(type, ignore, options);
  }
}
