import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { viteSingleFile } from "vite-plugin-singlefile";
import { noteBundledPackages } from "./scripts/notices.mjs";
import { finishPage } from "./scripts/page-plugin.mjs";

export default defineConfig({
  base: "./",
  publicDir: "www/public",
  build: {
    target: "es2022",
    modulePreload: false,
    minify: !process.env.LOOKALIKE_PROFILE,
    reportCompressedSize: false,
  },
  // From file://, Chromium starts classic workers only.
  worker: { format: "iife", plugins: () => [noteBundledPackages()] },
  plugins: [
    noteBundledPackages(),
    viteSingleFile(),
    finishPage(),
    VitePWA({
      injectRegister: false,
      manifest: {
        name: "Lookalike",
        short_name: "Lookalike",
        description: "Search your pictures by picture, offline",
        theme_color: "#15171c",
        background_color: "#15171c",
        icons: [{ src: "icon.svg", sizes: "any", type: "image/svg+xml" }],
      },
      workbox: {
        globPatterns: ["*.html", "*.bin"],
        // No page has a hash in its name, so each needs a revision, or an update would never arrive.
        dontCacheBustURLsMatching: /^$/,
        navigateFallback: null,
        maximumFileSizeToCacheInBytes: 32 << 20,
        clientsClaim: true,
        skipWaiting: true,
      },
    }),
  ],
});
