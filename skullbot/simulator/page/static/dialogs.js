// The bot's alerts, and the form for a new person.

import { element } from "./dom.js";
import { richText } from "./entities.js";
import { post } from "./server.js";

const LANGUAGES = "en ar de es fa fr hi id it ja pl pt-br ru tr uk vi zh-hans".split(" ");

export function showAlert(title, text) {
  const dialog = document.getElementById("alert");
  dialog.querySelector("h2").textContent = title;
  dialog.querySelector("#alert-text").replaceChildren(...richText(text));
  dialog.querySelector("button").onclick = () => dialog.close();
  dialog.showModal();
}

export function askForPerson(onAdded) {
  const dialog = document.getElementById("new-person");
  const form = dialog.querySelector("form");
  const refusal = form.querySelector("[role=alert]");
  const names = new Intl.DisplayNames("en", { type: "language", languageDisplay: "standard" });
  const option = (code) => element("option", { value: code }, names.of(code));
  form.elements.language.replaceChildren(...LANGUAGES.map(option));
  form.reset();
  refusal.textContent = "";
  form.elements.cancel.onclick = () => dialog.close();
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      const { id } = await post("/people", Object.fromEntries(new FormData(form)));
      dialog.close();
      onAdded(id);
    } catch (error) {
      refusal.textContent = error.message;
    }
  };
  dialog.showModal();
}
