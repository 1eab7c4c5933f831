// Turns clicks, touches, drags and keys on the board into taps and drops.

/** @import {Board} from "./board.js" */

import { html } from "../dom.js";

/**
 * @typedef {object} Handler
 * @property {string | null} selected The place whose piece is picked up.
 * @property {(place: string) => void} tap
 * @property {(place: string | null) => void} drop The selected piece was dragged there.
 * @property {(place: string) => void} secondaryTap
 */

/** A press that moves less than this many pixels is a click. */
const DRAG_THRESHOLD = 5;

/** @param {EventTarget | null} target */
function placeOf(target) {
  const cell = target instanceof Element ? target.closest("[data-place]") : null;
  return cell?.getAttribute("data-place") ?? null;
}

/** @param {HTMLElement} area @param {Board} board @param {Handler} handler */
export function listen(area, board, handler) {
  let touching = false;
  area.addEventListener("pointerdown", (event) => {
    const place = placeOf(event.target);
    touching = event.pointerType === "touch";
    if (!place || event.button !== 0 || !event.isPrimary) return;
    const again = handler.selected === place;
    if (!again) handler.tap(place);
    if (handler.selected !== place) return;
    drag(event, board, place, (target) => {
      if (handler.selected !== place) return;
      if (target !== place) handler.drop(target);
      else if (again) handler.tap(place);
    });
  });
  // The mouse takes no focus, so the arrow keys go on stepping through the game.
  area.addEventListener("mousedown", (event) => {
    if (!(event.target instanceof Element && event.target.closest("[data-place], .kinds"))) return;
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
  area.addEventListener("click", (event) => {
    const place = placeOf(event.target);
    const byKeyboard = event.detail === 0;
    if (place && byKeyboard) handler.tap(place);
  });
  area.addEventListener("contextmenu", (event) => {
    const place = placeOf(event.target);
    if (!place) return;
    event.preventDefault();
    if (!touching) handler.secondaryTap(place);
  });
}

/**
 * @param {PointerEvent} press @param {Board} board @param {string} place
 * @param {(target: string | null) => void} finish
 */
function drag(press, board, place, finish) {
  const piece = board.cell(place).querySelector(".piece");
  const ghost = html("div", "ghost", piece?.cloneNode(true));
  ghost.style.width = `${board.cell("5e").offsetWidth}px`;
  const done = new AbortController();
  /** @param {PointerEvent} event */
  const under = (event) => placeOf(document.elementFromPoint(event.clientX, event.clientY));
  /** @param {PointerEvent} event */
  const follow = (event) => {
    const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
    if (!ghost.isConnected && distance < DRAG_THRESHOLD) return;
    if (!ghost.isConnected) document.body.append(ghost);
    ghost.style.translate = `calc(${event.clientX}px - 50%) calc(${event.clientY}px - 50%)`;
    board.mark("lifted", [place]);
    board.mark("under", [under(event)]);
  };
  /** @param {PointerEvent} event */
  const release = (event) => {
    const target = ghost.isConnected ? under(event) : place;
    done.abort();
    ghost.remove();
    board.mark("lifted", []);
    board.mark("under", []);
    if (event.type === "pointerup") finish(target);
  };
  window.addEventListener("pointermove", follow, { signal: done.signal });
  window.addEventListener("pointerup", release, { signal: done.signal });
  window.addEventListener("pointercancel", release, { signal: done.signal });
}
