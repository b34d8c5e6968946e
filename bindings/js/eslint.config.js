import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["dist/", "wasm/"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { ignores: ["arena/**"], languageOptions: { globals: globals.node } },
  { files: ["{arena,match,test}/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["arena/game.js", "match/match.js"],
    rules: {
      "no-restricted-properties": [
        "error",
        ..."random sin cos tan asin acos atan atan2 hypot pow exp log"
          .split(" ")
          .map((property) => ({
            object: "Math",
            property,
            message: "It differs between engines: use hitlock's.",
          })),
      ],
    },
  },
];
