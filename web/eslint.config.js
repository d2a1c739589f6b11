// Run from the repository's root, so that it also covers the tests' scripts and the API's page.
import { fileURLToPath } from "node:url";

import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const NEVER_MARKUP = {
  selector: ":matches(Identifier, JSXIdentifier)[name=/(inner|outer|Adjacent)HTML/i]",
  message: "Text from the database or the model must never become markup.",
};

export default defineConfig(
  { ignores: ["web/dist", "web/src/api/schema.d.ts"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-restricted-syntax": ["error", NEVER_MARKUP] } },
  { files: ["web/**/*.js", "tests/{oidc,vega}/*.js"], languageOptions: { globals: globals.node } },
  {
    files: ["src/server/page/*.js", "tests/web/*.js"],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["web/src/**/*.{ts,tsx}"],
    extends: [typescript.configs.strictTypeChecked, hooks.configs.flat.recommended],
    languageOptions: {
      parserOptions: {
        projectService: true,
        tsconfigRootDir: fileURLToPath(new URL(".", import.meta.url)),
      },
    },
    rules: {
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
);
