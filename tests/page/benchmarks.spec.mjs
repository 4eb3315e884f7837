// A benchmark's protocol and the way out to Python, against NumPy, SciPy and pytrec_eval.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixture.mjs";
import { hasPython, python } from "../support/python.mjs";

/** Six poses of each of the sample's objects, under paths with spaces and accents. */
function addPoses(app) {
  return app.page.evaluate(async () => {
    window.collection = await lookalike.open("poses");
    const files = (await lookalike.sample()).filter((_, place) => place % 4 === 0);
    await collection.add(files.map((file) => ({ file, path: `my poses é/${file.name}` })));
    return (await collection.images()).map(({ path }) => path);
  });
}

/** Saves the file that a call of the scripting API gives. */
async function save(app, name, call, options) {
  const bytes = await app.page.evaluate(
    async ([call, options]) => new Uint8Array(await (await collection[call](options)).arrayBuffer()).toBase64(),
    [call, options],
  );
  writeFileSync(join(app.scratch, name), Buffer.from(bytes, "base64"));
}

const expectClose = (found, expected, digits = 8) =>
  expect(found).toEqual(expected.map((value) => expect.closeTo(value, digits)));

test("NumPy reproduces every method's mAP from its descriptors, and from its rankings", async ({ app }) => {
  test.skip(!hasPython("numpy", "scipy"), "Needs NumPy and SciPy");
  await addPoses(app);
  const runs = await app.page.evaluate(async () => {
    await collection.addMethod({
      name: "own one",
      source: "const describe = (p) => resize(p, 3, 3).pixels()",
      distance: "cosine",
    });
    return collection.evaluate({ rerank: [false, true] });
  });
  for (const [place, { setup }] of runs.entries()) {
    await save(app, `${place}.npz`, "descriptors", setup);
    await save(app, `${place}.run`, "rankings", setup);
  }
  const found = python(
    `
import json, urllib.parse, numpy as np
from scipy.spatial.distance import cdist
def mean_ap(hits): return 100 * np.mean([(np.cumsum(row) / np.arange(1, len(row) + 1))[row].mean() for row in hits])
found = []
for place in range(${runs.length}):
    file = np.load(f"{place}.npz")
    labels, count = file["labels"], len(file["paths"])
    distances = cdist(file["vectors"], file["vectors"], str(file["metric"][0]))
    np.fill_diagonal(distances, np.inf)
    order = np.argsort(distances, kind="stable")[:, :-1]
    run = np.loadtxt(f"{place}.run", dtype=str, encoding="utf-8")
    label_of = dict(zip(file["paths"], labels))
    query, hit = (np.array([label_of[urllib.parse.unquote(path)] for path in run[:, column]]) for column in (0, 2))
    found.append([mean_ap(labels[order] == labels[:, None]), mean_ap((query == hit).reshape(count, count - 1))])
print(json.dumps(found))`,
    app.scratch,
  );
  expect(new Set(runs.map(({ setup }) => setup.method)).size).toBe(7);
  expectClose(
    found.map(([, byRun]) => byRun),
    runs.map(({ map }) => map),
  );
  const plain = [...runs.keys()].filter((place) => !runs[place].setup.rerank);
  expectClose(
    plain.map((place) => found[place][0]),
    plain.map((place) => runs[place].map),
    2,
  );
});

