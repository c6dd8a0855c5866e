// Paths are relative to the top of the repository, where `npm run lint` starts ESLint.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["src/web/page/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["site/page/*.js"],
    languageOptions: { globals: { ...globals.serviceworker, ...globals.worker, contents: false } },
  },
  { files: ["tests/browser/*.js"], languageOptions: { globals: globals.node } },
];
