// Talking to `kata przejrzyj`. Every error carries a message for the teacher.

const GONE = "Brak połączenia z kata przejrzyj. Jeśli polecenie już nie działa, uruchom je ponownie " +
  "i przepisz niezapisane zmiany z tej karty do nowej.";

export async function ask(url, body, keepalive = false) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), keepalive };
  const response = await fetch(url, body ? post : {}).catch(() => null);
  if (!response) throw new Error(GONE);
  if (!response.ok) throw new Error(await response.text());
  return response;
}
