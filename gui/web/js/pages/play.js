// Setting up a game, with its start on the board.

/** @import {Both, Color, Settings, View} from "../protocol.js" */

import { Stage } from "../board/stage.js";
import { counter, field, fill, html, select } from "../dom.js";
import { sideName, text } from "../language.js";
import { report } from "../notice.js";
import { visit, withPanel } from "../page.js";
import { prefer, preferences } from "../preferences.js";
import { createGame, server } from "../server.js";
import { COLORS, MAX_FREEZES } from "../shogi.js";
import { gameLink } from "./library.js";

const MAX_LEVEL = 20;
const MAX_MINUTES = 600;
const MAX_SECONDS = 3600;
const MAX_NAME_CHARS = 40;
const DEFAULTS = {
  mode: "engine",
  side: "sente",
  level: "5",
  senteLevel: "10",
  goteLevel: "10",
  start: "平手",
  senteFreezes: "3",
  goteFreezes: "3",
  clock: "none",
  minutes: "10",
  seconds: "30",
};

/** @template T @param {(color: Color) => T} value @returns {Both<T>} */
const both = (value) => ({ sente: value("sente"), gote: value("gote") });

/** A row of radio buttons. @param {string} label @param {string} name @param {Record<string, string>} options */
function choices(label, name, options) {
  const items = Object.entries(options).map(([value, caption]) =>
    html("label", {}, html("input", { type: "radio", name, value }), html("span", {}, caption)),
  );
  return html("fieldset", {}, html("legend", {}, label), html("div", "choices-row", ...items));
}

/** @param {string} label @param {string} name */
function slider(label, name) {
  const input = html("input", { type: "range", name, min: 1, max: MAX_LEVEL });
  return field(label, html("div", "slider", input, html("output", { "aria-hidden": "true" })));
}

export class PlayPage {
  #stage = new Stage();
  #form = html("form", "setup");
  #unfinished = html("div", "unfinished");
  /** The parts of the form that only some answers call for. @type {[HTMLElement, () => boolean][]} */
  #optional = [];
  /** @type {View | null} */
  #start = null;
  #given;

