// The message box and the command menu above it.

import { element } from "./dom.js";

export class Composer {
  #menu = {};
  #suffix = "";
  #active = -1;

  constructor(form, id, say) {
    this.form = form;
    this.say = say;
    this.input = form.querySelector("input");
    this.list = form.querySelector("ul");
    this.toggle = form.querySelector(".menu");
    this.list.id = `${id}-commands`;
    this.input.setAttribute("aria-controls", this.list.id);
    this.#offer([]);

    // The focus stays in the box while the menu is used, as in any combobox.
    this.toggle.onmousedown = this.list.onmousedown = (event) => event.preventDefault();
    this.toggle.onclick = () => {
      this.#offer(this.list.hidden ? Object.keys(this.#menu) : []);
      this.input.focus();
    };
    this.input.oninput = () => this.#offer(this.#matches());
    this.input.onblur = () => this.#offer([]);
    this.input.onkeydown = (event) => this.#onKey(event);
    form.onsubmit = (event) => {
      event.preventDefault();
      if (this.#active >= 0) this.list.children[this.#active].click();
      else this.#send(this.input.value);
    };
  }

  // `suffix` is what the menu adds to a command: in a group, the bot's name.
  show({ menu, suffix, placeholder }) {
    this.#menu = menu;
    this.#suffix = suffix;
    this.input.placeholder = placeholder;
    this.toggle.disabled = !Object.keys(menu).length;
  }

  #matches() {
    const typed = this.input.value.toLowerCase();
    return Object.keys(this.#menu).filter((command) => typed && `/${command}`.startsWith(typed));
  }

  #offer(commands) {
    const option = (command) => {
      const onclick = () => this.#send(`/${command}${this.#suffix}`);
      return element(
        "li",
        { role: "option", id: `${this.list.id}-${command}`, onclick },
        element("b", {}, `/${command}`),
        element("span", { dir: "auto" }, this.#menu[command]),
      );
    };
    this.list.replaceChildren(...commands.map(option));
    this.list.hidden = !commands.length;
    for (const node of [this.input, this.toggle]) node.setAttribute("aria-expanded", !this.list.hidden);
    this.#activate(-1);
  }

  #activate(index) {
    const options = [...this.list.children];
    this.#active = index;
    options.forEach((option, i) => option.setAttribute("aria-selected", i === index));
    options[index]?.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", options[index]?.id ?? "");
  }

  #onKey(event) {
    const count = this.list.children.length;
    if (event.key === "Escape") this.#offer([]);
    if (!count || !["ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    const next = event.key === "ArrowDown" ? this.#active + 1 : Math.max(this.#active, 0) - 1;
    this.#activate((next + count) % count);
  }

  #send(text) {
    if (!text.trim()) return;
    this.input.value = "";
    this.#offer([]);
    this.say(text);
  }
}
