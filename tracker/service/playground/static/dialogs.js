// Forms in a modal dialog.

import { button, h } from "./dom.js";

export const field = (label, control, hint) =>
  h("div.field", h("label", h("span", label), control), hint && h("small", hint));

export const input = (name, value, attributes = {}) =>
  h("input", { name, value, dir: "auto", ...attributes });

export const select = (name, options, chosen) =>
  h(
    "select",
    { name },
    options.map((value) => h("option", { value, selected: value === chosen }, value || "any")),
  );

export const checkbox = (name, label, checked) =>
  h("label.check", h("input", { type: "checkbox", name, checked }), label);

export const lines = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** Resolves to whether `submit(fields)` went through. If it throws, the form stays, with the reason. */
export function ask(title, body, verb, submit) {
  const problem = h("p.notice.bad", { role: "alert" });
  const confirm = h("button.primary", verb);
  const cancel = button("Cancel", () => dialog.close());
  const form = h(
    "form",
    { autocomplete: "off", onsubmit },
    h("h2", title),
    body,
    problem,
    h("div.buttons", cancel, confirm),
  );
  const dialog = h("dialog", { "aria-label": title }, form);

  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit(Object.fromEntries(new FormData(form)));
      dialog.close("done");
    } catch (error) {
      problem.textContent = error.message;
    }
    confirm.disabled = false;
  }

  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    };
  });
}
