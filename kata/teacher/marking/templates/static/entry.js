// One line of reczne.csv on the page. Until it is saved, a draft in the tab's storage carries it over a reload.
// A "line" is a value (points and comment, or null) with its basis: the version and the scale that it is for.

import { recall, store } from "./stored.js";

const WORDS = {
  typing: "Zmieniono", waiting: "Zapisuję…", saved: "Zapisano",
  failed: "Nie zapisano.", invalid: "Nie zapisano:", conflict: "Nie zapisano: wpis ma dwie wersje.",
};

export class Entry {
  constructor(element) {
    const { work, position, who, basis, line } = element.dataset;
    Object.assign(this, { element, work, position, who, shownBasis: JSON.parse(basis), edits: 0 });
    this.key = JSON.stringify([work, position]);
    this.points = element.querySelector("[name=points]");
    this.comment = element.querySelector("[name=comment]");
    this.gate = element.querySelector(".gate > *");  // a decision's box or list: while it is empty, there is no line
    this.take(JSON.parse(line));
    this.restoreDraft();
  }

  get value() {
    const value = { points: this.points?.value.trim() ?? "", comment: this.comment.value.trim() };
    const exists = this.gate ? this.gate.checked ?? value.points : value.points || value.comment;
    return exists ? value : null;
  }

  set value(value) {
    if (this.gate?.type === "checkbox") this.gate.checked = Boolean(value);
    if (this.points) this.points.value = value?.points ?? "";
    this.comment.value = value?.comment ?? "";
  }

  get isUnsaved() { return this.state in WORDS && this.state !== "saved"; }
  get hasFailed() { return ["failed", "invalid", "conflict"].includes(this.state); }

  inWords(value) {
    const points = value?.points && (this.gate ? `próba ${value.points}` : `${value.points} pkt`);
    const comment = value?.comment && `„${value.comment}”`;
    return value ? [points, comment].filter(Boolean).join(", ") || "zaznaczone" : "brak wpisu";
  }

  // Tells of a change that the fields already show.
  edit(state = "waiting", basis = this.shownBasis) {
    const before = this.state === "invalid" ? this.stored : this.line;
    this.line = { value: this.value, basis };
    this.edits += 1;
    this.show(this.state === "conflict" ? "conflict" : state);
    this.element.dispatchEvent(new CustomEvent("edited", { bubbles: true, detail: { entry: this, before } }));
  }

  restore(line) {
    this.value = line.value;
    this.edit("waiting", line.basis);
  }

  // A request whose reply never comes may have been written all the same, so its value counts as seen.
  send() {
    const { work, position, value } = this;
    const change = { work, position, value, seen: [...this.seen], basis: this.line.basis };
    if (JSON.stringify(this.seen.at(-1)) !== JSON.stringify(value)) this.seen.push(value);
    this.keepDraft();
    return change;
  }

  receive(outcome, editsWhenSent) {
    if (["saved", "invalid"].includes(outcome.status)) this.note(outcome);
    if (outcome.status === "conflict") this.showConflict(outcome);
    else if (this.edits === editsWhenSent) this.show(outcome.status, outcome.message);
    this.keepDraft();
  }

  keepMine() {
    this.note(this.theirs);
    Object.assign(this, { line: this.stored, state: "waiting" });
    this.edit();
  }

  keepTheirs() {
    this.note(this.theirs);
    this.state = "waiting";
    this.restore(this.stored);
  }

  take(line) {
    this.value = line.value;
    this.note(line);
    this.line = this.stored;
    this.show(line.value ? "saved" : "empty");
  }

  note({ value, basis, outdated }) {
    Object.assign(this, { stored: { value, basis }, seen: [value], isOutdated: outdated });
    this.element.querySelector(".outdated").hidden = !outdated;
  }

  showConflict(line) {
    this.theirs = line;
    this.element.querySelector(".conflict blockquote").textContent = this.inWords(line.value);
    this.show("conflict");
  }

  show(state, message = "") {
    this.state = this.element.dataset.state = state;
    const isUnmarked = this.points?.required && !this.value?.points && !this.isUnsaved;
    const status = this.element.querySelector(".status");
    status.textContent = isUnmarked ? "Nieoceniona" : `${WORDS[state] ?? ""} ${message}`.trim();
    status.classList.toggle("unmarked", Boolean(isUnmarked));
    this.element.querySelector(".conflict").hidden = state !== "conflict";
    this.comment.rows = this.comment.value.split("\n").length;  // for browsers that lack `field-sizing`
    if (this.edits) this.keepDraft();
  }

  keepDraft() {
    store(this.key, this.isUnsaved && { line: this.line, seen: this.seen });
  }

  restoreDraft() {
    const draft = recall(this.key);
    if (!draft) return;
    Object.assign(this, { value: draft.line.value, ...draft });
    this.show("waiting");
  }
}

export const entries = [...document.querySelectorAll(".entry")].map(element => new Entry(element));
