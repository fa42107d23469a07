// What every page has: hiding names, the export, the keyboard and a watch on the server.

import { entries, saveAll, saveWaiting } from "./saving.js";
import { ask } from "./server.js";

const WATCH_MS = 3000;

const answers = document.getElementById("answers") && await import("./answers.js");
const hideNames = document.getElementById("hide-names");
const exportButton = document.getElementById("export");
const exported = document.getElementById("exported");

function showNames() {
  document.body.classList.toggle("names-shown", !hideNames.checked);
  localStorage.setItem("hide-names", hideNames.checked);
}

async function writeTables() {
  await saveAll();
  if (entries.some(entry => entry.isUnsaved)) throw new Error("Część wpisów na tej stronie nie jest zapisana.");
  return (await ask("eksport", {})).notes;
}

async function exportAnew() {
  exportButton.disabled = true;
  exported.querySelector("p").textContent = await writeTables().then(
    notes => ["Tabele i strony są odświeżone.", ...notes].join("\n"),
    error => `Nie udało się odświeżyć tabel i stron. ${error.message}`,
  );
  exported.hidden = exportButton.disabled = false;
}

async function leaveFor(link) {
  await saveAll();
  location.assign(link.href);
}

function turnPage(side) {
  const link = document.querySelector("nav [aria-current=page]")[side];
  if (link) leaveFor(link);
}

const KEYS = {
  n: () => hideNames.click(),
  arrowleft: () => turnPage("previousElementSibling"),
  arrowright: () => turnPage("nextElementSibling"),
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const key = event.key.toLowerCase();
  const leavesField = key === "escape" || (key === "enter" && !event.shiftKey);
  const action = event.target.matches("textarea, .points input")
    ? leavesField && (() => event.target.closest(".entry").focus())
    : KEYS[key] ?? answers?.actionFor(key);
  if (!action) return;
  event.preventDefault();
  action();
}

function onClick(event) {
  const link = event.target.closest("a:not([download], [target])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  leaveFor(link);
}

async function watchServer() {
  const offline = document.getElementById("offline");
  offline.textContent = await ask("stan").then(() => "", error => error.message);
  offline.hidden = !offline.textContent;
  if (offline.hidden) await saveWaiting();
  setTimeout(watchServer, WATCH_MS);
}

hideNames.checked = localStorage.getItem("hide-names") === "true";
hideNames.addEventListener("change", showNames);
exportButton.addEventListener("click", exportAnew);
exported.querySelector("button").addEventListener("click", () => { exported.hidden = true; });
document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick);
showNames();
setTimeout(watchServer, WATCH_MS);
document.body.classList.add("ready");
