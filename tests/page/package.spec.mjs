// The npm package, installed as a user without Rust would.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { root } from "../../scripts/shell.mjs";
import { expect, test } from "../support/fixture.mjs";
import { jpeg } from "../support/pictures.mjs";

async function freePort() {
  const server = createServer().listen(0, "localhost");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}

test("the packed app serves itself, keeps its library, and never moves to another port", async ({ app }) => {
  const folder = app.folder("empty", { "package.json": "{}" });
  const npm = (cwd, ...args) =>
    execFileSync("npm", [...args, "--ignore-scripts", "--silent"], { cwd, encoding: "utf8" });
  npm(root, "pack", "--pack-destination", folder);
  npm(folder, "install", "--no-audit", `./${readdirSync(folder).find((name) => name.endsWith(".tgz"))}`);
  const [command, port] = [join(folder, "node_modules", ".bin", "lookalike"), await freePort()];
  const visit = async (use) => {
    const server = spawn(command, ["--port", port]);
    try {
      const [address] = String(await once(server.stdout, "data")).match(/http:\S+/);
      expect(address).toBe(`http://localhost:${port}/`);
      await app.restart(address, { offline: false, serviceWorkers: "block" });
      return await use();
    } finally {
      // The page may be about to fetch the deep network.
      await app.page.close();
      server.kill();
      await once(server, "exit");
    }
  };
  await visit(async () => {
    await app.add("c", app.folder("photos", { "a.jpg": jpeg(1), "b.jpg": jpeg(2) }));
    const second = spawnSync(command, ["--port", port], { encoding: "utf8" });
    expect([second.status, second.stderr]).toEqual([1, expect.stringContaining("is in use")]);
  });
  const hits = await visit(() => app.page.evaluate(async () => (await lookalike.open("c")).search(0)));
  expect(hits).toHaveLength(2);
});
