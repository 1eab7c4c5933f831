// Elements are only ever built from nodes and plain text, so nothing in a record becomes markup.

/**
 * @typedef {Node | string | null | undefined | false} Child
 * @typedef {Record<string, string | number | boolean | null | undefined>} Attributes
 */

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @template {Element} E
 * @param {E} element @param {Attributes | string} attributes A string is the class.
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  const all = typeof attributes === "string" ? { class: attributes || null } : attributes;
  for (const [name, value] of Object.entries(all)) {
    if (value === false || value === null || value === undefined) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes | string} attributes @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes | string} attributes @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Attributes | string} attributes @param {() => unknown} action @param {Child[]} children */
export function button(attributes, action, ...children) {
  const element = html("button", attributes, ...children);
  element.type = "button";
  element.addEventListener("click", () => action());
  return element;
}

/** @param {string} name @param {Child[]} controls */
export function field(name, ...controls) {
  return html("label", "field", html("span", "", name), ...controls);
}

/** @param {string} name @param {[string, string][]} options Values and labels. @param {string} value */
export function select(name, options, value) {
  const items = options.map(([value, label]) => html("option", { value }, label));
  const element = html("select", { name }, ...items);
  element.value = value;
  if (element.selectedIndex < 0) element.selectedIndex = 0;
  return element;
}

/** @param {string} name @param {number} value @param {number} max */
export function counter(name, value, max) {
  return html("input", { type: "number", name, value, min: 0, max, required: true });
}

/** Whether an event is meant for a field or a dialog. @param {Event} event */
export function isSpokenFor(event) {
  const fields = "input:not([type=checkbox]), textarea, select, dialog";
  const inField = event.target instanceof Element && event.target.closest(fields);
  return Boolean(inField) || event.defaultPrevented;
}

/**
 * Makes `cells` one stop for the Tab key, with the arrow keys moving among them.
 * @param {HTMLElement} group @param {() => HTMLElement[]} cells In reading order.
 */
export function rove(group, cells) {
  group.addEventListener("focusin", (event) => {
    for (const cell of cells()) cell.tabIndex = cell === event.target ? 0 : -1;
  });
  group.addEventListener("keydown", (event) => {
    const all = cells();
    const columns = all.filter((cell) => cell.offsetTop === all[0]?.offsetTop).length;
    const stride = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[
      event.key
    ];
    if (stride === undefined || !(event.target instanceof HTMLElement)) return;
    event.preventDefault();
    all[all.indexOf(event.target) + stride]?.focus();
  });
}
