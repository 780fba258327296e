// An edit of the ontology, and the replay that shows what it does.

import { request, slotPath } from "./api.js";
import { conversation, replay } from "./conversation.js";
import { counted } from "./dom.js";
import { complain, tell } from "./notices.js";
import { loadOntology, ontology } from "./ontology.js";

/** Resolves to a sentence on what came of it. */
export async function replayed(now) {
  const changed = await replay(now);
  const { length } = conversation.turns;
  return length ? `Replayed ${counted(length, "turn")}: ${changed || "none"} changed.` : "";
}

async function undo(revision) {
  await loadOntology();
  if (ontology.revision !== revision) {
    throw new Error(
      "The ontology has been edited since, and undoing this would undo that too. See: dst ontology history",
    );
  }
  await edit(
    "POST",
    "revert",
    { revision: revision - 1 },
    `Went back to the content of revision ${revision - 1}.`,
  );
}

async function report(answer, done) {
  await loadOntology();
  const isChange = answer.added + answer.changed + answer.removed > 0;
  const sentences = [isChange ? done : "That changed nothing.", ...answer.notes, await replayed()];
  tell(sentences.join(" "), isChange && (() => undo(answer.revision)));
}

/** Throws only if the edit was not made, so that a form does not invite making it twice. */
export async function edit(method, path, body, done) {
  const answer = await request(method, `ontology/${path}`, body);
  await report(answer, done).catch((error) => complain(new Error(`${done} ${error.message}`)));
}

export const listValue = (slot, value) =>
  edit("POST", `${slotPath(slot)}/values`, { values: [value] }, `Listed “${value}” in ${slot}.`);

export const addSynonym = (slot, value, synonym) =>
  edit(
    "POST",
    `${slotPath(slot)}/synonyms`,
    { value, synonyms: [synonym] },
    `“${synonym}” now means “${value}”.`,
  );
