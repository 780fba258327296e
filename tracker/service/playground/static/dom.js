// Building the page. A string only ever becomes a text node or an attribute's value.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter(Boolean);

/** `h("a.quiet", {href, onclick, "--hue": 20}, ...children)`. Attributes are optional; false and null are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

export const button = (text, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, text);

/** A small button among many alike, which `label` tells apart for a screen reader. */
export const action = (text, label, onclick) =>
  button(text, onclick, { class: "quiet", "aria-label": label, title: label });

/** Keeps the keyboard's place: on the control of the same name if there still is one, or else on the parent. */
export function fill(parent, ...children) {
  const name = (node) => node.id || node.getAttribute("aria-label") || node.textContent;
  const focused = parent.contains(document.activeElement) && document.activeElement;
  parent.replaceChildren(...present(children));
  if (!focused) return;
  const twin = [...parent.querySelectorAll("button:enabled, input, summary")].find(
    (node) => name(node) === name(focused),
  );
  (twin ?? parent).focus({ preventScroll: true });
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// A rounded 100% would claim a certainty that the model never has.
export const percent = (p) => `${Math.min(99, Math.round(100 * p))}%`;
