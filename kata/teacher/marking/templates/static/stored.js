// What this tab keeps over a reload. Each run of `kata przejrzyj` has its own.

const keyOf = name => `${location.pathname.split("/")[1]} ${name}`;

export const recall = name => JSON.parse(sessionStorage.getItem(keyOf(name)));

export function store(name, value) {
  if (value) sessionStorage.setItem(keyOf(name), JSON.stringify(value));
  else sessionStorage.removeItem(keyOf(name));
}
