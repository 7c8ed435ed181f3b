// One chat on screen: its messages, its toast and its message box.

import { Bubble } from "./bubble.js";
import { Composer } from "./composer.js";
import { avatar, element } from "./dom.js";
import { showAlert } from "./dialogs.js";
import { post } from "./server.js";

const TOAST_MS = 3500;
const NEAR_BOTTOM_PX = 80;

export class Pane {
  #bubbles = new Map();
  #toastTimer;

  constructor(id, { onLink, onApp, onScroll }) {
    this.root = document.getElementById(id);
    this.root.append(document.getElementById("pane").content.cloneNode(true));
    this.scroller = this.part(".scroller");
    this.composer = new Composer(this.part(".composer"), id, (text) => this.say(text));
    this.open = (url) => this.#attempt(() => onLink(url, id));
    this.openApp = (url) => this.#attempt(() => onApp(url));
    this.scroller.onscroll = onScroll;
    this.part(".jump").onclick = () => {
      this.scroller.focus();
      this.scroller.scrollTop = 0;
    };
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  // The scroller is laid out bottom first, so that it keeps to the newest message by itself.
  get atBottom() {
    return this.scroller.scrollTop > -NEAR_BOTTOM_PX;
  }

  get beingRead() {
    return !document.hidden && this.root.checkVisibility({ visibilityProperty: true }) && this.atBottom;
  }

  show({ chat, person, bot, face, subtitle, suffix, menuButton, suggestion }) {
    if (chat !== this.chat || person.id !== this.person.id) this.#reset();
    Object.assign(this, { chat, person, bot, suffix });
    const caption = [element("h2", { dir: "auto" }, face.name), element("p", {}, subtitle)];
    this.part("header").replaceChildren(avatar(face.id, face.name), element("div", {}, ...caption));
    const placeholder = `Message as ${person.name}`;
    this.composer.show({ menu: person.menus[chat.id], suffix, placeholder });
    this.#drawMenuButton(menuButton);
    this.#drawMessages();
    this.#suggest(suggestion);
  }

  drawJump() {
    const jump = this.part(".jump");
    jump.hidden = this.atBottom;
    jump.replaceChildren(jump.firstElementChild, this.chat.badge() ?? "");
  }

  say(text) {
    this.scroller.scrollTop = 0;
    return this.#attempt(() => post("/say", { person: this.person.id, chat: this.chat.id, text }));
  }

  // In a group, a command that is tapped rather than typed is addressed to the bot.
  sendCommand(command) {
    return this.say(command.includes("@") ? command : command + this.suffix);
  }

  tap(message, data) {
    const tap = { person: this.person.id, chat: this.chat.id, message: message.message_id, data };
    return this.#attempt(async () => {
      const { text, alert, url } = await post("/tap", tap);
      // An answer is private: it must not follow a switch to someone else.
      if (tap.person !== this.person.id) return;
      if (text && alert) showAlert(this.bot.first_name, text);
      else this.toast(text);
      if (url) await this.open(url);
    });
  }

  toast(text) {
    this.part(".toast").textContent = text;
    clearTimeout(this.#toastTimer);
    if (text) this.#toastTimer = setTimeout(() => this.toast(""), TOAST_MS);
  }

  async #attempt(action) {
    try {
      await action();
    } catch (error) {
      this.toast(error.message);
    }
  }

  #reset() {
    this.#bubbles.clear();
    this.part(".messages").replaceChildren();
    this.scroller.scrollTop = 0;
    this.toast("");
  }

  // A Mini App's menu button replaces the button of the command menu.
  #drawMenuButton(menuButton) {
    const button = this.part(".app-menu");
    const isApp = menuButton?.type === "web_app";
    button.hidden = !isApp;
    this.composer.toggle.hidden = isApp;
    button.textContent = isApp ? menuButton.text : "";
    button.onclick = () => this.openApp(menuButton.web_app.url);
  }

  #drawMessages() {
    const list = this.part(".messages");
    const hadFocus = list.contains(document.activeElement);
    for (const [id, bubble] of this.#bubbles) {
      if (this.chat.messages.has(id)) continue;
      bubble.node.remove();
      this.#bubbles.delete(id);
    }
    let previous;
    for (const [id, message] of this.chat.messages) {
      if (!this.#bubbles.has(id)) this.#bubbles.set(id, new Bubble(message, this));
      const bubble = this.#bubbles.get(id);
      bubble.show(message);
      bubble.node.classList.toggle("follows", previous?.sender === bubble.sender);
      if (!bubble.node.isConnected) list.append(bubble.node);
      previous = bubble;
    }
    if (hadFocus && !list.contains(document.activeElement)) {
      (list.lastElementChild ?? this.scroller).focus({ preventScroll: true });
    }
  }

  #suggest(suggestion) {
    const card = this.part(".suggestion");
    const [reason, button] = card.children;
    if (!suggestion && card.contains(document.activeElement)) this.scroller.focus();
    card.hidden = !suggestion;
    if (!suggestion) return;
    reason.textContent = suggestion.reason;
    button.textContent = `Send ${suggestion.command}`;
    button.onclick = () => this.sendCommand(suggestion.command);
  }
}
