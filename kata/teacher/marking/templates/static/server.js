// Talking to `kata przejrzyj`. Every error carries a message for the teacher.

const GONE = "Brak połączenia z kata przejrzyj. Jeśli polecenie już nie działa, uruchom je ponownie " +
  "i przepisz niezapisane zmiany z tej karty do nowej.";

export async function ask(path, body, keepalive = false) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), keepalive };
  const response = await fetch(document.body.dataset.home + path, body ? post : {}).catch(() => null);
  if (!response) throw new Error(GONE);
  if (!response.ok) throw new Error(await response.text());
  const reply = await response.json();
  if (reply.edition) document.getElementById("changed").hidden = reply.edition === document.body.dataset.edition;
  return reply;
}
