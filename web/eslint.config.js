import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/node_modules/"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  // Tests run in Node, and send some of their functions to the browser.
  { files: ["**/*.js", "**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
