// The conversation: what was typed, which outlives a reload, and what the tracker made of it.

import { request } from "./api.js";
import { loadOntology, ontology } from "./ontology.js";

const KEY = "dst-conversation";

function localTime() {
  const now = new Date();
  return new Date(now - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 16);
}

/** A turn is `{system, user, label}`. `results` has the server's answer for each, unless a replay has failed. */
export const conversation = {
  now: localTime(),
  turns: [],
  ...JSON.parse(sessionStorage.getItem(KEY)),
  results: [],
};
conversation.selected = conversation.turns.length - 1;

function change(parts) {
  const { now, turns } = Object.assign(conversation, parts);
  dispatchEvent(new Event("conversation"));
  sessionStorage.setItem(KEY, JSON.stringify({ now, turns }));
}

let queue = Promise.resolve();

/** Each turn needs the answer to the last, however fast they are typed. */
function inOrder(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

/** Track the turns that `kept` has no answer for. On failure the conversation stays as it was. */
async function track(turns, kept, now = conversation.now) {
  const results = [...kept];
  for (const { system, user } of turns.slice(kept.length)) {
    const context = results.at(-1)?.context;
    results.push(
      await request("POST", "turn", { context, system: system || null, user, now, attention: true }),
    );
  }
  if (results.length && results.at(-1).ontology_revision !== ontology.revision) await loadOntology();
  const selected = turns.length === conversation.turns.length ? conversation.selected : turns.length - 1;
  change({ now, turns, results, selected });
}

export const say = (system, user) =>
  inOrder(() => track([...conversation.turns, { system, user }], conversation.results));

/** Resolves to the number of turns whose state came out otherwise. */
export const replay = (now) =>
  inOrder(async () => {
    const states = () =>
      conversation.results.map(({ state }) => JSON.stringify(Object.entries(state).sort()));
    const before = states();
    await track(conversation.turns, [], now);
    return states().filter((state, n) => state !== before[n]).length;
  });

export const takeBack = () =>
  inOrder(() => {
    const { turns, results } = conversation;
    change({
      turns: turns.slice(0, -1),
      results: results.slice(0, turns.length - 1),
      selected: turns.length - 2,
    });
    return turns.at(-1);
  });

/** Resolves to a function that brings the old conversation back. */
export const startAfresh = () =>
  inOrder(() => {
    const { now, turns } = conversation;
    change({ now: localTime(), turns: [], results: [], selected: -1 });
    return () => inOrder(() => track(turns, [], now));
  });

export const selectTurn = (selected) => change({ selected });

export const setLabel = (n, label) =>
  inOrder(() => change({ turns: conversation.turns.with(n, { ...conversation.turns[n], label }) }));
