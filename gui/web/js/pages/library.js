// The saved games, newest first.

/** @import {Page} from "../page.js" */
/** @import {Summary} from "../protocol.js" */

import { fill, html } from "../dom.js";
import { iconButton } from "../icons.js";
import { endingText, language, text } from "../language.js";
import { confirmFirst } from "../notice.js";
import { address } from "../page.js";
import { server } from "../server.js";
import { COLORS, MARKS } from "../shogi.js";

const dates = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

/** @param {Summary} game */
export function gameLink(game) {
  const players = COLORS.map((color) => MARKS[color] + (game.names[color] || text.side[color]));
  const ending = game.ending && endingText(game.ending);
  const facts = [game.title, text.moveCount(game.moves), dates.format(game.modified)];
  return html(
    "a",
    { class: "game-link", href: address("game", game.id) },
    html("b", {}, players.join("　")),
    html("small", {}, facts.filter(Boolean).join(" · ")),
    game.unfinished
      ? html("span", "state live", text.unfinished)
      : ending && html("span", "state", ending.result, html("small", {}, ending.why)),
  );
}

/** @returns {Page} */
export function libraryPage() {
  const list = html("ul", "library");
  /** @param {Summary} game */
  const row = (game) => {
    const remove = () => server.ask("delete", { game: game.id }).then(load);
    const ask = () => confirmFirst(text.deleteQuestion, text.delete, remove);
    return html("li", {}, gameLink(game), iconButton("trash", text.delete, ask));
  };
  async function load() {
    const games = await server.ask("library", {});
    fill(list, ...games.map(row), games.length === 0 && html("li", "help", text.noGames));
  }
  return { element: html("main", "sheet", html("h1", {}, text.nav.games), list), load };
}
