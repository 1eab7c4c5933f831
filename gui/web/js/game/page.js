// One game, being played or studied. The server owns it; this page shows it and asks for changes.

/** @import {Color, Command, Game, Push, Step, View} from "../protocol.js" */

import { Table } from "../board/table.js";
import { fill, html } from "../dom.js";
import { askToSave } from "../files.js";
import { iconButton } from "../icons.js";
import { endingText, sideName, stepLabel, text } from "../language.js";
import { confirmFirst, hush, report } from "../notice.js";
import { redirect, toggleStream, withPanel } from "../page.js";
import { recall, remember } from "../preferences.js";
import { server } from "../server.js";
import { opponent, turnOf } from "../shogi.js";
import { sound } from "../sound.js";
import { AnalysisView } from "./analysis.js";
import { Clocks } from "./clocks.js";
import { Explorer } from "./explorer.js";
import { Graph } from "./graph.js";
import { MoveList } from "./moves.js";
import { Notes } from "./notes.js";
import { playTools, studyTools, Toolbar } from "./tools.js";
import { lineThrough, nodeAt, pathTo, siblings } from "./tree.js";

/** @typedef {{game: Game, node: number, view: View}} Shown */

export class GamePage {
  #id;
  /** @type {Shown | null} */
  #shown = null;
  /** Where the keys have got to, which may be ahead of the server's answers. */
  #wanted = 0;
  #pendingSteps = 0;
  #table = new Table((turn) => this.#play([turn]));
  #stage = this.#table.stage;
  #clocks = new Clocks(this.#stage);
  #moves = new MoveList((node) => this.#go(node));
  #graph = new Graph((node) => this.#go(node));
  #notes = new Notes((steps, from) => this.#follow(steps, from));
  #analysis = new AnalysisView(
    () => this.#analyse().catch(report),
    (steps) => this.#follow(steps, this.#at().node),
  );
  #explorer = new Explorer((steps) => this.#follow(steps, this.#at().node));
  #details = html("details", "details");
  #progress = html("progress", { "aria-label": text.review });
  #review = html("div", { class: "review", hidden: true });
  #tools = new Toolbar();
  #typed = html("input", {
    placeholder: text.typeMove,
    "aria-label": text.typeMove,
    maxlength: 60,
  });
  #promote = iconButton("up", text.mainLine, () => this.edit("promote").catch(report));
  #remove = iconButton("trash", text.remove, () => {
    const at = this.#at();
    confirmFirst(text.removeQuestion, text.delete, () =>
      server.ask("edit", { ...at, edit: { type: "remove" } }),
    );
  });
  keys = {
    ...this.#table.keys(),
    ArrowLeft: () => this.#step(-1),
    ArrowRight: () => this.#step(1),
    ArrowUp: () => this.#sidestep(-1),
    ArrowDown: () => this.#sidestep(1),
    Home: () => this.#step(-Infinity),
    End: () => this.#step(Infinity),
    a: () => this.#inPlay() || this.#analysis.toggle(),
    f: () => this.#flip(),
    m: () => this.#typed.focus(),
    s: toggleStream,
  };

  /** @param {number} id */
  constructor(id) {
    this.#id = Number.isSafeInteger(id) && id > 0 ? id : 0;
    const stop = iconButton("close", text.cancel, () => server.ask("stopReview", {}).catch(report));
    fill(this.#review, text.review, this.#progress, stop);
    this.element = withPanel(
      this.#stage,
      this.#details,
      this.#analysis.element,
      this.#explorer.element,
      this.#moves.element,
      this.#notes.element,
      this.#review,
      this.#graph.element,
      this.#navigation(),
      this.#tools.element,
      this.#entry(),
    );
  }

  #navigation() {
    return html(
      "div",
      "navigation",
      iconButton("flip", text.flip, this.keys.f),
      iconButton("first", text.first, this.keys.Home),
      iconButton("previous", text.previous, this.keys.ArrowLeft),
      iconButton("next", text.next, this.keys.ArrowRight),
      iconButton("last", text.last, this.keys.End),
      iconButton("screen", text.stream, toggleStream),
    );
  }

  #entry() {
    const form = html("form", "entry", this.#typed, this.#promote, this.#remove);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#play([this.#typed.value]).then(() => form.reset(), report);
    });
    this.#typed.addEventListener(
      "keydown",
      (event) => event.key === "Escape" && this.#typed.blur(),
    );
    return form;
  }

  /** Where this tab was before a reload. */
  #memory() {
    return /** @type {{turns: string[], bottom: Color} | null} */ (
      recall("sessionStorage", `game.${this.#id}`)
    );
  }

  async load() {
    try {
      await server.ask("open", { game: this.#id, turns: this.#memory()?.turns ?? [] });
    } catch (error) {
      redirect("games");
      throw error;
    }
    this.#review.hidden = true;
    if (this.#analysis.lines > 0) await this.#analyse();
  }

  disconnected() {
    this.#clocks.stop();
  }

  leave() {
    this.#notes.flush();
    this.#clocks.stop();
    // Without a connection the server has closed the game already.
    server.ask("close", {}).catch(() => {});
  }

  /** @param {Push} push */
  receive(push) {
    if (push.type === "deleted") redirect("games");
    if (push.type === "position") this.#arrive(push);
    if (push.type === "reviewEnded") this.#review.hidden = true;
    if (push.type === "review") {
      this.#review.hidden = false;
      this.#graph.preview(push.node, push.score);
      Object.assign(this.#progress, { max: push.total, value: push.done });
    }
    if (push.type === "analysis" && push.node === this.#shown?.node && this.#analysis.lines > 0) {
      this.#analysis.show(push);
      this.#stage.showBalance(push.lines[0]?.score ?? null);
      this.#table.board.suggest(push.lines.flatMap((line) => line.steps.slice(0, 1)));
    }
  }

  /** @param {{game?: Game, node: number, view: View}} push */
  #arrive({ game = this.#shown?.game, node, view }) {
    if (game?.id !== this.#id) return;
    const before = this.#shown;
    this.#shown = { game, node, view };
    if (this.#pendingSteps === 0) this.#wanted = node;
    if (!before) this.#stage.turnTo(this.#memory()?.bottom ?? nearSide(game));
    if (game !== before?.game) this.#showGame(game);
    if (node !== before?.node || view.sfen !== before.view.sfen) {
      this.#table.board.suggest([]);
      this.#analysis.clear();
      this.#explorer.show(view.book);
    }
    this.#show(this.#shown);
    const { parent, step, ending } = nodeAt(game, node);
    if (step && !ending?.foul && parent === before?.node) this.#table.perform(step);
    if (ending && before?.game.contest?.state === "running" && game.contest?.state === "over") {
      this.#stage.announce("final", endingText(ending).result);
      sound("end");
    }
  }

  /** @param {Game} game */
  #showGame(game) {
    this.#stage.showNames(game.names);
    this.#clocks.show(game.contest);
    this.element.classList.toggle("in-play", this.#inPlay());
    this.#details.hidden = game.headers.length === 0;
    const pairs = game.headers.flatMap(([key, value]) => [
      html("dt", {}, key),
      html("dd", {}, value),
    ]);
    fill(this.#details, html("summary", {}, game.title || text.details), html("dl", {}, ...pairs));
  }

  /** @param {Shown} shown */
  #show({ game, node, view }) {
    const { step, verdict } = nodeAt(game, node);
    const barred = this.#barred(game, node, view);
    const turns = pathTo(game, node)
      .flatMap((id) => nodeAt(game, id).step ?? [])
      .map(turnOf);
    remember("sessionStorage", `game.${this.#id}`, { turns, bottom: this.#table.board.bottom });
    this.#table.show(view, { last: step, atStart: game.freezes, barred });
    this.#stage.showStatus(this.#status(game, node, view));
    if (this.#analysis.lines === 0 || this.#inPlay())
      this.#stage.showBalance(verdict?.score ?? null);
    this.#graph.show(game, node);
    this.#notes.show(game, node);
    this.#promote.disabled = lineThrough(game, 0).includes(node);
    this.#remove.disabled = node === 0;
    const tools =
      game.contest && this.#inPlay()
        ? playTools(this, game.contest, view, barred === null)
        : studyTools(this, game, view);
    this.#tools.show([
      ...tools,
      { icon: "save", label: text.save, action: () => askToSave(game, node) },
    ]);
    this.#moves.show(game, node);
  }

  #inPlay() {
    return (this.#shown?.game.contest?.state ?? "over") !== "over";
  }

  /** Why the person cannot move here, if so. @param {Game} game @param {number} node @param {View} view */
  #barred({ contest }, node, view) {
    if (!contest || !this.#inPlay())
      return view.moves.length > 0 || view.matingDrop ? null : text.problem.over();
    if (node !== contest.tip) return text.problem.notLatest();
    if (contest.state === "paused") return text.problem.paused();
    return contest.settings.levels[view.turn] === null ? null : text.problem.notYourTurn();
  }

  /** @param {Game} game @param {number} node @param {View} view */
  #status(game, node, view) {
    const { ending, step, number } = nodeAt(game, node);
    if (ending)
      return { tone: "final", title: endingText(ending).result, detail: endingText(ending).why };
    const last =
      step && html("span", {}, html("span", "number", text.moveNumber(number)), stepLabel(step));
    const title = (view.check ? `${text.check} ` : "") + this.#headline(game, node, view);
    return { tone: view.check ? "alarm" : "", title, detail: last };
  }

  /** @param {Game} game @param {number} node @param {View} view */
  #headline({ contest }, node, { turn }) {
    if (contest && this.#inPlay()) {
      const { levels } = contest.settings;
      if (node !== contest.tip) return text.looking;
      if (contest.state === "paused") return text.paused;
      if (levels[turn] !== null && levels[opponent(turn)] === null) return text.thinking;
      if (levels[turn] === null && levels[opponent(turn)] !== null) return text.yourMove;
    }
    return text.toMove(sideName(turn));
  }

  #at() {
    return { revision: this.#shown?.game.revision ?? 0, node: this.#shown?.node ?? 0 };
  }

  /** @param {Command} type */
  edit(type) {
    return server.ask("edit", { ...this.#at(), edit: { type } });
  }

  /** @param {string[]} turns */
  #play(turns, node = this.#at().node) {
    return server.ask("edit", { ...this.#at(), node, edit: { type: "play", turns } });
  }

  async hint() {
    const step = await server.ask("hint", {});
    if (!step) return;
    this.#table.board.suggest([step]);
    this.#stage.showStatus({ title: text.hint, detail: stepLabel(step) });
  }

  async solve() {
    this.#notes.showMate("solving");
    const answer = await server.ask("mate", {});
    this.#notes.showMate(answer);
    if (answer?.result === "mate") this.#table.board.suggest(answer.steps.slice(0, 1));
  }

  #analyse() {
    this.#table.board.suggest([]);
    if (this.#shown) this.#show(this.#shown);
    return server.ask("analyse", { lines: this.#analysis.lines });
  }

  /** @param {Step[]} steps @param {number} node */
  #follow(steps, node) {
    this.#play(steps.map(turnOf), node).catch(report);
  }

  /** @param {number | undefined} node */
  async #go(node) {
    if (node === undefined || node === this.#wanted) return;
    hush();
    this.#wanted = node;
    this.#pendingSteps++;
    await server.ask("goto", { node }).catch(report);
    if (--this.#pendingSteps === 0) this.#wanted = this.#at().node;
  }

  /** @param {number} by */
  #step(by) {
    const { line } = this.#moves;
    this.#go(line[Math.min(Math.max(line.indexOf(this.#wanted) + by, 0), line.length - 1)]);
  }

  /** @param {number} by */
  #sidestep(by) {
    if (!this.#shown) return;
    const choices = siblings(this.#shown.game, this.#shown.node);
    this.#go(choices.at((choices.indexOf(this.#shown.node) + by) % choices.length));
  }

  #flip() {
    this.#stage.flip();
    this.#table.cancel();
    if (this.#shown) this.#show(this.#shown);
  }
}

/** A person who plays the engine sits at the near side. @param {Game} game @returns {Color} */
function nearSide({ contest }) {
  const levels = contest?.settings.levels;
  return levels && levels.gote === null && levels.sente !== null ? "gote" : "sente";
}
