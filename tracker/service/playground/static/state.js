// The state after the selected turn: what is held, how surely, on what evidence, and what was not taken.

import { attentionMap } from "./attention.js";
import { conversation, setLabel } from "./conversation.js";
import { correct } from "./correcting.js";
import { button, byId, fill, h, percent } from "./dom.js";
import { addSynonym, listValue } from "./editing.js";
import { differingSlots, expectedStates, valuesOf } from "./labels.js";
import { tint } from "./ontology.js";

const DOUBTFUL = 0.7;
const MOST_ALTERNATIVES = 3;
const REASONS = {
  unlisted: "is not in the slot's list",
  out_of_range: "is outside the slot's bounds",
  ambiguous: "has more than one reading",
  range: "is a stretch, where one value is needed",
  several: "is more than the one value that the slot holds",
  uncertain: "is under the server's minimum confidence",
};

const slotName = (slot) => h("span.slot", tint(slot), slot);
const quoted = (text) => h("q", h("bdi", text));
const listButton = (slot, value) =>
  button("List it", () => listValue(slot, value), {
    class: "offer",
    "aria-label": `List ${value} in ${slot}`,
    title: "Add it to the ontology, and replay",
  });

/** The change that gave the slot this value, with the turn that made it. */
function origin(slot, value, n) {
  const changes = conversation.results
    .slice(0, n + 1)
    .flatMap((result, turn) => result.changes.map((change) => ({ ...change, turn })));
  return changes.findLast(
    (change) => change.slot === slot && change.value === value && change.op !== "remove",
  );
}

function alternatives(beliefs, held) {
  const others = beliefs.filter(({ value }) => (value === null ? held.length : !held.includes(value)));
  return others
    .slice(0, MOST_ALTERNATIVES)
    .map(({ value, p }) => `${value ?? "unset"} (${percent(p)})`)
    .join(", ");
}

function heldRow(slot, value, n) {
  const { state, beliefs } = conversation.results[n];
  const [change, held] = [origin(slot, value, n), valuesOf(state, slot)];
  const p = beliefs[slot]?.find((belief) => belief.value === value)?.p ?? change.confidence;
  const others = value === held.at(-1) && alternatives(beliefs[slot] ?? [], held);
  const words = change.evidence?.text;
  return h(
    change.turn === n ? "tr.fresh" : "tr",
    h("th", { scope: "row" }, slotName(slot)),
    h(
      "td",
      change.relation && h("span.muted", change.relation.replace("_", " ")),
      h("strong", h("bdi", value)),
      change.listed === false && [h("span.badge.warn", "unlisted"), listButton(slot, value)],
      others && h("small", `or ${others}`),
    ),
    h("td.source", words && quoted(words), h("span", `turn ${change.turn + 1}`)),
    h("td.sure", h("span.gauge", { "--p": p, "data-doubtful": p < DOUBTFUL }), percent(p)),
  );
}

function heldTable(n) {
  const { state } = conversation.results[n];
  const rows = Object.keys(state).flatMap((slot) =>
    valuesOf(state, slot).map((value) => heldRow(slot, value, n)),
  );
  const head = h(
    "tr",
    h("th", "Slot"),
    h("th", "Value"),
    h("th.source", "Evidence"),
    h("th.sure", "Confidence"),
  );
  return rows.length ? h("table.held", h("thead", head), h("tbody", rows)) : h("p.muted", "No slot is set.");
}

function rejection({ slot, text, reason, candidates }) {
  const asSynonym = (value) =>
    button(`It means ${value}`, () => addSynonym(slot, value, text), {
      title: "Add it as a synonym, and replay",
    });
  const readings = candidates.filter((value) => value !== text).join(", ");
  const more =
    reason === "unlisted"
      ? [listButton(slot, text), candidates.map(asSynonym)]
      : readings && h("span.muted", `read as ${readings}`);
  return h(
    "li",
    slotName(slot),
    h("span.grow", h("span", quoted(text), ` ${REASONS[reason] ?? reason}`), more),
  );
}

function nearMisses({ state, beliefs, rejected }) {
  const isShown = (slot) => slot in state || rejected.some((item) => item.slot === slot);
  const unset = Object.keys(beliefs).filter((slot) => !isShown(slot) && alternatives(beliefs[slot], []));
  return unset.map((slot) => h("li", slotName(slot), h("span.muted.grow", alternatives(beliefs[slot], []))));
}

function mistakes(n) {
  const [expected, { state }] = [expectedStates()[n], conversation.results[n]];
  const shown = (held, slot) => valuesOf(held, slot).join(", ") || "unset";
  return differingSlots(expected, state).map((slot) =>
    h(
      "li",
      slotName(slot),
      h("span", "should be ", h("strong", shown(expected, slot)), `, not ${shown(state, slot)}`),
    ),
  );
}

const group = (kind, title, items) =>
  items.length && h(`section.group.${kind}`, { "aria-label": title }, h("h3", title), h("ul", items));

function heading(n) {
  const { intent, domain, acts, requested } = conversation.results[n];
  const fact = (name, text) => text && h("span.badge", `${name} `, h("b", text));
  return h(
    "div.heading",
    h("h2", `After turn ${n + 1}`),
    intent ? fact("intent", `${intent.name} ${percent(intent.confidence)}`) : fact("domain", domain),
    fact("acts", acts.join(", ")),
    fact("asks for", requested.join(", ")),
    h(
      "span.end",
      conversation.turns[n].label && button("Drop correction", () => setLabel(n, null), { class: "quiet" }),
      button("Correct", () => correct(n)),
    ),
  );
}

export function drawState() {
  const n = conversation.selected;
  const result = conversation.results[n];
  if (!result) {
    const hint = conversation.turns.length
      ? "These turns are not tracked yet. Choose Replay."
      : "The state appears here, with the words that gave each value.";
    return fill(byId("state"), h("p.empty", hint));
  }
  const botLines = conversation.turns.slice(0, n + 1).filter((turn) => turn.system);
  fill(
    byId("state"),
    heading(n),
    heldTable(n),
    group("bad", "Your correction", mistakes(n)),
    group("warn", "Rejected", result.rejected.map(rejection)),
    group(
      "plain",
      "Refused by the user",
      result.refused.map(({ slot, value }) => h("li", slotName(slot), h("bdi", value))),
    ),
    attentionMap(result.attention, n + botLines.length),
    group("plain", "Considered, but unset", nearMisses(result)),
  );
}
