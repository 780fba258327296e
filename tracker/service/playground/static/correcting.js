// The forms that correct a turn's state and save the conversation as a test.

import { readOntology, request, slotPath } from "./api.js";
import { conversation, setLabel } from "./conversation.js";
import { ask, field, input } from "./dialogs.js";
import { action, button, counted, download, fill, h } from "./dom.js";
import { asTest, differingSlots, expectedStates, valuesOf } from "./labels.js";
import { tell } from "./notices.js";
import { ontology } from "./ontology.js";

const SUGGESTIONS = 50;

async function suggestions(slot, text) {
  const fixed = [
    ...(slot.type === "boolean" ? ["true", "false"] : []),
    ...(slot.dontcare === false ? [] : ["dontcare"]),
  ];
  const found =
    slot.count > SUGGESTIONS && text
      ? await readOntology("search", { slot: slot.id, text })
      : (await readOntology(`${slotPath(slot.id)}/values`, { limit: SUGGESTIONS })).values;
  return [...found.map((item) => item.value ?? item), ...fixed];
}

function valueRow(slotId = "", value = "") {
  const slot = input(null, slotId, {
    list: "slot-ids",
    placeholder: "slot",
    "aria-label": "Slot",
    required: true,
  });
  const held = input(null, value, {
    list: "slot-values",
    placeholder: "value",
    "aria-label": "Value",
    onfocus: suggest,
    oninput: suggest,
  });
  const row = h(
    "div.pair",
    slot,
    held,
    action("×", "Remove this value", () => row.remove()),
  );

  async function suggest() {
    const [known, text] = [ontology.slots.get(slot.value.trim()), held.value];
    const found = known ? await suggestions(known, text.trim()) : [];
    if (document.activeElement !== held || held.value !== text) return;
    fill(
      row.closest("form").querySelector("#slot-values"),
      found.map((option) => h("option", { value: option })),
    );
  }
  return row;
}

function stateIn(rows) {
  const state = new Map();
  for (const row of rows.children) {
    const [slot, value] = [...row.querySelectorAll("input")].map((control) => control.value.trim());
    if (value) state.set(slot, state.has(slot) ? [state.get(slot), value].flat() : value);
  }
  return Object.fromEntries(state);
}

export function correct(n) {
  const state = expectedStates()[n];
  const rows = h(
    "div.pairs",
    Object.keys(state).map((slot) => valuesOf(state, slot).map((value) => valueRow(slot, value))),
  );
  const add = () => rows.appendChild(valueRow()).querySelector("input").focus();
  const body = [
    h(
      "p.muted",
      "Give the whole state as it should be. A list takes a row for each value. Dates, times and numbers may be as said.",
    ),
    rows,
    button("Add a value", add),
    h(
      "datalist",
      { id: "slot-ids" },
      [...ontology.slots.keys()].map((value) => h("option", { value })),
    ),
    h("datalist", { id: "slot-values" }),
  ];
  return ask(`Correct turn ${n + 1}`, body, "Keep", async () => {
    await setLabel(
      n,
      await request("POST", "playground/label", { set: stateIn(rows), now: conversation.now }),
    );
  });
}

export function saveTest() {
  const { results } = conversation;
  const wrong = expectedStates().filter((state, n) => differingSlots(state, results[n].state).length).length;
  const body = [
    h(
      "p.muted",
      `Each turn is labelled with the state shown, and your corrections. The tracker now gets ${results.length - wrong} of ${counted(results.length, "turn")} right.`,
    ),
    field(
      "Name",
      input("name", "conversation", {
        required: true,
        pattern: "[\\p{L}\\p{N}_][\\p{L}\\p{N}_.\\-]*",
        title: "Letters, digits, dots, hyphens and underscores",
      }),
    ),
  ];
  return ask("Save as a test", body, "Save", ({ name }) => {
    // One line a dialogue, so that tests can be joined with `cat`.
    download(`${name}.jsonl`, `${JSON.stringify(asTest(name))}\n`);
    tell(`Saved. To run it: dst eval ${name}.jsonl`);
  });
}
