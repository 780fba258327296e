// What the state should have been, and the test that says so.

import { conversation } from "./conversation.js";
import { ontology } from "./ontology.js";

export const valuesOf = (state, slot) => [state[slot] ?? []].flat();

// `dst eval` ignores case and the order of a list.
const without = (values, others) =>
  values.filter((value) => !others.some((other) => other.toLowerCase() === value.toLowerCase()));
const differ = (these, those) => without(these, those).length + without(those, these).length > 0;

export const differingSlots = (one, other) =>
  Object.keys({ ...one, ...other }).filter((slot) => differ(valuesOf(one, slot), valuesOf(other, slot)));

/** `expected`, with what the tracker did between two turns done to it too. */
function followed(expected, before, after) {
  const state = { ...expected };
  for (const slot of differingSlots(before, after)) {
    const [old, held] = [valuesOf(before, slot), valuesOf(after, slot)];
    const added = without(held, old);
    const kept = without(valuesOf(expected, slot), [...without(old, held), ...added, "dontcare"]);
    state[slot] = Array.isArray(after[slot]) ? [...kept, ...added] : after[slot];
  }
  return state;
}

/** For each turn. A correction holds for later turns too, until the tracker changes that slot. */
export function expectedStates() {
  let [expected, before] = [{}, {}];
  return conversation.results.map(({ state }, n) => {
    const whole = conversation.turns[n].label ?? followed(expected, before, state);
    expected = Object.fromEntries(
      Object.entries(whole).filter(([slot, held]) => held?.length && ontology.slots.has(slot)),
    );
    before = state;
    return expected;
  });
}

export function asTest(id) {
  const states = expectedStates();
  const turns = conversation.turns.flatMap(({ system, user }, n) => [
    ...(system ? [{ speaker: "system", text: system }] : []),
    { speaker: "user", text: user, state: states[n] },
  ]);
  return { id, now: `${conversation.now}:00`, turns };
}
