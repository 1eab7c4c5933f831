// The rules and the keys.

/** @import {Page} from "../page.js" */

import { drawPiece } from "../board/pieces.js";
import { html } from "../dom.js";
import { text } from "../language.js";
import { KINDS } from "../shogi.js";

/** @returns {Page} */
export function rulesPage() {
  const { rules } = text;
  /** @param {string[]} lines */
  const items = (lines) => lines.map((line) => html("li", {}, line));
  const kinds = KINDS.map((kind) =>
    html(
      "figure",
      {},
      drawPiece({ kind, color: "sente" }, { state: kind === "S" ? "iced" : null }),
      html("figcaption", {}, text.kind[kind]),
    ),
  );
  const keys = rules.keys.flatMap(([names = "", meaning]) => [
    html("dt", {}, ...names.split(" ").map((name) => html("kbd", {}, name))),
    html("dd", {}, meaning),
  ]);
  const element = html(
    "main",
    "sheet rules",
    html("h1", {}, rules.title),
    html("p", "lead", rules.lead),
    html("div", "gallery", ...kinds),
    html("ol", {}, ...items(rules.items)),
    html("h2", {}, rules.oursTitle),
    html("ul", {}, ...items(rules.ours)),
    html("p", "help", rules.credit),
    html("h2", {}, rules.keysTitle),
    html("dl", {}, ...keys),
  );
  return { element };
}
