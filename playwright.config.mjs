import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests/page",
  // The app itself uses every core.
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: "list",
});
