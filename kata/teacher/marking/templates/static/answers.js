// Marking one question: the keys, identical answers marked together, and comments used again.

import { entries, saveAll } from "./saving.js";

const most = Number(document.getElementById("answers").dataset.most);
const cardOf = entry => entry.element.closest("article");
const togetherBox = entry => cardOf(entry).querySelector(".together input");
const groupOf = entry => entries.filter(other => cardOf(other) === cardOf(entry));
const markedWith = entry => togetherBox(entry)?.checked ? groupOf(entry) : [entry];
const isMarked = entry => !entry.isOutdated && Boolean(most ? entry.value?.points : entry.value);
let current;
let lastComment = "";

function select(entry) {
  current?.element.classList.remove("current");
  current = entry;
  entry.element.classList.add("current");
}

function goTo(entry) {
  if (!entry) return;
  entry.element.focus({ preventScroll: true });
  select(entry);
  cardOf(entry).scrollIntoView({ block: "nearest" });
  if (groupOf(entry)[0] !== entry) entry.element.scrollIntoView({ block: "nearest" });
}

function move(step) {
  const edge = markedWith(current).at(step > 0 ? -1 : 0);
  const next = entries[entries.indexOf(edge) + step];
  if (next) goTo(markedWith(next)[0]);
}

function fill(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  saveAll();
}

function reuse(comment) {
  const written = current.comment.value.trim();
  if (!written.includes(comment)) fill(current.comment, `${written} ${comment}`.trim());
  current.element.focus({ preventScroll: true });
}

function confirmOutdated() {
  for (const entry of markedWith(current)) if (entry.isOutdated) entry.edit("waiting");
  saveAll();
}

function copyToGroup(entry, field) {
  for (const other of markedWith(entry).filter(other => other !== entry)) {
    other[field].value = entry[field].value;
    other.edit("typing");
  }
}

function listComments() {
  const list = document.getElementById("comments");
  const used = new Set(entries.map(entry => entry.value?.comment).filter(Boolean));
  // Buttons that stay are not made anew, or a save could swallow a click.
  for (const button of [...list.children]) if (!used.delete(button.textContent)) button.remove();
  for (const comment of used) {
    const button = Object.assign(document.createElement("button"), { textContent: comment });
    button.addEventListener("click", () => reuse(comment));
    list.append(button);
  }
}

const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  u: () => goTo([...entries.slice(entries.indexOf(current) + 1), ...entries].find(entry => !isMarked(entry))),
  c: () => current.comment.focus(),
  p: () => { current.points.focus(); current.points.select(); },
  r: () => reuse(lastComment),
  z: confirmOutdated,
};

export function actionFor(key) {
  if (!current) return undefined;
  if (/^\d$/.test(key)) return most ? () => fill(current.points, key) : undefined;
  return KEYS[key];
}

for (const entry of entries) {
  const box = togetherBox(entry);
  if (box && groupOf(entry)[0] === entry) {  // marks that already differ were meant to
    box.checked = new Set(groupOf(entry).map(other => JSON.stringify(other.value))).size === 1;
  }
  entry.element.addEventListener("focusin", () => select(entry));
  entry.points.addEventListener("input", () => copyToGroup(entry, "points"));
  entry.comment.addEventListener("input", () => {
    copyToGroup(entry, "comment");
    lastComment = entry.comment.value.trim() || lastComment;
  });
  cardOf(entry).addEventListener("click", () => { if (cardOf(current) !== cardOf(entry)) select(entry); });
}
document.addEventListener("saved", listComments);
listComments();
goTo(entries.find(entry => !isMarked(entry)) ?? entries[0]);
