// Makes the picture of the page that the docs show.

import { join } from "node:path";
import { press, REPOSITORY, shows, visit } from "../tests/browser.js";

visit("the picture", async (page) => {
  await press(page, "Step");
  await press(page, "Step");
  await shows(page, "#count", "Step 2");
  await page.screenshot({ path: join(REPOSITORY, "docs/images/playground.png") });
});
