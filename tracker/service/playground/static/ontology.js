// The ontology's domains and slots. Values stay on the server, which gives them a page or a search at a time.

import { request } from "./api.js";

export const ontology = { revision: null, domains: [], slots: new Map() };

export async function loadOntology() {
  const { revision, domains } = await request("GET", "ontology");
  const slots = domains
    .flatMap((domain) => domain.slots)
    .map((slot, place) => [slot.id, { type: "entity", ...slot, place }]);
  Object.assign(ontology, { revision, domains, slots: new Map(slots) });
  dispatchEvent(new Event("ontology"));
}

/** A slot's colour wherever it appears. The golden angle keeps neighbours apart. */
export const tint = (slot) => ({ "--hue": (250 + 137.5 * (ontology.slots.get(slot)?.place ?? 0)) % 360 });

export const shortName = (slot) => slot.slice(slot.indexOf("-") + 1);
