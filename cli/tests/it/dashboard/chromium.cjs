// Starts the browser that CHROME names, or else the `chromium` on PATH, headless.
const { execSync } = require("node:child_process");
const { chromium } = require("../../../../tools/node_modules/playwright-core");

exports.launch = () =>
  chromium.launch({
    executablePath: process.env.CHROME ?? execSync("command -v chromium").toString().trim(),
    // No name resolves, so neither the browser's own services nor a faulty page can reach another machine.
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
