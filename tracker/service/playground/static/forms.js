// The editor's forms. Each makes one edit, so that one Undo takes it back.

import { request, slotPath } from "./api.js";
import { ask, checkbox, field, input, lines, select } from "./dialogs.js";
import { download, h } from "./dom.js";
import { addSynonym, edit } from "./editing.js";

const TYPES = ["entity", "categorical", "text", "number", "date", "time", "boolean"];
const FORMATS = {
  json: "application/json",
  yaml: "application/yaml",
  yml: "application/yaml",
  csv: "text/csv",
  tsv: "text/tab-separated-values",
  txt: "text/plain",
};

const required = (name, value) => input(name, value, { required: true });
const description = (value) =>
  field(
    "Description",
    input("description", value),
    "The tracker reads names and descriptions, so use plain words.",
  );

function optionsOfType(slot) {
  const bound = (label, name) => field(label, input(name, slot[name], { type: "number", step: "any" }));
  const hour = (label, name, n) => field(label, input(name, slot.hours?.[n], { type: "time" }));
  return {
    text: () => field("Format", select("format", ["", "digits", "code", "email"], slot.format)),
    number: () => h("div.pair", bound("Minimum", "min"), bound("Maximum", "max")),
    date: () => field("Direction", select("direction", ["future", "past"], slot.direction)),
    time: () => h("div.pair", hour("Usually from", "first", 0), hour("Until", "last", 1)),
  };
}

function slotFields(slot) {
  const [type, ofType] = [select("type", TYPES, slot.type), optionsOfType(slot)];
  const options = h("div", ofType[type.value]?.() ?? "");
  type.onchange = () => options.replaceChildren(ofType[type.value]?.() ?? "");
  return [
    description(slot.description),
    field("Type", type, "An entity keeps a value that is not listed. A categorical slot rejects it."),
    options,
    field(
      "Values from",
      input("values_from", slot.values_from),
      "Optional: another slot, whose list this one shares.",
    ),
    checkbox("multiple", "Holds a list", slot.multiple),
    checkbox("dontcare", "Takes “no preference”", slot.dontcare ?? true),
  ];
}

/** Null restores a default, so the options of a former type go. */
function slotOptions(given) {
  const { type, first, last } = given;
  const optional = ["description", "values_from", "format", "direction"].map((name) => [
    name,
    given[name]?.trim() || null,
  ]);
  const bounds = ["min", "max"].map((name) => [name, given[name] ? Number(given[name]) : null]);
  const flags = { multiple: "multiple" in given, dontcare: "dontcare" in given };
  return {
    type,
    hours: first || last ? [first, last] : null,
    ...flags,
    ...Object.fromEntries([...optional, ...bounds]),
  };
}

const idField = (kind, domain) =>
  field(
    "Id",
    required("id", domain ? `${domain}-` : ""),
    kind === "slot" ? "As domain-slot. A new domain name creates the domain." : `As domain-${kind}.`,
  );

export const addSlot = (domain) =>
  ask("Add a slot", [idField("slot", domain), slotFields({})], "Add", (given) =>
    edit("POST", "slots", { id: given.id, ...slotOptions(given) }, `Added ${given.id}.`),
  );

export const editSlot = (slot) =>
  ask(`Edit ${slot.id}`, slotFields(slot), "Save", (given) =>
    edit("PATCH", slotPath(slot.id), slotOptions(given), `Changed ${slot.id}.`),
  );

export const addIntent = (domain) =>
  ask("Add an intent", [idField("intent", domain), description()], "Add", (given) =>
    edit("POST", "intents", given, `Added ${given.id}.`),
  );

export const describeDomain = ({ name, description: text }) =>
  ask(`Describe ${name}`, description(text), "Save", (given) =>
    edit("POST", "domains", { name, ...given }, `Changed ${name}.`),
  );

export const remove = (kind, id) =>
  ask(
    `Remove the ${kind} ${id}?`,
    h("p.muted", "All that belongs to it goes too, for every user of this store."),
    "Remove",
    () => edit("DELETE", `${kind}s/${encodeURIComponent(id)}`, undefined, `Removed ${id}.`),
  );

export const addValues = (slot) =>
  ask(
    `Add values to ${slot}`,
    field("Values", h("textarea", { name: "values", rows: 5, required: true }), "One a line."),
    "Add",
    ({ values }) => edit("POST", `${slotPath(slot)}/values`, { values: lines(values) }, `Added to ${slot}.`),
  );

export const renameValue = (slot, old) =>
  ask(`Rename “${old}”`, field("New name", required("name", old)), "Rename", ({ name }) =>
    edit("PATCH", `${slotPath(slot)}/values`, { old, new: name }, `Renamed “${old}” to “${name}”.`),
  );

export const askForSynonym = (slot, value) =>
  ask(`Add a synonym of “${value}”`, field("Synonym", required("synonym")), "Add", ({ synonym }) =>
    addSynonym(slot, value, synonym),
  );

export function importFile(slot) {
  const accept = Object.keys(FORMATS)
    .map((suffix) => `.${suffix}`)
    .join(",");
  const hint = slot
    ? "A value a line, or a table with a value column."
    : "An ontology in JSON or YAML, or a table with slot and value columns.";
  const chooser = field(
    "File",
    h("input", { name: "file", type: "file", accept, required: true }),
    `${hint} It is merged in, and nothing is removed.`,
  );
  return ask(slot ? `Import into ${slot}` : "Import", chooser, "Import", ({ file }) => {
    const type = FORMATS[file.name.split(".").at(-1).toLowerCase()];
    if (!type) throw new Error(`The file's name does not tell its format. End it in one of ${accept}.`);
    return edit(
      "POST",
      `import?${new URLSearchParams(slot ? { slot } : {})}`,
      new Blob([file], { type }),
      `Imported ${file.name}.`,
    );
  });
}

export const exportFile = async () =>
  download("ontology.yaml", await request("GET", "ontology/export?format=yaml"));
