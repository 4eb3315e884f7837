// Every figure that the product gives for one fixed set of pictures, to compare between histories and browsers.
import { jpeg, resaved } from "./pictures.mjs";

/** Runs in the page: imports the sample and `extra`, straight or by a winding road, and gives every figure. */
async function everyFigure(extra, isWinding) {
  const others = extra.map(
    ([path, text]) =>
      new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], path, { lastModified: 0 }),
  );
  const files = [...(await lookalike.sample()).filter((_, place) => place % 3 === 0), ...others];
  const collection = await lookalike.open(isWinding ? "winding" : "straight");
  if (isWinding) {
    await collection.add([new File([others[0]], "intruder/a.jpg"), ...files.slice(70).reverse()]);
    await collection.indexed();
    await collection.remove([
      ...(await collection.browse({ category: "intruder" })),
      ...(await collection.browse()).slice(10, 20),
    ]);
  }
  await collection.add(isWinding ? files.toReversed() : files);
  await collection.indexed();

  const images = await collection.images();
  const places = new Map(images.map(({ id }, place) => [id, place]));
  const figures = { fingerprint: await collection.fingerprint(), psnr: await lookalike.psnr(files[0], others[0]) };
  for (const { method } of await lookalike.methods()) {
    const queries = [images[5].id, others[0], [images[30].id, files[1]]];
    figures[method] = await Promise.all(queries.map((query) => collection.search(query, { method, limit: 50 })));
    figures[`${method} categories`] = await collection.searchCategories(queries[2], { method });
  }
  const evaluations = await collection.evaluate({
    rerank: [true, false],
    probes: [undefined, 1],
    categories: [undefined, 4],
  });
  const { clustered } = await collection.clusterExperiment();
  const map = await collection.map();
  Object.assign(figures, {
    evaluations: evaluations.map((run) => ({ ...run, worst: run.worst.map(([id, precision]) => [{ id }, precision]) })),
    clustered,
    experiment: await collection.codebookExperiment({ draws: 3 }),
    clusters: await collection.clusters(),
    groups: (await collection.groups()).map((ids) => ({ ids })),
    map: { ids: [...map.ids], positions: [...map.positions] },
    duplicates: await collection.duplicates(),
    kmeans: await collection.kmeansLesson({ seed: 3 }),
    lbg: await collection.lbgLesson(others[0], { lloyd: true }),
    proof: (await collection.prove(others[2], others[0])).proof,
    reasons: (await collection.why(others[0], images[9].id)).terms,
    why: (await collection.explain(images[0].id, others[0])).distances,
  });
  // Ids follow the order of import, and timings the machine.
  const comparable = (key, value) => {
    if (key === "id" || key === "of") return places.get(value);
    if (key === "ids" || key === "discard") return value.map((id) => places.get(id));
    return key === "milliseconds" || key === "speedUp" ? undefined : value;
  };
  return JSON.stringify(figures, comparable);
}

const extra = () =>
  Object.entries({
    "big/a.jpg": jpeg(1, 2400, 1600),
    "big/b.jpg": jpeg(2, 900, 1300),
    "big/c.jpg": resaved(jpeg(1, 2400, 1600), 500),
  }).map(([path, bytes]) => [path, bytes.toString("base64")]);

/** The text of a script that gives the figures as JSON. */
export const figuresScript = (isWinding) => `(${everyFigure})(${JSON.stringify(extra())}, ${isWinding})`;
