import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests/page",
  // The app itself uses every core, but many tests spend their time waiting.
  workers: 2,
  timeout: 300_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: "list",
});
