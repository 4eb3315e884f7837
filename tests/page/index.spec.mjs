// The stored indexes: tiny collections, changes, and bad arguments.
import { expect, test } from "../support/fixture.mjs";
import { jpeg, resaved, scenes } from "../support/pictures.mjs";

test("1, 2, 10 and 500 identical pictures give sensible answers with every method", async ({ app }) => {
  const identical = Object.fromEntries(Array.from({ length: 500 }, (_, number) => [`${number}.jpg`, jpeg(1, 64, 48)]));
  for (const [name, files] of Object.entries({ one: scenes(1), two: scenes(2), ten: scenes(10), identical })) {
    const { added } = await app.add(name, app.folder(name, files));
    expect(added).toBe(Object.keys(files).length);
    const answers = await app.page.evaluate(async () => {
      const images = await collection.images();
      const { id } = images.at(-1);
      const outside = await collection.original(id);
      const hashOf = (hit) => images.find((image) => image.id === hit.id).hash;
      const answer = async ({ method }) => {
        const [hits, [first]] = [
          await collection.search(id, { method, limit: 1000 }),
          await collection.search(outside, { method }),
        ];
        return [
          hits.length,
          hits[0].id === id,
          hashOf(first) === hashOf({ id }),
          hits.some(({ score }) => Number.isNaN(score)),
        ];
      };
      const overview = [
        (await collection.groups()).flat().length,
        (await collection.map()).ids.length,
        (await collection.clusters()).records.length,
      ];
      return { overview, methods: await Promise.all((await lookalike.methods()).map(answer)) };
    });
    expect(answers).toEqual({ overview: [added, added, added], methods: Array(6).fill([added, true, true, false]) });
  }
});

test("a provisional answer says so, and additions and removals show at once", async ({ app }) => {
  await app.add("many", app.folder("many", scenes(300, 96, 64)));
  const early = await app.page.evaluate(() => collection.searchInDetail(0, { provisional: true }));
  expect(early).toMatchObject({ method: "histogram", provisional: true });
  await app.page.evaluate(() => lookalike.delete("many"));
  await app.add("c", app.folder("photos", scenes(50, 96, 64)));
  await app.page.evaluate(() => collection.indexed());
  await app.add("c", app.folder("more", { "copy.jpg": resaved(jpeg(7, 96, 64), 80) }));
  const paths = await app.page.evaluate(async () => {
    const { id } = (await collection.images()).find(({ path }) => path.endsWith("photo-7.jpg"));
    const nearest = async () => (await collection.searchInDetail(id, { provisional: true })).hits[1];
    const added = await nearest();
    await collection.remove([added.id]);
    return [added.path, (await nearest()).path];
  });
  expect(paths[0]).toBe("more/copy.jpg");
  expect(paths[1]).not.toBe("more/copy.jpg");
});

test("bad arguments get clear errors, and the collection stays usable", async ({ app }) => {
  await app.add("c", app.folder("photos", scenes(3)));
  const messages = await app.page.evaluate(async () => {
    const calls = [
      () => collection.search(99),
      () => collection.search([]),
      () => collection.search(0, { method: "magic" }),
      () => collection.search(0, { method: "codebook", distance: "crow" }),
      () => collection.search(0, { limit: -1 }),
      () => collection.search(new Blob(["text"])),
      () => collection.configure({ codebookSize: 12 }),
      () => collection.configure({ k: 0 }),
      () => collection.thumbnail("x"),
      () => lookalike.open(""),
      () => collection.search(0).then((hits) => `${hits.length} hits`),
    ];
    const outcomes = [];
    for (const call of calls) outcomes.push(await call().catch(({ message }) => message));
    return outcomes;
  });
  const expected = [
    /no picture 99/,
    /at least one/,
    /no method/,
    /crow/,
    /limit/,
    /not a picture/,
    /power of two/,
    /k must/,
    /no picture x/,
    /name/,
    /^3 hits$/,
  ];
  expect(messages).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test("thumbnails that are fetched together are those fetched alone, and an unknown id costs only itself", async ({
  app,
}) => {
  await app.add("c", app.folder("photos", { ...scenes(3), "large.jpg": jpeg(9, 1200, 900) }));
  const [together, alone] = await app.page.evaluate(async () => {
    const base64Of = async (id) => (await (await collection.thumbnail(id)).bytes()).toBase64();
    return [await collection.thumbnailUrls([3, 0, 99, 2]), await Promise.all([3, 0, 2].map(base64Of))];
  });
  expect(together).toEqual(alone.map((text) => `data:image/jpeg;base64,${text}`).toSpliced(2, 0, undefined));
});
