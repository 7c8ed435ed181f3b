// The messages of each chat, and which of them have not been seen.

import { element } from "./dom.js";

class Chat {
  messages = new Map();
  unread = new Set();
  edited = false;

  constructor(id) {
    this.id = id;
  }

  apply({ type, message }, history) {
    const id = message.message_id;
    if (type === "deleted") return this.#forget(id);
    if (this.messages.has(id)) this.edited = true;
    else if (id > Math.max(0, ...this.messages.keys())) this.unread.add(id);
    else return; // an edit of a message that has dropped out of the history
    this.messages.set(id, message);
    if (this.messages.size > history) this.#forget(this.messages.keys().next().value);
  }

  markRead() {
    this.unread.clear();
    this.edited = false;
  }

  // A count for new messages (grey if they came silently), or a dot for an edit.
  badge() {
    const count = this.unread.size;
    if (!count && !this.edited) return null;
    const silent = [...this.unread].every((id) => this.messages.get(id).silent);
    const look = !count ? "dot" : silent ? "silent" : "";
    const label = count ? `${count} unread` : "edited";
    const attributes = { class: `badge ${look}`, role: "img", "aria-label": label };
    return element("span", attributes, count && String(count));
  }

  #forget(id) {
    this.messages.delete(id);
    this.unread.delete(id);
  }
}

export const chats = new Map();

export function chatOf(id) {
  if (!chats.has(id)) chats.set(id, new Chat(id));
  return chats.get(id);
}