  /** @param {string} given A position to start from, or nothing. */
  constructor(given) {
    this.#given = given;
    fill(this.#form, html("h1", {}, text.newGame), ...this.#players(), ...this.#conditions());
    this.#form.append(html("button", { class: "primary", type: "submit" }, text.start));
    this.#answer({ ...DEFAULTS, ...preferences.setup, ...(given ? { start: given } : {}) });
    this.#form.addEventListener("input", (event) => {
      this.#refresh();
      if (event.target === this.#form.elements.namedItem("start")) this.#preview().catch(report);
    });
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#begin().catch(report);
    });
    this.element = withPanel(this.#stage, this.#unfinished, this.#form);
    this.element.classList.add("lobby");
    this.#refresh();
  }

  /** @param {string} name @param {string[]} values @param {HTMLElement} part */
  #when(name, values, part) {
    this.#optional.push([part, () => values.includes(this.#value(name))]);
    return part;
  }

  #players() {
    const sides = { ...both(sideName), random: text.random };
    /** @param {Color} color */
    const name = (color) =>
      field(
        sideName(color),
        html("input", { name: `${color}Name`, maxlength: MAX_NAME_CHARS, placeholder: text.name }),
      );
    return [
      choices(text.opponent, "mode", text.modes),
      this.#when("mode", ["engine"], choices(text.yourSide, "side", sides)),
      this.#when("mode", ["engine"], slider(text.level, "level")),
      this.#when("mode", ["people"], html("div", "pair", ...COLORS.map(name))),
      ...COLORS.map((color) =>
        this.#when(
          "mode",
          ["watch"],
          slider(`${sideName(color)} · ${text.level}`, `${color}Level`),
        ),
      ),
    ];
  }

  #conditions() {
    const starts = Object.entries({
      ...(this.#given ? { [this.#given]: text.givenPosition } : {}),
      ...text.handicaps,
    });
    const freezes = COLORS.map((color) =>
      field(`${sideName(color)} · ${text.freezes}`, counter(`${color}Freezes`, 0, MAX_FREEZES)),
    );
    const seconds = this.#when(
      "clock",
      ["byoyomi", "increment"],
      field(text.seconds, counter("seconds", 0, MAX_SECONDS)),
    );
    const amounts = html(
      "div",
      "pair",
      field(text.minutes, counter("minutes", 0, MAX_MINUTES)),
      seconds,
    );
    return [
      field(text.startFrom, select("start", starts, "")),
      this.#when(
        "start",
        Object.keys(text.handicaps).slice(1),
        html("p", "help", text.handicapNote),
      ),
      html("div", "pair", ...freezes),
      field(text.clock, select("clock", Object.entries(text.clocks), "")),
      this.#when("clock", ["byoyomi", "increment", "sudden"], amounts),
    ];
  }

  /** @param {string} name */
  #control(name) {
    const control = this.#form.elements.namedItem(name);
    return control && "value" in control ? control : { value: "" };
  }

  /** @param {string} name */
  #value(name) {
    return String(this.#control(name).value);
  }

  /** @param {Record<string, string>} answers */
  #answer(answers) {
    for (const [name, value] of Object.entries(answers)) this.#control(name).value = value;
  }

  async load() {
    const [games] = await Promise.all([server.ask("library", {}), this.#preview()]);
    const game = games.find((game) => game.unfinished);
    fill(this.#unfinished, game && html("h2", {}, text.resumeGame), game && gameLink(game));
  }

  async #preview() {
    const start = this.#value("start");
    this.#start = await server.ask("position", { text: start });
    if (start === this.#given) {
      const { sente, gote } = this.#start.freezes;
      this.#answer({ senteFreezes: String(sente), goteFreezes: String(gote) });
    }
    this.#refresh();
  }

  #refresh() {
    for (const [part, wanted] of this.#optional) {
      part.hidden = !wanted();
      // A hidden field must not hold up the form.
      for (const input of part.querySelectorAll("input"))
        input.disabled = input.closest("[hidden]") !== null;
    }
    for (const output of this.#form.querySelectorAll("output")) {
      output.value = output.parentElement?.querySelector("input")?.value ?? "";
    }
    const near =
      this.#value("mode") === "engine" && this.#value("side") === "gote" ? "gote" : "sente";
    const { names, freezes } = this.#settings(near);
    this.#stage.turnTo(near);
    this.#stage.showNames(names);
    if (this.#start) this.#stage.show({ ...this.#start, freezes }, freezes);
    this.#stage.showStatus({ tone: "intro", title: text.rules.title, detail: text.rules.lead });
  }

  /** @param {Color} person The person's side, in a game against the engine. @returns {Settings} */
  #settings(person) {
    const number = (/** @type {string} */ name) => Number(this.#value(name));
    const [mode, clock] = [this.#value("mode"), this.#value("clock")];
    const levels = both((color) => {
      if (mode === "watch") return number(`${color}Level`);
      return mode === "engine" && color !== person ? number("level") : null;
    });
    const names = both((color) => {
      if (levels[color] !== null) return `Tsurara Lv.${levels[color]}`;
      return mode === "engine" ? text.you : this.#value(`${color}Name`).trim();
    });
    const time = {
      main: 60 * number("minutes"),
      byoyomi: clock === "byoyomi" ? number("seconds") : 0,
      increment: clock === "increment" ? number("seconds") : 0,
    };
    const freezes = both((color) => number(`${color}Freezes`));
    return {
      levels,
      names,
      start: this.#value("start"),
      freezes,
      time: clock === "none" ? null : time,
    };
  }

  async #begin() {
    const side = this.#value("side");
    const gote = side === "random" ? Math.random() < 0.5 : side === "gote";
    const id = await createGame(this.#settings(gote ? "gote" : "sente"));
    const answers = [...new FormData(this.#form)].map(([name, value]) => [name, String(value)]);
    if (!this.#given) prefer({ setup: { ...preferences.setup, ...Object.fromEntries(answers) } });
    visit("game", id);
  }
}
