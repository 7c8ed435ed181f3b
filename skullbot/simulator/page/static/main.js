// The page's state, and the wiring of its parts.

import { chatOf, chats } from "./chats.js";
import { askForPerson } from "./dialogs.js";
import { Pane } from "./pane.js";
import { post, subscribe } from "./server.js";
import { drawPeople, drawTabs, onTabChosen, selectTab } from "./switches.js";
import { MiniAppSheet } from "./webapp/sheet.js";

const FIRST_STEPS = {
  group: { command: "/newgame", reason: "Start here: open a table in this group." },
  private: { command: "/practice", reason: "New to the game? Learn it here, on your own." },
};

let roster;
let personId = Number(sessionStorage.getItem("person"));
// Deep links that wait for their person to press Start.
const heldLinks = new Map();
const hooks = { onLink: openLink, onApp: (url) => sheet.open({ url, inGroup: false }), onScroll: drawUnread };
const panes = { group: new Pane("group", hooks), private: new Pane("private", hooks) };
const startButton = panes.private.part(".start");
const sheet = new MiniAppSheet({
  post,
  openLink: (url) => panes.private.open(url),
  showError: (message) => Object.values(panes).forEach((pane) => pane.toast(message)),
  onStateChange: drawUnread,
});

const me = () => roster.people.find((person) => person.id === personId) ?? roster.people[0];
const groupFace = () => ({ id: roster.group.id, name: roster.group.title, chat: roster.group.id });
const botFace = () => ({ id: roster.bot.id, name: roster.bot.first_name, chat: me().id });

function draw() {
  const { bot, group, people } = roster;
  const person = me();
  const steps = tookFirstStep() ? {} : FIRST_STEPS;
  panes.group.show({
    person,
    bot,
    chat: chatOf(group.id),
    face: groupFace(),
    subtitle: `${people.length + 1} members`,
    suffix: `@${bot.username}`,
    suggestion: steps.group,
  });
  panes.private.show({
    person,
    bot,
    chat: chatOf(person.id),
    face: botFace(),
    subtitle: `bot · private chat with ${person.name}`,
    suffix: "",
    menuButton: person.menu_button,
    suggestion: steps.private,
  });
  if (person.opened && document.activeElement === startButton) panes.private.scroller.focus();
  startButton.hidden = person.opened;
  panes.private.composer.form.hidden = !person.opened;
  sheet.setUser(person, bot.first_name);
  drawUnread();
}

function drawUnread() {
  if (!roster) return;
  for (const pane of Object.values(panes)) {
    if (pane.beingRead) pane.chat.markRead();
    pane.drawJump();
  }
  drawPeople(roster.people, me(), become);
  drawTabs([groupFace(), botFace()]);
}

// Once anybody has sent a suggested command, or the bot has offered a move, hints are in the way.
function tookFirstStep() {
  const commands = Object.values(FIRST_STEPS).map((step) => step.command);
  const begins = ({ from, text }) =>
    from.id !== roster.bot.id && commands.some((command) => text.startsWith(command));
  const offers = ({ reply_markup }) =>
    reply_markup?.inline_keyboard.flat().some((button) => button.callback_data);
  const messages = [...chats.values()].flatMap((chat) => [...chat.messages.values()]);
  // The group's first message is the bot's greeting, whose button is not a move.
  const [greeting] = chatOf(roster.group.id).messages.values();
  return messages.some((message) => begins(message) || (message !== greeting && offers(message)));
}

function become(id) {
  personId = id;
  sessionStorage.setItem("person", id);
  draw();
}

function goTo(paneId) {
  selectTab(paneId);
  drawUnread();
}

async function openLink(url, sourcePaneId) {
  const address = new URL(url.replace(/^t\.me/, "https://$&"));
  const path = `/${roster.bot.username}`.toLowerCase();
  if (address.host !== "t.me" || address.pathname.toLowerCase() !== path) {
    return window.open(address, "_blank", "noopener,noreferrer");
  }
  if (address.searchParams.has("startapp")) {
    if (await sheet.open({ url, inGroup: sourcePaneId === "group" })) return;
    // Without a main app, it is a plain link to the bot.
    return openLink(`https://t.me${path}`);
  }
  const paneId = address.searchParams.has("startgroup") ? "group" : "private";
  const { scroller } = panes[paneId];
  if (paneId === "private") sheet.minimize();
  goTo(paneId);
  scroller.scrollTop = 0;
  if (paneId === "private" && !me().opened) {
    heldLinks.set(me().id, url);
    return startButton.focus();
  }
  scroller.focus();
  if (address.search) await post("/open", { person: me().id, url });
}

startButton.onclick = () => {
  const url = heldLinks.get(me().id) ?? `https://t.me/${roster.bot.username}`;
  post("/open", { person: me().id, url }).catch((error) => panes.private.toast(error.message));
};
document.getElementById("add-person").onclick = () => askForPerson(become);
document.onvisibilitychange = window.onresize = drawUnread;
onTabChosen(goTo);
selectTab("group");

subscribe({
  onOnline: (online) => (document.getElementById("offline").hidden = online),
  onBatch(events, first) {
    if (first) chats.clear();
    for (const event of events) {
      if (event.type === "roster") roster = event;
      else chatOf(event.message.chat.id).apply(event, roster.history);
    }
    if (first) chats.forEach((chat) => chat.markRead());
    draw();
  },
});