test("qrels with junk score as pytrec_eval does, and the interval and the paired test are SciPy's", async ({ app }) => {
  test.skip(!hasPython("pytrec_eval", "scipy"), "Needs pytrec_eval-terrier and SciPy");
  const { page } = app;
  const paths = await addPoses(app);
  // Two queries of each object, with graded, junk and far-off judgements. One counts itself, and one has nothing to find.
  const judged = paths.flatMap((query, place) => {
    const grades = { 1: 2, 2: -1, 3: 1, 4: 0, 7: -1, 20: 1, ...(place === 6 && { 0: 1 }) };
    const own = Object.entries(place === 9 ? { 1: 0 } : grades);
    return place % 3 === 0
      ? own.map(([step, grade]) => [query, paths[(place + Number(step)) % paths.length], grade])
      : [];
  });
  const truth = judged.map(([query, picture, grade]) => `${query} 0 ${picture} ${grade}\r\n`).join("");
  const folder = app.folder("benchmark", { "truth.txt": Buffer.from(`\ufeff${truth}`, "utf16le") });
  const methods = ["codebook", "psnr"];
  // The rankings for the other tool come from plain searches, and it is this test that takes out the junk.
  const searched = await page.evaluate(async (methods) => {
    const images = await collection.images();
    const ranking = async ({ id, path }, method) => [
      path,
      (await collection.search(id, { method, limit: 999 })).map((hit) => hit.path),
    ];
    return Promise.all(
      methods.map(async (method) =>
        Object.fromEntries(await Promise.all(images.map((image) => ranking(image, method)))),
      ),
    );
  }, methods);
  writeFileSync(join(app.scratch, "given.json"), JSON.stringify({ judged, searched }));

  await app.go("Evaluate");
  await page.getByText("Use a benchmark’s").click();
  await app.choose("Load TREC qrels", [join(folder, "truth.txt")]);
  await expect(page.getByText("23 queries to score. Left out, with nothing relevant to find: 1")).toBeVisible();
  for (const name of ["Best match", "Quick match", "Vocabulary", "Colour histogram"])
    await page.getByLabel(name).uncheck();
  await app.button("Run the evaluation").click();
  const shown = await app.table("Scores (%)");
  const [run, qrels] = [
    await app.save(app.button("Rankings (TREC run)")),
    await app.save(app.button("Judgements (qrels)")),
  ];
  const theirs = python(
    `
import json, numpy as np, pytrec_eval
from scipy import stats
given, qrels = json.load(open("given.json", encoding="utf-8")), {}
for query, picture, grade in given["judged"]: qrels.setdefault(query, {})[picture] = grade
qrels = {query: grades for query, grades in qrels.items() if max(grades.values()) > 0}
def measure(qrels, run, name):
    scores = pytrec_eval.RelevanceEvaluator(qrels, {"map", "P.5", "Rprec"}).evaluate(run)
    return [100 * scores[query][name] for query in qrels]
def kept(query, hits): return [hit for hit in hits if qrels[query].get(hit, -1 if hit == query else 0) != -1]
runs = [{query: {hit: -rank for rank, hit in enumerate(kept(query, one[query]))} for query in qrels} for one in given["searched"]]
aps = [measure(qrels, run, "map") for run in runs]
paired = stats.ttest_rel(*aps)
exported = pytrec_eval.parse_qrel(open(${JSON.stringify(qrels.path)}, encoding="utf-8")), pytrec_eval.parse_run(open(${JSON.stringify(run.path)}, encoding="utf-8"))
print(json.dumps({"aps": aps, "exported": measure(*exported, "map"),
    "means": [np.mean(measure(qrels, runs[0], name)) for name in ("map", "P_5", "Rprec")],
    "interval": list(stats.ttest_1samp(aps[0], 0).confidence_interval()), "test": [paired.pvalue, *paired.confidence_interval()]}))`,
    app.scratch,
  );
  const ours = await page.evaluate((options) => collection.evaluate(options), { methods, truth });
  const [{ map, precisionAt, crossover, mapInterval, comparisons, unscored }] = ours;
  for (const [place, { perQuery }] of ours.entries())
    expectClose(
      perQuery.map(({ ap }) => ap),
      theirs.aps[place],
    );
  expectClose(theirs.exported, theirs.aps[0]);
  expectClose([map, precisionAt[1][1], crossover], theirs.means);
  expectClose([...mapInterval, comparisons[0].p, ...comparisons[0].interval], [...theirs.interval, ...theirs.test], 6);
  expect(unscored).toEqual([paths[9]]);
  expect(shown[0].slice(2, 5)).toEqual([map, ...mapInterval].map((value) => value.toFixed(2)));
});

