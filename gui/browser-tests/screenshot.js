// Takes the manual's picture: `npm run screenshot -- RECORD MOVE_NUMBER OUTPUT.png`.

import { readFileSync } from "node:fs";
import { launchBrowser, Program, Tab } from "./harness.js";

const SETTLING_MS = 4000;
const [record = "", number = "", path = ""] = process.argv.slice(2);

const browser = await launchBrowser();
const program = await new Program().start([]);
try {
  const tab = await Tab.open(browser, program.url, {
    viewport: { width: 1440, height: 800 },
    locale: "en-GB",
  });
  await tab.study(readFileSync(record, "utf8"));
  await tab.press("Review");
  await tab.page.locator("[name=effort]").selectOption("quick");
  await tab.press("Review");
  await tab.sees(".accuracy b");
  await tab.page.locator(".move").nth(Number(number)).click();
  await tab.page.keyboard.press("a");
  await tab.page.mouse.move(0, 0);
  await tab.page.waitForTimeout(SETTLING_MS);
  await tab.page.screenshot({ path });
} finally {
  await browser.close();
  await program.dispose();
}
