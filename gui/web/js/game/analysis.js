// The engine's live lines.

/** @import {Analysis, Line, Step} from "../protocol.js" */

import { button, fill, html, select } from "../dom.js";
import { scoreText, stepLabel, text } from "../language.js";
import { prefer, preferences } from "../preferences.js";

const MAX_LINES = 5;
const MAX_STEPS_SHOWN = 12;

/**
 * A line of play in which each move is a button that plays the line up to it.
 * @param {Step[]} steps @param {(steps: Step[]) => void} follow
 */
export function stepButtons(steps, follow) {
  return steps.map((step, index) =>
    button(
      { class: "link", tabindex: index === 0 ? 0 : -1 },
      () => follow(steps.slice(0, index + 1)),
      stepLabel(step),
    ),
  );
}

/** A line with its score. @param {Line} line @param {(steps: Step[]) => void} follow */
export function lineRow({ score, steps }, follow) {
  const title = `${text.graph}: ${Math.round(100 * score.winRate)}%`;
  const value = html(
    "span",
    { class: `score ${score.winRate < 0.5 ? "gote" : "sente"}`, title },
    scoreText(score),
  );
  return html(
    "li",
    {},
    value,
    html("div", "steps", ...stepButtons(steps.slice(0, MAX_STEPS_SHOWN), follow)),
  );
}

export class AnalysisView {
  #switch = html("input", { type: "checkbox", role: "switch" });
  #count;
  #depth = html("span", "depth");

  #lines = html("ol", "variations");
  #follow;
  /** Redrawing between press and release would swallow the click. */
  #pressed = false;

  /** @param {() => void} changed @param {(steps: Step[]) => void} follow */
  constructor(changed, follow) {
    this.#follow = follow;
    const counts = Array.from({ length: MAX_LINES }, (_, index) => String(index + 1));
    this.#count = select(
      "lines",
      counts.map((count) => [count, count]),
      String(preferences.lines),
    );
    const heading = html(
      "div",
      "heading",
      html("label", "switch", this.#switch, text.engine),
      this.#depth,
      html("label", "lines-wanted", text.lines, this.#count),
    );
    this.element = html("section", "analysis", heading, this.#lines);
    heading.addEventListener("change", () => {
      prefer({ lines: Number(this.#count.value) });
      this.clear();
      changed();
    });
    this.#lines.addEventListener("pointerdown", () => {
      this.#pressed = true;
    });
    for (const type of ["pointerup", "pointerleave"]) {
      this.#lines.addEventListener(type, () => {
        this.#pressed = false;
      });
    }
    this.clear();
  }

  /** How many lines are wanted; 0 when the analysis is off. */
  get lines() {
    return this.#switch.checked ? Number(this.#count.value) : 0;
  }

  toggle() {
    this.#switch.click();
  }

  clear() {
    this.element.classList.toggle("on", this.lines > 0);
    this.#lines.style.setProperty("--lines", String(this.lines));
    fill(this.#lines);
    fill(this.#depth);
  }

  /** @param {Analysis} analysis */
  show({ depth, lines }) {
    fill(this.#depth, text.depth(depth));

    if (!this.#pressed) fill(this.#lines, ...lines.map((line) => lineRow(line, this.#follow)));
  }
}
