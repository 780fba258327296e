// The line at the foot of the page, which says what was done or what went wrong.

import { action, button, byId, fill, h } from "./dom.js";

export function dismiss() {
  fill(byId("error"));
  fill(byId("notice"));
}

function show(id, text, extra) {
  dismiss();
  fill(byId(id), h("span", text), extra, action("×", "Dismiss", dismiss));
}

export const tell = (text, undo) => show("notice", text, undo && button("Undo", undo));

export const complain = (error) => show("error", error.message);
