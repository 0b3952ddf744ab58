import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/", "mutants.out*/", "my-exercises/", "mermaid*.js"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["book/{theme,src}/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["book/theme/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["book/tests/browser/*.js"], languageOptions: { globals: { ...globals.node, document: "readonly" } } },
  { files: ["benches/**/*.js", "conformance/**/*.cjs"], languageOptions: { globals: globals.node } },
];
