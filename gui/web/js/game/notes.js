// What is said about the current move: the review's verdict, a mate, and the comment.

/** @import {Game, MateAnswer, Step} from "../protocol.js" */

import { fill, html } from "../dom.js";
import { text } from "../language.js";
import { report } from "../notice.js";
import { MAX_COMMENT_CHARS, server } from "../server.js";
import { stepButtons } from "./analysis.js";
import { nodeAt } from "./tree.js";

const MAX_STEPS_SHOWN = 6;
const TYPING_PAUSE_MS = 400;

export class Notes {
  #finding = html("div", { class: "finding", role: "status" });
  #comment = html("textarea", {
    rows: 2,
    maxlength: MAX_COMMENT_CHARS,
    placeholder: text.comment,
    "aria-label": text.comment,
  });
  element = html("section", "notes", this.#finding, this.#comment);
  #follow;
  #at = { revision: 0, node: -1 };
  /** The timer of a comment that is typed but not yet sent. */
  #unsent = 0;

  /** @param {(steps: Step[], from: number) => void} follow */
  constructor(follow) {
    this.#follow = follow;
    this.#comment.addEventListener("input", () => {
      clearTimeout(this.#unsent);
      this.#unsent = window.setTimeout(() => this.flush(), TYPING_PAUSE_MS);
    });
    this.#comment.addEventListener("blur", () => this.flush());
  }

  flush() {
    if (!this.#unsent) return;
    clearTimeout(this.#unsent);
    this.#unsent = 0;
    server
      .ask("edit", { ...this.#at, edit: { type: "comment", text: this.#comment.value } })
      .catch(report);
  }

  /** @param {Game} game @param {number} node */
  show(game, node) {
    const { comment, verdict, parent } = nodeAt(game, node);
    const moved = node !== this.#at.node;
    if (moved) this.flush();
    const typing = document.activeElement === this.#comment && document.hasFocus();
    if (moved || !(typing || this.#unsent)) this.#comment.value = comment;
    this.#at = { revision: game.revision, node };
    if (verdict && (verdict.mark || verdict.remarks.length > 0) && parent !== null) {
      const better = verdict.better.slice(0, MAX_STEPS_SHOWN);
      fill(
        this.#finding,
        html(
          "p",
          {},
          verdict.mark && html("b", verdict.mark, text.marks[verdict.mark]),
          verdict.remarks.join(" · "),
        ),
        better.length > 0 && text.better,
        ...stepButtons(better, (steps) => this.#follow(steps, parent)),
      );
    } else if (moved) fill(this.#finding);
  }

  /** @param {MateAnswer | "solving" | null} answer */
  showMate(answer) {
    const { node } = this.#at;
    if (answer === null) fill(this.#finding);
    else if (answer === "solving") fill(this.#finding, text.solving);
    else if (answer.result === "noMate") fill(this.#finding, text.noMate);
    else if (answer.result === "unknown") fill(this.#finding, text.mateUnknown);
    else {
      const line = stepButtons(answer.steps, (steps) => this.#follow(steps, node));
      fill(this.#finding, html("b", {}, text.mateIn(answer.steps.length)), ...line);
    }
  }
}
