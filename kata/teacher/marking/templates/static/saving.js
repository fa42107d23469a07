// Sends the entries' changes and asks how things stand, one request at a time.

import { entries } from "./entry.js";
import { reloadWithNotice, warn } from "./screen.js";
import { ask } from "./server.js";
import { isOfAnotherEdition, showState, showSummary, showTrouble } from "./status.js";

const TYPING_PAUSE_MS = 500;
const WATCH_MS = 1000;
const { saveUrl, stateUrl } = document.body.dataset;

const inState = (...states) => entries.filter(entry => states.includes(entry.state));
const reshapes = entry => "reshapes" in entry.element.dataset;
let queue = Promise.resolve();
let pause;
let leaving = 0;

export const isLeaving = () => leaving > 0;

export function saveAll() {
  for (const entry of inState("typing")) entry.show("waiting");
  showSummary();
  return queue = queue.then(send);
}

export async function leaveFor(url) {
  leaving += 1;
  await saveAll();
  location.assign(url);
  setTimeout(() => { leaving -= 1; }, 3 * WATCH_MS);  // the teacher may choose to stay
}

async function send() {
  const batch = inState("waiting", "failed");
  if (!batch.length) return;
  const edits = batch.map(entry => entry.edits);
  try {
    const reply = await (await ask(saveUrl, batch.map(entry => entry.send()))).json();
    batch.forEach((entry, index) => entry.receive(reply.outcomes[index], edits[index]));
    showState(reply);
    if (batch.some(entry => entry.state === "conflict")) warn("Nie zapisano: ten wpis zmieniono gdzie indziej. Wybierz wersję.");
    if (batch.some(entry => reshapes(entry) && entry.state === "saved") && isOfAnotherEdition()) reloadWithNotice();
  } catch (error) {
    batch.forEach((entry, index) => entry.receive({ status: "failed", message: error.message }, edits[index]));
    showSummary();
  }
  document.dispatchEvent(new Event("saved"));
}

async function watchServer() {
  const look = () => ask(stateUrl).then(reply => reply.json()).then(showState, error => showTrouble(error.message));
  await (queue = queue.then(send).then(look));
  setTimeout(watchServer, WATCH_MS);
}

function watch(entry) {
  const onClick = (selector, action) => entry.element.querySelector(selector).addEventListener("click", () => {
    action();
    saveAll();
  });
  entry.element.addEventListener("input", event => {
    entry.edit("typing");
    showSummary();
    clearTimeout(pause);
    // Half of a number or of an address is another one.
    if (event.target.matches("textarea")) pause = setTimeout(saveAll, TYPING_PAUSE_MS);
  });
  entry.element.addEventListener("change", saveAll);
  entry.element.addEventListener("focusout", saveAll);
  onClick(".outdated button", () => entry.edit());
  onClick(".mine", () => entry.keepMine());
  onClick(".theirs", () => entry.keepTheirs());
}

function saveOnLeaving(event) {
  const batch = inState("typing", "waiting", "failed");
  if (batch.length) ask(saveUrl, batch.map(entry => entry.send()), true).catch(() => {});
  if (entries.some(entry => entry.hasFailed)) event.preventDefault();
}

entries.forEach(watch);
addEventListener("beforeunload", saveOnLeaving);
saveAll();
setTimeout(watchServer, WATCH_MS);
