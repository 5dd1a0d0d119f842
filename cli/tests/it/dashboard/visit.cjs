// Visits the pages that its argument names, by keyboard, in one headless Chromium.
const assert = require("node:assert/strict");
const { pathToFileURL } = require("node:url");
const { launch } = require("./chromium.cjs");

const HOSTILE = "</script><!--<img src=x onerror=alert(1)>\\u{202e}";
/** What each view shows first, in the order of the tabs. */
const VIEWS = [
  ["Claims supported", "0 of 2", "1 refuted, 1 unsettled", "Where the risk is"],
  ["falsified", "Counterexample", "cents = 0", HOSTILE, "is_free: recorded as falsified", "stale"],
  ["fees", "<img src=x>", "not covered"],
  ["survived", "The assertion that kills it", "assert fee(", HOSTILE],
  ["silent-failure", "scenario-added", "def test_small():", HOSTILE],
  ["Small orders pay", "One cent", "1 of 1 scenario"],
  ["fees.py", "<img src=x>.py", "Area is lines"],
  ["pending", "Why it ranks here"],
];

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function shows(page, selector, ...texts) {
  for (const text of texts) {
    const hasText = ([selector, text]) => document.querySelector(selector)?.textContent.includes(text);
    const deadline = Date.now() + 60_000;
    while (!(await page.evaluate(hasText, [selector, text]))) {
      assert(Date.now() < deadline, `${text} is not in ${selector}: ${await page.textContent("main")}`);
      await page.waitForTimeout(50);
    }
  }
}

async function everyView(page) {
  for (const [at, texts] of VIEWS.entries()) {
    await press(page, String(at + 1));
    await shows(page, "main", ...texts);
    assert.equal(await page.locator("main img, main script").count(), 0);
    assert.doesNotMatch(await page.textContent("main"), /\u202e|undefined|NaN|\[object|Could not read/);
  }
}

async function navigation(page) {
  await press(page, "2", "ArrowDown");
  await page.reload();
  await shows(page, ".detail", "is_one", "the function has changed");
  await press(page, "/", "f", "e", "e", "Enter");
  assert.equal(await page.getByRole("option").count(), 1);

  await press(page, "6", "End");
  await shows(page, ".detail", "One cent", HOSTILE, "assert fee(1) == 5");
  await press(page, "ArrowLeft", "ArrowLeft");
  assert.equal(await page.getByRole("treeitem").count(), 2);
  await page.goBack();
  await shows(page, ".detail", "is_free");

  await page.goto(`${page.url().split("#")[0]}#risk?at=shop`);
  await shows(page, ".detail", "Folder of 2 files");
  await press(page, "Enter");
  await shows(page, ".detail h2", "shop/load.py");
  await press(page, "ArrowRight");
  await shows(page, ".detail h2", "shop/<img src=x>.py");
  await press(page, "Escape");
  await shows(page, ".detail", "Folder of 2 files");

  await page.getByRole("tab", { selected: true }).press("ArrowRight");
  await shows(page, "[role=tab]:focus", "Roadmap");
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await press(page, "t");
  assert.notEqual(await background(), light);
}

async function triage(page) {
  const decide = async (key, reason, recorded) => {
    await press(page, key);
    if (reason !== null) await page.keyboard.type(`${reason}\n`);
    await shows(page, "#status", `Recorded: ${recorded}`);
  };
  await press(page, "8");
  await decide("a", null, "approved");
  await press(page, "ArrowDown", "d", "Enter");
  await shows(page, "dialog[open]", "Deny this unit");
  await press(page, "Escape");
  await decide("d", "<b>not now</b>", "denied");
  await shows(page, ".detail", "by Ada", "<b>not now</b>");
  await decide("u", null, "undid");
  await press(page, "s");
  await shows(page, "#status", "pending units first");
  await decide("x", "later", "denied");
  await decide("s", "read", "signed off");
  await press(page, "Home");
  await shows(page, "main", "signed off by Ada", "Remediation", "not tried");
  await decide("r", "", "reopened");
}

async function readOnly(page) {
  await press(page, "8");
  assert.equal(await page.getByRole("button", { name: /^(Approve|Deny|Undo|Sign off|Reopen)/ }).count(), 0);
  await page.setViewportSize({ width: 400, height: 800 });
  for (const at of VIEWS.keys()) {
    await press(page, String(at + 1));
    const widths = await page.evaluate(() =>
      [document.body, document.querySelector("main")].map((it) => it.scrollWidth),
    );
    assert.deepEqual(widths, [400, 400], page.url());
  }
}

async function nothingYet(page) {
  const advice = { 2: "claimant suggest", 4: "claimant grade", 6: "claimant spec write", 7: "no source file to map" };
  for (const [key, text] of Object.entries(advice)) {
    await press(page, key);
    await shows(page, "main", text);
  }
}

async function tenThousandRows(page) {
  await press(page, "2", "End");
  await shows(page, "[role=option][aria-selected=true]", "many.f99 c99");
  assert((await page.locator("*").count()) < 1000);
}

async function main() {
  const { served, ...files } = JSON.parse(process.argv[2]);
  const [exported, empty, large] = [files.exported, files.empty, files.large].map((file) => pathToFileURL(file).href);
  const browser = await launch();
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const mishaps = [];
  const own = [exported, empty, large, ...["/?", "/history?", "/decide?"].map((path) => new URL(served).origin + path)];
  page.on("request", (request) => own.some((url) => request.url().startsWith(url)) || mishaps.push(request.url()));
  page.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
  page.on("pageerror", (error) => mishaps.push(error.stack));
  const visits = [
    [exported, everyView, navigation, readOnly],
    [served, everyView, triage],
    [empty, nothingYet],
    [large, tenThousandRows],
  ];
  try {
    for (const [url, ...steps] of visits) {
      await page.setViewportSize({ width: 1400, height: 900 });
      await page.goto(url, { timeout: 120_000 });
      for (const step of steps) await step(page);
    }
  } finally {
    await browser.close();
    assert.deepEqual(mishaps, []);
  }
  console.log("visited");
}

main();
