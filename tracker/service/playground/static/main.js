// Joins the page's controls to the modules.

import { askForTokens, hasTokens } from "./api.js";
import { drawChat, moveInChat } from "./chat.js";
import { conversation, replay, say, startAfresh, takeBack } from "./conversation.js";
import { saveTest } from "./correcting.js";
import { byId } from "./dom.js";
import { replayed } from "./editing.js";
import { drawEditor } from "./editor.js";
import { complain, dismiss, tell } from "./notices.js";
import { loadOntology, ontology } from "./ontology.js";
import { drawState } from "./state.js";

const TYPING_PAUSE_MS = 150;

const [system, user, clock] = ["system", "user", "now"].map(byId);
const tabs = [byId("state-tab"), byId("editor-tab")];

function draw() {
  const { turns, results, now } = conversation;
  drawChat();
  drawState();
  if (document.activeElement !== clock) clock.value = now;
  for (const id of ["new", "undo", "replay"]) byId(id).disabled = !turns.length;
  byId("save").disabled = !turns.length || results.length < turns.length;
}

function showTab(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  chosen.focus();
  drawEditor();
}

/** Ahead of whatever has been typed since, so that neither is lost. */
function putBack(turn) {
  system.value = `${turn.system} ${system.value}`.trim();
  user.value = `${turn.user} ${user.value}`.trim();
  user.focus();
}

async function send(event) {
  event.preventDefault();
  const turn = { system: system.value.trim(), user: user.value.trim() };
  user.focus();
  if (!turn.user) return;
  event.target.reset();
  dismiss();
  try {
    await say(turn.system, turn.user);
  } catch (error) {
    putBack(turn);
    throw error;
  }
}

async function load() {
  await loadOntology();
  await replay();
}

function onShortcut(event) {
  if (document.querySelector("dialog") || !(event.ctrlKey || event.metaKey) || event.key !== "k") return;
  event.preventDefault();
  showTab(tabs[1]);
  byId("search").focus();
}

// Every action is asynchronous, so this one listener reports the failure of any.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason);
});
addEventListener("keydown", onShortcut);
addEventListener("conversation", draw);
addEventListener("ontology", () => {
  Object.assign(byId("revision"), { hidden: false, textContent: `ontology revision ${ontology.revision}` });
  drawEditor();
});

byId("composer").onsubmit = send;
byId("composer").onkeydown = (event) => {
  const target = { ArrowUp: system, ArrowDown: user }[event.key];
  if (!target || event.isComposing) return;
  event.preventDefault();
  target.focus();
};
byId("turns").onkeydown = moveInChat;
byId("undo").onclick = async () => putBack(await takeBack());
byId("replay").onclick = async () => tell(await replayed());
byId("save").onclick = saveTest;
byId("new").onclick = async () => {
  const restore = await startAfresh();
  tell("Started a new conversation.", () => restore().then(dismiss));
  user.focus();
};
clock.onchange = () => clock.validity.valid && replay(clock.value);
clock.onblur = () => clock.validity.valid || (clock.value = conversation.now);

for (const tab of tabs) {
  tab.onclick = () => showTab(tab);
  tab.onkeydown = ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") showTab(tabs.find((other) => other !== tab));
  };
}
let pause;
byId("search").oninput = () => {
  clearTimeout(pause);
  pause = setTimeout(drawEditor, TYPING_PAUSE_MS);
};
byId("tokens").hidden = !hasTokens();
byId("tokens").onclick = async () => (await askForTokens()) && load().then(dismiss);

draw();
load();
