import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests/page",
  // The app itself uses every core, but many tests spend their time waiting.
  workers: 2,
  // These only catch a hang. A shared computer can be three times as slow as usual.
  timeout: 900_000,
  expect: { timeout: 120_000 },
  forbidOnly: true,
  reporter: "list",
});