test("a folder, a category and a list give one query set, and a search's CSV has the whole ranking", async ({
  app,
}) => {
  const { page } = app;
  const outcome = await page.evaluate(async () => {
    const collection = await lookalike.open("c");
    await collection.add(await lookalike.sample());
    await collection.pause();
    const mugs = await collection.images(await collection.browse({ category: "blue-mug" }));
    const score = (options) =>
      collection.evaluate({ methods: ["psnr"], ...options }).then(([{ queries, map }]) => [queries, map], String);
    const sets = [
      { folder: "Blue-Mug" },
      { category: "blue-mug" },
      mugs.map(({ id }) => id),
      mugs.map(({ path }) => path),
    ];
    const [all] = await collection.evaluate({ methods: ["psnr"] });
    return {
      sets: await Promise.all(sets.map((queries) => score({ queries }))),
      expected: [24, all.categories.find(({ label }) => label === "blue-mug").map],
      refusals: [
        await score({ queries: { folder: "mug" } }),
        await score({ queries: sets[1], apart: true }),
        await score({ truth: `${mugs[0].path} 0 ${mugs[1].path} 1\n\n${mugs[0].path} 0 gone.png 1` }),
      ],
    };
  });
  expect(outcome.sets).toEqual(Array(4).fill(outcome.expected));
  expect(outcome.refusals).toEqual([
    "Error: No picture is in a folder “mug”.",
    "Error: None of these queries has a picture of its own category to find. Give a ground truth.",
    "Error: Line 3 of the ground truth: No picture has the path “gone.png”.",
  ]);
  await app.button("blue-mug-000.png").click();
  await page.getByLabel("Method").selectOption("LBG codebook");
  await page.getByText(/Compared \d/).waitFor();
  const lines = (await app.save(app.button("CSV of the results"))).text.trim().split("\r\n");
  expect(lines).toHaveLength(289);
  expect(lines[288]).toMatch(/^288,.*,"[^"]*blue-mug-000.png","LBG codebook, Euclidean, size 16"$/);
});

test("NPZ files as NumPy writes them give one method, or a refusal that names the cause", async ({ app }) => {
  test.skip(!hasPython("numpy"), "Needs NumPy");
  await addPoses(app);
  await save(app, "out.npz", "descriptors", { method: "psnr" });
  python(
    `
import numpy as np
from pathlib import PureWindowsPath
file = np.load("out.npz"); paths, vectors = file["paths"], file["vectors"]
np.savez("plain.npz", paths=paths[::-1], labels=file["labels"], vectors=vectors[::-1].astype(np.float64))
np.savez_compressed("unnamed.npz", np.asfortranarray(vectors.astype(np.float16)), np.char.encode(paths, "utf-8"))
np.savez("shaped.npz", files=[str(PureWindowsPath("C:/data", path)) for path in paths], features=vectors.reshape(-1, 32, 32, 3).astype(">i8"))
np.savez("pickled.npz", paths=paths.astype(object), vectors=vectors)
np.savez("short.npz", paths=paths, vectors=vectors[1:])`,
    app.scratch,
  );
  const score = (name) =>
    app.page.evaluate(
      (bytes) =>
        collection
          .addMethod({ name: "mine", vectors: Uint8Array.fromBase64(bytes) })
          .then(() => collection.evaluate({ methods: ["psnr", "mine"] }))
          .then(([psnr, mine]) => Math.abs(psnr.map - mine.map) < 1e-9, String),
      readFileSync(join(app.scratch, `${name}.npz`), "base64"),
    );
  for (const name of ["out", "plain", "unnamed", "shaped"]) expect(await score(name), name).toBe(true);
  expect(await score("pickled")).toMatch(/“paths” holds Python objects/);
  expect(await score("short")).toMatch(/72 paths, but 71 vectors/);
});
