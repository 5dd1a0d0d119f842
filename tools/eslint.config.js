// Run from the repository's root: tools/node_modules/.bin/eslint -c tools/eslint.config.js .
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["target/", "**/.venv/"] },
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.{ts,tsx,mts,cts}"] })),
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["**/dashboard/**/*.{js,cjs}", "bench/dashboard.cjs"], languageOptions: { globals: globals.browser } },
];
