import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

/** The server that `npm run dev` asks. */
const server = process.env.HEADWATER_URL ?? "http://127.0.0.1:8080";

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  // The server replaces this in each answer; see server/portal.
  html: { cspNonce: "NONCE_OF_THIS_PAGE" },
  build: {
    outDir: "../server/portal/built/site",
    emptyOutDir: true,
    cssTarget: ["chrome123", "firefox120", "safari17.5"], // The first with light-dark(), whose stand-in misses the theme.
    assetsInlineLimit: 0, // The policy allows no font in a data URL.
    reportCompressedSize: false,
    chunkSizeWarningLimit: Infinity, // `make bench-portal` weighs what matters: the first page.
    rolldownOptions: { checks: { moduleLevelDirective: false } }, // Libraries have some that are meant for React's compiler.
    license: { fileName: "assets/licenses.md" },
  },
  server: {
    host: "127.0.0.1",
    proxy: {
      "^/(graphql|auth/session)": { target: server, changeOrigin: true, ws: true, headers: { Origin: server } },
    },
  },
  test: { include: ["{src,compatibility}/**/*.test.ts"] },
});
