// One message on screen, with its inline keyboard.

import { avatar, colourOf, element, keepingFocus } from "./dom.js";
import { richText } from "./entities.js";
import { time } from "./times.js";
import { playEffect } from "./webapp/effects.js";

// An older message shows its effect without the animation.
const MAX_EFFECT_AGE_SECONDS = 5;

const nameOf = (message) => message.sender_chat?.title ?? message.from.first_name;

export class Bubble {
  #body = element("div", { class: "bubble" });
  #keyboard = element("div", { class: "keyboard", role: "group", "aria-label": "Buttons" });
  #message;
  #signed;
  #reader;

  constructor(message, reader) {
    const mine = message.from.id === reader.person.id;
    this.#reader = reader;
    this.#signed = !mine && message.chat.type !== "private";
    this.sender = message.from.id;
    this.node = element(
      "article",
      { class: mine ? "mine" : null, tabindex: -1, "aria-label": nameOf(message) },
      this.#signed && avatar(message.from.id, nameOf(message)),
      element("div", { class: "stack" }, this.#body, this.#keyboard),
    );
  }

  show(message) {
    const before = this.#message;
    if (message === before) return;
    this.#message = message;
    keepingFocus(this.node, () => {
      this.#drawBody(message);
      // Left in place, a button that is being pressed still gets its click.
      if (JSON.stringify(message.reply_markup) !== JSON.stringify(before?.reply_markup)) {
        const rows = message.reply_markup?.inline_keyboard ?? [];
        const drawRow = (row) => element("div", {}, ...row.map((button) => this.#button(button)));
        this.#keyboard.replaceChildren(...rows.map(drawRow));
      }
    });
    if (message.effect && !before && Date.now() / 1000 - message.date < MAX_EFFECT_AGE_SECONDS) {
      playEffect(this.#body.querySelector(".effect"), message.effect);
    }
  }

  #drawBody(message) {
    const expanded = [...this.#body.querySelectorAll("[aria-expanded=true]")];
    const sender = { class: `sender ${colourOf(message.from.id)}`, dir: "auto" };
    const stamp = time(message.edit_date ?? message.date, "t", this.#reader.person.language);
    const text = richText(message.text, message.entities, this.#reader);
    const effect = message.effect && element("span", { class: "effect" }, message.effect);
    const parts = [
      this.#signed && element("div", sender, nameOf(message)),
      message.reply_to_message && quote(message.reply_to_message),
      element(
        "div",
        { class: "content" },
        element("div", { class: "text" }, ...text),
        element("div", { class: "stamp" }, effect, message.edit_date && "edited ", stamp),
      ),
    ];
    this.#body.replaceChildren(...parts.filter(Boolean));
    for (const toggle of this.#body.querySelectorAll("[aria-expanded]")) {
      const wasOpen = expanded.some((old) => old.dataset.key === toggle.dataset.key);
      toggle.setAttribute("aria-expanded", wasOpen);
    }
  }

  #button({ text, callback_data: data, url, web_app: app, disabled, style }) {
    const onclick = async ({ currentTarget: button }) => {
      if (url) return this.#reader.open(url);
      if (app) return this.#reader.openApp(app.url);
      button.setAttribute("aria-busy", true);
      await this.#reader.tap(this.#message, data);
      button.removeAttribute("aria-busy");
    };
    const className = url ? "link" : app && "web-app";
    const attributes = { "data-style": style, "data-key": text, class: className, dir: "auto" };
    return element("button", { ...attributes, disabled: disabled && "", onclick }, text);
  }
}

function quote(message) {
  const line = (tag, text) => element(tag, { dir: "auto" }, text);
  return element("div", { class: "reply" }, line("b", nameOf(message)), line("span", message.text));
}
