// One line of reczne.csv on the page. Until it is saved, a draft in the tab's storage carries it over a reload.

const WORDS = {
  typing: "Zmieniono", waiting: "Zapisuję…", saved: "Zapisano",
  failed: "Nie zapisano.", invalid: "Nie zapisano:", conflict: "Nie zapisano: wpis ma dwie wersje.",
};

export class Entry {
  constructor(element) {
    const { work, position, version, line } = element.dataset;
    Object.assign(this, { element, work, position, version: JSON.parse(version), edits: 0 });
    this.points = element.querySelector(".points input");
    this.comment = element.querySelector("textarea");
    this.box = element.querySelector(".checked input");
    this.draftKey = JSON.stringify([document.body.dataset.home, work, position]);
    this.take(JSON.parse(line));
    this.restoreDraft();
  }

  get value() {
    if (this.box) return this.box.checked ? { points: "", comment: this.boxComment ?? "" } : null;
    const value = { points: this.points.value.trim(), comment: this.comment.value.trim() };
    return value.points || value.comment ? value : null;
  }

  set value(value) {
    if (this.box) {
      this.box.checked = Boolean(value);
      this.boxComment = value?.comment ?? this.boxComment;
    } else {
      this.points.value = value?.points ?? "";
      this.comment.value = value?.comment ?? "";
    }
  }

  get isUnsaved() { return this.state in WORDS && this.state !== "saved"; }
  get hasFailed() { return ["failed", "invalid", "conflict"].includes(this.state); }

  take(line) {
    this.value = line.value;
    this.note(line);
    this.show(line.value ? "saved" : "empty");
  }

  note(line) {
    this.seen = [line.value];
    this.isOutdated = line.outdated;
    this.element.querySelector(".outdated").hidden = !line.outdated;
  }

  edit(state) {
    this.edits += 1;
    this.draftVersion = null;
    this.show(this.state === "conflict" ? "conflict" : state);
    this.keepDraft();
  }

  // A request whose reply never comes may have been written all the same, so its value counts as seen.
  send() {
    const { work, position, value } = this;
    const change = { work, position, value, seen: [...this.seen], version: this.draftVersion ?? this.version };
    if (JSON.stringify(this.seen.at(-1)) !== JSON.stringify(value)) this.seen.push(value);
    this.keepDraft();
    return change;
  }

  receive(outcome, editsWhenSent) {
    if (outcome.status === "saved") this.note(outcome);
    if (outcome.status === "conflict") this.showConflict(outcome);
    else if (this.edits === editsWhenSent) this.show(outcome.status, outcome.message);
    this.keepDraft();
  }

  showConflict(line) {
    const { points, comment } = line.value ?? {};
    const text = [points && `${points} pkt`, comment].filter(Boolean).join("\n");
    this.theirs = line;
    this.element.querySelector(".conflict blockquote").textContent = text || (line.value ? this.position : "(brak wpisu)");
    this.show("conflict");
  }

  keepMine() {
    this.note(this.theirs);
    this.show("waiting");
    this.keepDraft();
  }

  keepTheirs() {
    this.take(this.theirs);
    this.keepDraft();
  }

  show(state, message = "") {
    this.state = this.element.dataset.state = state;
    this.element.querySelector(".status").textContent = `${WORDS[state] ?? ""} ${message}`.trim();
    this.element.querySelector(".conflict").hidden = state !== "conflict";
  }

  keepDraft() {
    const draft = { value: this.value, seen: this.seen, version: this.draftVersion ?? this.version };
    if (this.isUnsaved) sessionStorage.setItem(this.draftKey, JSON.stringify(draft));
    else sessionStorage.removeItem(this.draftKey);
  }

  restoreDraft() {
    const draft = JSON.parse(sessionStorage.getItem(this.draftKey));
    if (!draft) return;
    Object.assign(this, { value: draft.value, seen: draft.seen, draftVersion: draft.version });
    this.show("waiting");
  }
}
