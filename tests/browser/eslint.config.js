// Run from the repository's root, which is then the base of these patterns.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/", "bindings/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names from a scene must stay text.",
        })),
      ],
    },
  },
  { ignores: ["src/**"], languageOptions: { globals: globals.node } },
  { files: ["src/**/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["tests/**/*.js"],
    languageOptions: { globals: globals.browser },
  },
];
