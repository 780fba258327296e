// The conversation as bubbles, with the evidence marked.

import { conversation, selectTurn } from "./conversation.js";
import { byId, fill, h } from "./dom.js";
import { differingSlots, expectedStates } from "./labels.js";
import { ontology, shortName, tint } from "./ontology.js";

const SIGNS = { set: "=", add: "+", remove: "−", clear: "cleared" };

/** What a turn did, as `{kind, slot, text, evidence}`. */
const findings = ({ changes, rejected, refused }) => [
  ...changes.map((change) => {
    const kind = change.op === "remove" || change.op === "clear" ? "dropped" : "taken";
    return { ...change, kind, text: `${SIGNS[change.op]} ${change.value ?? ""}`.trim() };
  }),
  ...rejected.map((item) => ({
    ...item,
    kind: "rejected",
    text: `rejected: ${item.reason.replaceAll("_", " ")}`,
  })),
  ...refused.map((item) => ({ ...item, kind: "dropped", text: `≠ ${item.value}` })),
];

/** Offsets count code points, where a string's own indexes count an emoji twice. Marks may overlap. */
function marked(text, marks) {
  const points = [...text];
  const edges = marks.flatMap(({ evidence }) => [evidence.start, evidence.end]);
  const cuts = [...new Set([0, ...edges, points.length])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, n) => {
    const words = points.slice(cuts[n], end).join("");
    const over = marks.filter(({ evidence }) => evidence.start < end && end <= evidence.end);
    const title = over.map((mark) => `${mark.slot} ${mark.text}`).join("\n");
    return over.length ? h(`mark.${over[0].kind}`, { title, ...tint(over[0].slot) }, words) : words;
  });
}

const chip = ({ kind, slot, text }) =>
  h(`span.chip.${kind}`, { title: slot, ...tint(slot) }, `${shortName(slot)} ${text}`);

/** A starting point from the user's own ontology. */
function welcome() {
  const topics = ontology.domains.slice(0, 5).map((domain) => h("li", domain.description || domain.name));
  return h(
    "div.empty",
    h("h2", "Talk as your user would"),
    h("p", "Give the bot's line too when the reply depends on it, as “four” does on “For how many?”."),
    topics.length
      ? [h("p", "This ontology covers:"), h("ul", topics)]
      : ontology.revision !== null && h("p", "Add a slot under Ontology to begin."),
  );
}

export function drawChat() {
  const { turns, results, selected } = conversation;
  const [found, expected] = [results.map(findings), expectedStates()];
  // Evidence may lie in an earlier turn, as when the user takes up an offer.
  const marks = Map.groupBy(
    found.flat().filter((item) => item.evidence),
    (item) => item.evidence.turn,
  );
  let position = 0;
  const bubble = (speaker, text) =>
    h(`span.bubble.${speaker}`, { dir: "auto" }, marked(text, marks.get(position++) ?? []));
  const drawn = turns.map(({ system, user }, n) => {
    const isWrong = results[n] && differingSlots(expected[n], results[n].state).length > 0;
    const chips = [found[n]?.map(chip), isWrong && h("span.chip.wrong", "differs from your correction")];
    const attributes = {
      id: `turn-${n}`,
      "aria-current": n === selected && "true",
      tabindex: n === selected ? 0 : -1,
      onclick: () => selectTurn(n),
    };
    return h(
      "button.turn",
      attributes,
      h("span.number", `${n + 1}`),
      system && bubble("system", system),
      bubble("user", user),
      h("span.chips", chips),
    );
  });
  const list = byId("turns");
  const hasGrown = drawn.length > list.querySelectorAll(".turn").length;
  fill(list, drawn.length ? drawn : welcome());
  if (hasGrown) list.scrollTop = list.scrollHeight;
}

export function moveInChat(event) {
  const last = conversation.turns.length - 1;
  const target = {
    ArrowUp: conversation.selected - 1,
    ArrowDown: conversation.selected + 1,
    Home: 0,
    End: last,
  }[event.key];
  if (target === undefined || target < 0 || target > last) return;
  event.preventDefault();
  selectTurn(target);
  byId(`turn-${target}`).focus();
}
