// The ontology: its domains, one slot's values a page at a time, or what a search finds.

import { readOntology, slotPath } from "./api.js";
import { action, button, byId, counted, fill, h, percent } from "./dom.js";
import { edit, listValue } from "./editing.js";
import * as forms from "./forms.js";
import { ontology, tint } from "./ontology.js";

const PAGE = 50;
const MATCHES = 20;
const DEEPEST_OFFSET = 100_000;
const MOST_DOMAINS_OPEN = 5;

const place = { slot: null, offset: 0 };
const isOpen = new Map();
let draws = 0;

function go(slot, offset = 0) {
  Object.assign(place, { slot, offset });
  byId("search").value = "";
  byId("editor").scrollTop = 0;
  return drawEditor();
}

const slotLink = (id) => button(id, () => go(id), { class: "slot link", ...tint(id) });

function slotRow({ id }) {
  const { type, multiple, count, description } = ontology.slots.get(id);
  const size = count > 0 && `, ${counted(count, "value")}`;
  return h(
    "li",
    slotLink(id),
    h("span.muted.grow", description),
    h("small", type, multiple && " list", size),
  );
}

function domainBody(domain) {
  const intent = ({ name, description }) => {
    const id = `${domain.name}-${name}`;
    return h(
      "span.badge",
      { title: description },
      name,
      action("×", `Remove the intent ${id}`, () => forms.remove("intent", id)),
    );
  };
  return [
    h("ul.rows", domain.slots.map(slotRow)),
    h(
      "div.heading",
      domain.intents?.length && [h("small", "Intents"), domain.intents.map(intent)],
      h(
        "span.end",
        action("Add slot", `Add slot to ${domain.name}`, () => forms.addSlot(domain.name)),
        action("Add intent", `Add intent to ${domain.name}`, () => forms.addIntent(domain.name)),
        action("Describe", `Describe ${domain.name}`, () => forms.describeDomain(domain)),
        action("Remove", `Remove the domain ${domain.name}`, () => forms.remove("domain", domain.name)),
      ),
    ),
  ];
}

/** A domain's slots are drawn when it is opened, since there may be thousands. */
function domainSection(domain) {
  const open = isOpen.get(domain.name) ?? ontology.domains.length <= MOST_DOMAINS_OPEN;
  const body = h("div", open && domainBody(domain));
  const ontoggle = ({ target }) => {
    isOpen.set(domain.name, target.open);
    if (!body.hasChildNodes()) fill(body, domainBody(domain));
  };
  return h(
    "details",
    { open, ontoggle },
    h("summary", h("strong", domain.name), " ", h("span.muted", domain.description)),
    body,
  );
}

function overview() {
  const size = `${counted(ontology.domains.length, "domain")}, ${counted(ontology.slots.size, "slot")}`;
  const tools = [
    button("Add slot", () => forms.addSlot()),
    button("Import", () => forms.importFile()),
    button("Export", forms.exportFile),
  ];
  return [h("div.heading", h("h2", size), h("span.end", tools)), ontology.domains.map(domainSection)];
}

function valueRow(slot, value, synonyms, note) {
  const path = slotPath(slot);
  const dropSynonym = (synonym) =>
    edit("DELETE", `${path}/synonyms`, { value, synonyms: [synonym] }, `Removed the synonym “${synonym}”.`);
  const chips = synonyms.map((synonym) =>
    h(
      "span.badge",
      h("bdi", synonym),
      action("×", `Remove the synonym ${synonym}`, () => dropSynonym(synonym)),
    ),
  );
  return h(
    "li",
    h("span.grow", h("strong", h("bdi", value)), chips, note),
    h(
      "span.end",
      action("Synonym", `Add a synonym of ${value}`, () => forms.askForSynonym(slot, value)),
      action("Rename", `Rename ${value}`, () => forms.renameValue(slot, value)),
      action("Remove", `Remove ${value}`, () =>
        edit("DELETE", `${path}/values`, { values: [value] }, `Removed “${value}” from ${slot}.`),
      ),
    ),
  );
}

async function valuePage({ id, count }) {
  if (!count) return h("p.empty", "This slot lists no values.");
  const last = Math.min(Math.floor((count - 1) / PAGE) * PAGE, DEEPEST_OFFSET);
  const offset = Math.min(place.offset, last);
  const { values } = await readOntology(`${slotPath(id)}/values`, { offset, limit: PAGE });
  const turn = (text, to) =>
    button(text, () => go(id, to), { class: "quiet", disabled: to < 0 || to > last || to === offset });
  const [from, to] = [offset + 1, offset + values.length].map((n) => n.toLocaleString("en"));
  const pager = [
    turn("First", 0),
    turn("Previous", offset - PAGE),
    turn("Next", offset + PAGE),
    turn("Last", last),
  ];
  return [
    last > 0 && h("div.heading", h("small", `${from} to ${to}`), h("span.end", pager)),
    h(
      "ul.rows",
      values.map((item) =>
        valueRow(id, item.value ?? item, item.synonyms ?? [], item.id && h("small", `id ${item.id}`)),
      ),
    ),
  ];
}

function slotHeading(slot) {
  const tools = [
    button("Add values", () => forms.addValues(slot.id)),
    button("Import", () => forms.importFile(slot.id)),
    button("Edit slot", () => forms.editSlot(slot)),
    button("Remove slot", () => forms.remove("slot", slot.id)),
  ];
  const facts = [
    slot.description,
    slot.type,
    counted(slot.count, "value"),
    slot.values_from && `shared with ${slot.values_from}`,
  ];
  return [
    h(
      "div.heading",
      action("‹ All", "All domains", () => go(null)),
      h("h2.slot", tint(slot.id), slot.id),
      h("span.end", tools),
    ),
    h("p.muted", facts.filter(Boolean).join(" · ")),
  ];
}

function matchRow({ slot, value, form, how, score }) {
  const why = h("small", how === "key" ? "same words" : `near ${how}, ${percent(score)}`);
  return valueRow(slot, value, form === value ? [] : [form], [!place.slot && slotLink(slot), why]);
}

async function found(text, slot) {
  const matches = await readOntology("search", { text, limit: MATCHES, ...(slot && { slot: slot.id }) });
  const named = slot
    ? []
    : [...ontology.slots.values()].filter(({ id }) => id.toLowerCase().includes(text.toLowerCase()));
  const isNew = slot && !matches.some(({ form }) => form.toLowerCase() === text.toLowerCase());
  return [
    isNew &&
      h(
        "p",
        button(`List “${text}”`, () => listValue(slot.id, text), { class: "offer" }),
      ),
    h("ul.rows", named.slice(0, MATCHES).map(slotRow), matches.map(matchRow)),
    !matches.length && !named.length && h("p.empty", "Nothing is listed that could match."),
  ];
}

export async function drawEditor() {
  if (byId("editor").hidden) return;
  const [draw, slot, text] = [++draws, ontology.slots.get(place.slot), byId("search").value.trim()];
  place.slot = slot?.id;
  byId("search").placeholder = slot
    ? `Search ${slot.id}, or type a new value`
    : "Search slots, and values by spelling or meaning";
  const body = await (text ? found(text, slot) : slot ? valuePage(slot) : overview());
  // A slow answer must not replace that of a later search.
  if (draw === draws) fill(byId("listing"), slot && slotHeading(slot), body);
}
