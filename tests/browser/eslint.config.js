// Paths are from the top of the repository, where `npm run check` runs eslint.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-shadow": "error", "prefer-const": "error" },
  },
  {
    files: ["tests/browser/*.js", "scripts/examples/rank.js", "packages/site/assemble.mjs"],
    languageOptions: { globals: globals.node },
  },
];
