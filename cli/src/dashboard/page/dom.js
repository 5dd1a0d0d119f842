// Making elements. A string only ever becomes a text node or the value of an attribute.

/** Characters that do not show, or that reorder their neighbours. The two joiners belong to ordinary writing. */
const UNSEEN = /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** @param {string} text */
export const visible = (text) => text.replace(UNSEEN, (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16)}}`);

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child instanceof Node) return [child];
  return child || child === 0 ? [visible(String(child))] : [];
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export const fill = (element, ...children) => element.replaceChildren(...nodesOf(children));

/**
 * @param {string} selector A tag and its classes, such as `p.note`.
 * @param {Child[]} children
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length > 0) element.className = classes.join(" ");
  fill(element, children);
  return element;
}

/**
 * Sets attributes, and removes those that are undefined.
 * @param {HTMLElement} element
 * @param {Record<string, string | number | boolean | undefined>} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, visible(String(value)));
  }
  return element;
}

/**
 * @param {string} selector
 * @param {Child} label
 * @param {() => void} press
 */
export function button(selector, label, press) {
  const element = set(h(selector, label), { type: "button" });
  element.addEventListener("click", press);
  return element;
}

/** @param {string} id One that `body.html` has. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {KeyboardEvent} event */
export const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;
