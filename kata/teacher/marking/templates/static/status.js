// The header, which says how things stand, and the parts of a page that follow from the marks.

import { entries } from "./entry.js";
import { ask } from "./server.js";

const loaded = JSON.parse(document.body.dataset.state);
let state = loaded;
let trouble = "";

export const isOfAnotherEdition = () => state.edition !== loaded.edition;

export function showState(news) {
  if (news.revision !== state.revision) refreshLiveParts(news.revision);
  [state, trouble] = [news, ""];
  document.getElementById("changed").hidden = !isOfAnotherEdition();
  document.querySelectorAll("nav a").forEach((tab, index) => {
    const [value, max] = state.progress[index] ?? [0, 0];
    put(tab.querySelector("small"), `${value}/${max}`);
    Object.assign(tab.querySelector("progress"), { max: max || 1, value });
  });
  put(document.querySelector("#notes summary"), `Uwagi: ${state.notes.length}`);
  put(document.querySelector("#notes p"), state.notes.join("\n"));
  document.getElementById("notes").hidden = !state.notes.length;
  showSummary();
}

export function showTrouble(message) {
  trouble = message;
  showSummary();
}

export function showSummary() {
  const failures = entries.filter(entry => entry.hasFailed).length;
  const isSaving = entries.some(entry => entry.isUnsaved && !entry.hasFailed);
  const fault = trouble || state.fault;
  const usual = isSaving || !state.isExported ? "Odświeżam tabele i strony…" : "Tabele i strony są aktualne.";
  const saving = failures ? `Niezapisane wpisy: ${failures}.` : isSaving ? "Zapisuję…" : "Wszystko zapisane.";
  put(document.getElementById("saving"), saving).classList.toggle("failed", failures > 0);
  put(document.getElementById("exports"), fault ? "Tabele i strony mogą być nieaktualne." : usual)
    .classList.toggle("failed", Boolean(fault));
  put(document.getElementById("fault"), fault).hidden = !fault;
}

// A text that stays is not set anew, or a screen reader would repeat it every second.
function put(element, text) {
  if (element.textContent !== text) element.textContent = text;
  return element;
}

async function refreshLiveParts(revision) {
  const parts = document.querySelectorAll("[data-live]");
  const text = parts.length && await ask(location.href).then(reply => reply.text(), () => "");
  if (!text || revision !== state.revision) return;
  const page = new DOMParser().parseFromString(text, "text/html");
  for (const part of parts) part.replaceChildren(...page.getElementById(part.id)?.childNodes ?? []);
}

showState(loaded);
