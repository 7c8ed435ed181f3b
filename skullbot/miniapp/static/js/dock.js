// The area within reach of a thumb: note, prompt, controls, and the tray with the viewer's tiles.

import { createActionButton, getActions } from "./actions.js";
import { createIcon, createTile } from "./art.js";
import { getStrings } from "./config.js";
import { createButton, createElement, getElement, setVariables, updateChildren } from "./dom.js";
import { createMoveButton, createMoveControls, getMoves } from "./moves.js";
import { openOptions } from "./options.js";
import { createReactionPicker } from "./reactions.js";

/** @import { Face, ViewFrame } from "./protocol.js" */

const NOTE_ICONS = { coach: "bulb", hint: "bulb", secret: "eye", warning: "clock" };
const tray = getElement("tray");
const ownStack = tray.appendChild(createElement("div", "own-stack"));
const hand = tray.appendChild(createElement("div", { class: "hand", role: "group" }));
const reactionSlot = tray.appendChild(createElement("div", "reaction-slot"));

/** @param {ViewFrame} view */
export function renderDock(view) {
  const { table, viewer = {}, moves } = view;
  const isPlaying = Boolean(table && table.phase !== "lobby" && !view.card);
  const dock = getElement("dock");
  dock.classList.toggle("playing", isPlaying);
  dock.classList.toggle("own-turn", moves.length > 0);
  renderText(view);
  renderControls(view);
  tray.hidden = !isPlaying || viewer.seat === undefined;
  if (!tray.hidden) renderTray(view);
  dock.hidden = !isPlaying && !viewer.prompt && !getElement("controls").childElementCount;
  for (const button of document.querySelectorAll("[data-move-id]")) {
    button.classList.toggle("hinted", button.getAttribute("data-move-id") === viewer.note?.move_id);
  }
}

/** @param {ViewFrame} view */
function renderText({ viewer = {} }) {
  const { note, prompt_title, prompt } = viewer;
  const noteElement = getElement("note");
  noteElement.hidden = !note;
  noteElement.className = note?.kind ?? "";
  updateChildren(noteElement, note, () =>
    note ? [createIcon(NOTE_ICONS[note.kind]), createElement("span", {}, note.text)] : [],
  );
  updateChildren(getElement("prompt"), [prompt_title, prompt], () => [
    prompt_title && createElement("strong", {}, prompt_title),
    prompt_title && " ", // Arabic letters would join across the two elements
    prompt && createElement("span", {}, prompt),
  ]);
}

/** @param {ViewFrame} view */
function renderControls(view) {
  const actions = getActions(view, "dock");
  const hasOptions = Boolean(view.options?.length);
  const optionsAttributes = { class: "button", "data-key": "options" };
  updateChildren(getElement("controls"), [view.moves, actions, hasOptions], () => [
    ...createMoveControls(view),
    hasOptions &&
      createButton(optionsAttributes, openOptions, createIcon("options"), getStrings().options),
    ...actions.map(createActionButton),
  ]);
}

/** @param {ViewFrame} view */
function renderTray(view) {
  const { hand: faces = [], stack = [] } = view.viewer ?? {};
  const strings = getStrings();
  const tileMoves = getMoves(view, "place", "discard");
  const takeMoves = getMoves(view, "take");
  if (takeMoves.length) hand.removeAttribute("aria-label");
  else hand.setAttribute("aria-label", strings.hand);

  updateChildren(hand, [faces, tileMoves, takeMoves], () => {
    const createBack = () => createTile("back", view.table?.bidder);
    const elements = takeMoves.length
      ? takeMoves.map((move) => createMoveButton(move, "hand-tile take", createBack()))
      : faces.map((face) => {
          const move = tileMoves.find(({ tile }) => tile === face);
          return move
            ? createMoveButton(move, `hand-tile ${move.kind}`, createTile(face))
            : createElement("span", "hand-tile", createLabelledTile(face));
        });
    return elements.map((element, index) =>
      setVariables(element, { offset: index - (elements.length - 1) / 2 }),
    );
  });
  setVariables(ownStack, { count: stack.length });
  updateChildren(ownStack, stack, () => [
    stack.length > 0 && createElement("small", {}, strings.stack),
    stack.length > 0 && createElement("div", {}, ...stack.map(createLabelledTile)),
  ]);
  updateChildren(reactionSlot, null, () => [createReactionPicker()]);
}

/** @param {Face} face */
function createLabelledTile(face) {
  const tile = createTile(face);
  tile.setAttribute("role", "img");
  tile.setAttribute("aria-label", getStrings()[face]);
  return tile;
}
