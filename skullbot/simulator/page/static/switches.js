// Choosing who you are, and at phone width which chat you see.

import { chatOf } from "./chats.js";
import { avatar, element } from "./dom.js";

const people = document.getElementById("people");
const tabs = [...document.getElementById("tabs").children];

function fill(button, face) {
  const name = element("span", { class: "name", dir: "auto" }, face.name);
  button.replaceChildren(avatar(face.id, face.name), name, chatOf(face.chat).badge() ?? "");
}

export function drawPeople(everyone, current, onChoose) {
  while (people.children.length > everyone.length) people.lastElementChild.remove();
  everyone.forEach((person, i) => {
    const button = people.children[i] ?? people.appendChild(element("button"));
    const chosen = person === current;
    const newlyChosen = chosen && button.getAttribute("aria-pressed") !== "true";
    fill(button, { ...person, chat: person.id });
    button.setAttribute("aria-label", person.name);
    button.setAttribute("aria-pressed", chosen);
    button.onclick = () => onChoose(person.id);
    if (newlyChosen) button.scrollIntoView({ inline: "nearest", block: "nearest" });
  });
}

export function drawTabs(faces) {
  tabs.forEach((tab, i) => fill(tab, faces[i]));
}

export function selectTab(paneId) {
  for (const tab of tabs) {
    const id = tab.getAttribute("aria-controls");
    tab.setAttribute("aria-selected", id === paneId);
    tab.tabIndex = id === paneId ? 0 : -1;
    document.getElementById(id).classList.toggle("selected", id === paneId);
  }
}

export function onTabChosen(listener) {
  tabs.forEach((tab, i) => {
    tab.onclick = () => listener(tab.getAttribute("aria-controls"));
    tab.onkeydown = ({ key }) => {
      if (key !== "ArrowLeft" && key !== "ArrowRight") return;
      tabs[1 - i].focus();
      tabs[1 - i].click();
    };
  });
}
