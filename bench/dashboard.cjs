// Times the dashboard of a project with 10,000 claims and 10,000 findings: node bench/dashboard.cjs BINARY
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { launch } = require("../cli/tests/it/dashboard/chromium.cjs");

const [FILES, FUNCTIONS] = [1000, 10];
const STEPS = [
  ["open the claims", "2"],
  ["go to the last", "End"],
  ["open the findings", "5"],
  ["go down a row", "ArrowDown"],
  ["filter", "/", "7"],
  ["open the treemap", "Enter", "7"],
  ["open the roadmap", "8"],
];

function writeProject(root) {
  const careless = (n) => `def read_${n}(text: str):
    """Claims:
        reads: f("${n}") == ${n}
    """
    try:
        return int(text)
    except Exception:
        pass
`;
  for (let file = 0; file < FILES; file++) {
    const folder = path.join(root, `part_${file % 20}`);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(
      path.join(folder, `m${file}.py`),
      Array.from({ length: FUNCTIONS }, (_, n) => careless(n)).join("\n"),
    );
  }
}

async function timePage(browser, file) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  let spent = 0;
  async function report(step) {
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    const { metrics } = await devtools.send("Performance.getMetrics");
    const total = metrics.find(({ name }) => name === "TaskDuration").value * 1000;
    const elements = await page.evaluate(() => document.querySelectorAll("*").length);
    console.log(`${step}: ${Math.round(total - spent)} ms of the page's thread, ${elements} elements`);
    spent = total;
  }
  await page.goto(`file://${file}`);
  await report("load");
  for (const [step, ...keys] of STEPS) {
    for (const key of keys) await page.keyboard.press(key);
    await report(step);
  }
}

async function main(binary) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "claimant-bench-"));
  const [root, file] = [path.join(folder, "project"), path.join(folder, "page.html")];
  const browser = await launch();
  try {
    writeProject(root);
    const started = performance.now();
    execFileSync(binary, ["-C", root, "dashboard", "--out", file]);
    console.log(
      `export, cold: ${Math.round(performance.now() - started)} ms, ${(fs.statSync(file).size / 1e6).toFixed(1)} MB`,
    );
    await timePage(browser, file);
  } finally {
    await browser.close();
    fs.rmSync(folder, { recursive: true });
  }
}

main(path.resolve(process.argv[2]));
