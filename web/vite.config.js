import tailwindcss from "@tailwindcss/vite";
import { defineConfig } from "vite";

import { licenses } from "./scripts/licenses.js";
import { pack } from "./scripts/pack.js";

export default defineConfig({
  plugins: [tailwindcss(), licenses(), pack()],
  logLevel: "warn",
  build: {
    target: "es2022",
    assetsInlineLimit: 0,
    modulePreload: false,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    // Directives such as "use client" are for server rendering.
    rollupOptions: {
      onwarn: (warning, warn) => warning.code === "MODULE_LEVEL_DIRECTIVE" || warn(warning),
    },
  },
  server: { proxy: { "/api": { target: "http://127.0.0.1:8000" } } },
});
