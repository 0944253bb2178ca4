/** @typedef {Record<string, string | number | boolean>} Attributes */
/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Strings become text nodes, so no name is ever read as markup.
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Child} label
 * @param {() => void} onClick
 * @param {Attributes} attributes
 */
export function button(label, onClick, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * @param {Element} toggle
 * @param {boolean} isPressed
 */
export function setPressed(toggle, isPressed) {
  toggle.setAttribute("aria-pressed", String(isPressed));
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export function find(selector, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof HTMLElement)) throw new Error(`The page has no ${selector}`);
  return element;
}

/** @param {string} text */
export function capitalised(text) {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}`;
}

/** @param {string} text */
export function sentence(text) {
  return capitalised(/[.?]$/.test(text) ? text : `${text}.`);
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}
