// The list of moves: one line of play, with the alternatives beside each move that has any.

/** @import {Game} from "../protocol.js" */

import { html } from "../dom.js";
import { endingText, scoreText, stepLabel, text } from "../language.js";
import { duration } from "./clocks.js";
import { continuation, lineThrough, nodeAt, siblings } from "./tree.js";

const SIGNS = { inaccuracy: "?!", dubious: "?!", mistake: "?", blunder: "??" };

export class MoveList {
  element = html("ol", { class: "moves", "aria-label": text.moves });
  /** The nodes listed. @type {number[]} */
  line = [0];
  /** @type {Game | null} */
  #game = null;
  /** Rows by their content, since a new move changes few of them. @type {Map<string, HTMLElement>} */
  #rows = new Map();

  /** @param {(node: number) => void} go */
  constructor(go) {
    this.element.addEventListener("click", (event) => {
      const item = event.target instanceof Element ? event.target.closest("[data-node]") : null;
      if (item) go(Number(item.getAttribute("data-node")));
    });
  }

  /** @param {Game} game @param {number} current */
  show(game, current) {
    if (game !== this.#game || !this.line.includes(current)) this.#list(game, current);
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = this.element.querySelector(`.row[data-node="${current}"] .move`);
    if (!(row instanceof HTMLElement)) return;
    row.ariaCurrent = "step";
    // Only the list scrolls: on a phone the page must stay on the board.
    this.element.scrollTop = row.offsetTop - (this.element.clientHeight - row.offsetHeight) / 2;
  }

  /** @param {Game} game @param {number} current */
  #list(game, current) {
    this.#game = game;
    this.line = lineThrough(game, current);
    const [old, main] = [this.#rows, new Set(lineThrough(game, 0))];
    this.#rows = new Map(
      this.line.map((id) => {
        const others = siblings(game, id).map((other) => [other, nodeAt(game, other).step]);
        const key = JSON.stringify([id, nodeAt(game, id), others, main.has(id)]);
        return [key, old.get(key) ?? row(game, id)];
      }),
    );
    const rows = [...this.#rows.values()];
    const same = rows.findIndex((item, index) => item !== this.element.children[index]);
    const kept = same < 0 ? rows.length : same;
    while (this.element.children.length > kept) this.element.lastElementChild?.remove();
    this.element.append(...rows.slice(kept));
  }
}

/** @param {Game} game @param {number} id */
function row(game, id) {
  const { parent, children, step, number, comment, seconds, verdict, ending } = nodeAt(game, id);
  const mark = verdict?.mark;
  const move = html(
    "button",
    { class: "move", type: "button", tabindex: -1 },
    html("span", "number", step && String(number)),
    step ? stepLabel(step) : html("span", "step", text.startPosition),
    mark && html("span", { class: `sign ${mark}`, title: text.marks[mark] }, SIGNS[mark]),
    comment && html("span", { class: "noted", title: text.comment }),
  );
  const others = siblings(game, id).filter((other) => other !== id);
  const aside = verdict ? scoreText(verdict.score) : seconds !== null && duration(seconds);
  const end = ending && endingText(ending);
  return html(
    "li",
    parent === null || continuation(game, parent) === id ? "" : "branch",
    html(
      "div",
      { class: "row", "data-node": id },
      html("div", "turns", move, ...alternatives(game, others)),
      html("span", "aside", aside),
    ),
    end && html("div", "end", `${end.why} · ${end.result}`, ...alternatives(game, children)),
  );
}

/** @param {Game} game @param {number[]} ids */
function alternatives(game, ids) {
  return ids.map((id) => {
    const { step } = nodeAt(game, id);
    return (
      step && html("button", { class: "other", type: "button", "data-node": id }, stepLabel(step))
    );
  });
}
