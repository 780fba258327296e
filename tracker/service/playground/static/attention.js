// Each slot's attention over the words of one exchange, as a heat map.

import { button, counted, h, percent } from "./dom.js";
import { tint } from "./ontology.js";

const NOTICEABLE = 0.05;
const FEWEST_SLOTS = 4;
// With more letters than fit across the panel, the words are stood on end.
const MOST_LEVEL = 64;
const MOST_WORDS = 300;

let showsAll = false;

function row(slot, weights, words, userStarts) {
  const cells = words.map(({ text }, n) =>
    h(n && n === userStarts ? "td.reply" : "td", {
      "--p": weights[n],
      title: `${slot} on “${text}”: ${percent(weights[n])}`,
    }),
  );
  return h("tr", tint(slot), h("th", { scope: "row" }, h("span.slot", slot)), cells);
}

/** `userTurn` is the place of the user's message among those of both speakers. */
export function attentionMap(attention, userTurn) {
  const first = Math.max(0, attention.words.length - MOST_WORDS);
  const words = attention.words.slice(first);
  const slots = Object.entries(attention.slots)
    .map(([slot, weights]) => ({ slot, weights: weights.slice(first), peak: Math.max(...weights) }))
    .sort((a, b) => b.peak - a.peak);
  if (!words.length || !slots.length) return null;

  const lively = slots.filter(({ peak }) => peak >= NOTICEABLE);
  // In the order of the words that they take, which draws a diagonal.
  lively.sort((a, b) => a.weights.indexOf(a.peak) - b.weights.indexOf(b.peak));
  const shown = [...lively, ...slots.slice(lively.length, showsAll ? undefined : FEWEST_SLOTS)];
  const isUsers = (word) => word.turn === userTurn;
  const head = words.map((word) =>
    h(isUsers(word) ? "th" : "th.muted", { scope: "col" }, h("span", word.text)),
  );
  const rows = shown.map(({ slot, weights }) => row(slot, weights, words, words.findIndex(isUsers)));
  const isLong = words.reduce((sum, { text }) => sum + Math.max(3, text.length), 0) > MOST_LEVEL;

  function toggle() {
    showsAll = !showsAll;
    dispatchEvent(new Event("conversation"));
  }
  const more = button(showsAll ? "Fewer slots" : `All ${counted(slots.length, "slot")}`, toggle, {
    id: "all-slots",
    class: "quiet end",
  });
  return h(
    "section.attention",
    { "aria-label": "Attention" },
    h(
      "div.heading",
      h("h3", "Attention"),
      h("small", `how strongly each slot claims each ${first ? `of the last ${MOST_WORDS} words` : "word"}`),
      (showsAll || shown.length < slots.length) && more,
    ),
    h(
      "div.wide",
      h(isLong ? "table.upright" : "table", h("thead", h("tr", h("td"), head)), h("tbody", rows)),
    ),
  );
}
