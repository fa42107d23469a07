// Sends the entries' changes, one request at a time, and shows what came of them.

import { Entry } from "./entry.js";
import { ask } from "./server.js";

const TYPING_PAUSE_MS = 500;

export const entries = [...document.querySelectorAll(".entry")].map(element => new Entry(element));
const inState = (...states) => entries.filter(entry => states.includes(entry.state));
let queue = Promise.resolve();
let pause;

export function saveAll() {
  for (const entry of inState("typing")) entry.show("waiting");
  return saveWaiting();
}

export function saveWaiting() {
  showSummary();
  return queue = queue.then(() => send(inState("waiting", "failed")));
}

async function send(batch) {
  if (!batch.length) return;
  const edits = batch.map(entry => entry.edits);
  try {
    const reply = await ask("zapisz", batch.map(entry => entry.send()));
    batch.forEach((entry, index) => entry.receive(reply.outcomes[index], edits[index]));
    showProgress(reply.progress);
  } catch (error) {
    batch.forEach((entry, index) => entry.receive({ status: "failed", message: error.message }, edits[index]));
  }
  showSummary();
  document.dispatchEvent(new Event("saved"));
}

function showProgress(counts) {
  document.querySelectorAll("nav a").forEach((tab, index) => {
    const [value, max] = counts[index];
    tab.querySelector("small").textContent = `${value}/${max}`;
    Object.assign(tab.querySelector("progress"), { max: max || 1, value });
  });
}

function showSummary() {
  const summary = document.getElementById("saving");
  const failures = entries.filter(entry => entry.hasFailed).length;
  const usual = entries.some(entry => entry.isUnsaved) ? "Zapisuję…" : "Wszystko zapisane";
  summary.textContent = failures ? `Niezapisane wpisy: ${failures}` : usual;
  summary.classList.toggle("failed", failures > 0);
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
    if (event.target !== entry.points) pause = setTimeout(saveAll, TYPING_PAUSE_MS);  // "1" may be half of "15"
  });
  entry.element.addEventListener("change", saveAll);
  entry.element.addEventListener("focusout", saveAll);
  onClick(".outdated button", () => entry.edit("waiting"));
  onClick(".mine", () => entry.keepMine());
  onClick(".theirs", () => entry.keepTheirs());
}

function saveOnLeaving(event) {
  const batch = inState("typing", "waiting", "failed");
  if (batch.length) ask("zapisz", batch.map(entry => entry.send()), true).catch(() => {});
  if (entries.some(entry => entry.hasFailed)) event.preventDefault();
}

entries.forEach(watch);
addEventListener("beforeunload", saveOnLeaving);
saveAll();
