// Calls to the server. Paths are relative, so that a proxy may serve the page under a prefix.

import { ask, field, input } from "./dialogs.js";
import { byId, h } from "./dom.js";

const TOKENS = {
  track: ["Tracking token", "The server's DST_TRACK_TOKEN, to chat."],
  edit: ["Editing token", "The server's DST_EDIT_TOKEN, to change the ontology."],
};

const held = (role) => sessionStorage.getItem(`dst-${role}-token`);

export const hasTokens = () => Object.keys(TOKENS).some(held);

/** The roles whose token a request can use, as the server's guard has them. */
function rolesFor(method, path) {
  if (!path.startsWith("ontology")) return ["track"];
  return method === "GET" ? ["track", "edit"] : ["edit"];
}

let asking = null;

/** Requests that are refused together share one form. */
export function askForTokens(reason = "They are kept until this tab is closed.", wanted = "track") {
  byId("tokens").hidden = false;
  const fields = Object.entries(TOKENS).map(([role, [label, hint]]) => {
    const rules = {
      type: "password",
      autocomplete: "new-password",
      pattern: "\\s*[!-~]*\\s*",
      title: "ASCII with no spaces",
      autofocus: role === wanted,
    };
    return field(label, input(role, held(role), rules), hint);
  });
  asking ??= ask("Tokens", [h("p.muted", reason), fields], "Use", (given) => {
    for (const role in TOKENS) sessionStorage.setItem(`dst-${role}-token`, given[role].trim());
  }).finally(() => (asking = null));
  return asking;
}

async function send(method, path, body, token) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? body.type : "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  try {
    return await fetch(`v1/${path}`, { method, headers, body: isFile ? body : JSON.stringify(body) });
  } catch {
    throw new Error("The server does not answer. Check that dst serve is running, and try again.");
  }
}

/** The answer's JSON, or its text if it is not JSON. A missing or wrong token is asked for, and the call made again. */
export async function request(method, path, body) {
  const roles = rolesFor(method, path);
  const token = roles.map(held).find(Boolean);
  const response = await send(method, path, body, token);
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const answer = await (isJson ? response.json() : response.text());
  if (response.ok) return answer;
  // A 403 may also be about the host or origin, which no token mends.
  if (response.status === 401 || (response.status === 403 && answer.detail?.includes("_TOKEN"))) {
    const needed = `This needs the server's ${roles.map((role) => TOKENS[role][0].toLowerCase()).join(" or ")}.`;
    const reason = token ? `That token was refused. ${needed}` : needed;
    if (await askForTokens(reason, roles[0])) return request(method, path, body);
    throw new Error(`${needed} Give it under Tokens.`);
  }
  throw new Error(answer.detail ?? `The server answered ${response.status}. Its log may have the cause.`);
}

export const slotPath = (slot) => `slots/${encodeURIComponent(slot)}`;

export const readOntology = (path, query) => request("GET", `ontology/${path}?${new URLSearchParams(query)}`);
