// Measures how long the board takes to answer while the engine thinks: `npm run latency`.

import { launchBrowser, Program, Tab } from "./harness.js";

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const REST_MS = 200;
const MOVES =
  "7g7f 3c3d 2g2f 4c4d 3i4h 8b4b 5i6h 5a6b 6h7h 6b7b 5g5f 7b8b 4i5h 7a7b 9g9f 9c9d 2f2e 2b3c 3g3f 3a3b".split(
    " ",
  );

/**
 * Runs in the page: presses a square, and times until the frame that shows the effect is done.
 * @param {{place: string, effect: string}} step
 * @returns {Promise<number>}
 */
async function timePress({ place, effect }) {
  const cell = document.querySelector(`[data-place="${place}"]`);
  const start = performance.now();
  const shown = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!cell?.classList.contains(effect)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(resolve));
    });
    if (cell) observer.observe(cell, { attributes: true });
  });
  for (const type of ["pointerdown", "pointerup"]) {
    cell?.dispatchEvent(new PointerEvent(type, { bubbles: true, isPrimary: true }));
  }
  await shown;
  return performance.now() - start;
}

/** @param {string} name @param {number[]} times */
function summarise(name, times) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (/** @type {number} */ share) =>
    sorted[Math.ceil(share * sorted.length) - 1]?.toFixed(0);
  console.log(
    `${name}: ${times.length} times, median ${at(0.5)} ms, 95% ${at(0.95)} ms, worst ${at(1)} ms`,
  );
}

const browser = await launchBrowser();
const program = await new Program().start(process.argv.slice(2));
try {
  const tab = await Tab.open(browser, program.url);
  await tab.study("startpos z3Z3");
  await tab.page.keyboard.press("a");
  await tab.sees(".variations li");
  /** @type {Record<string, number[]>} */
  const times = { selected: [], last: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const move of MOVES) {
      for (const step of [
        { place: move.slice(0, 2), effect: "selected" },
        { place: move.slice(2), effect: "last" },
      ]) {
        times[step.effect]?.push(await tab.page.evaluate(timePress, step));
      }
      await tab.page.waitForTimeout(REST_MS);
    }
    await tab.page.keyboard.press("Home");
    await tab.atMove(0);
  }
  summarise("picking a piece up", times.selected ?? []);
  summarise("making a move", times.last ?? []);
} finally {
  await browser.close();
  await program.dispose();
}
