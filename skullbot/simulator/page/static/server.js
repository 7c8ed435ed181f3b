// Talking to the simulator.

export async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) }).catch(
    () => Promise.reject(new Error("The demo is not running.")),
  );
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// The first batch of each connection is the whole state; the browser reconnects by itself.
export function subscribe({ onBatch, onOnline }) {
  const source = new EventSource("/events");
  let first;
  source.onopen = () => {
    first = true;
    onOnline(true);
  };
  source.onerror = () => onOnline(false);
  source.onmessage = ({ data }) => {
    onBatch(JSON.parse(data), first);
    first = false;
  };
}
