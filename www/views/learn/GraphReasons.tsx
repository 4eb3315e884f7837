// A score of the best match, the quick match or the vocabulary, taken apart.

import { useMemo } from "preact/hooks";
import type { Explanation, Id, Method, Origin, Part } from "../../api/types.ts";
import { Frame } from "../../exhibits/Frame.tsx";
import { Table } from "../../exhibits/Table.tsx";
import { count, fileName, fixed, plural } from "../../parts/format.ts";
import { BlobImage, Thumbnail } from "../../parts/Thumbnail.tsx";
import { useTask, Working } from "../../parts/task.tsx";
import { route } from "../../shell/route.ts";
import { methodInfo } from "../../shell/state.ts";
import { choices } from "../search/choices.ts";
import type { PairProps } from "./MatchedPair.tsx";
import "./reasons.css";

const PARTS: Record<Part, [name: string, heat: string]> = {
  deep: ["Deep network", "Patches that the network attends to, and that have a match in the other picture."],
  network: ["Small network", "Places whose features the other picture has too."],
  colour: ["Colour words", "Windows whose colour word the other picture has too. Rare words count for more."],
  texture: ["Texture words", "Windows whose texture word the other picture has too. Rare words count for more."],
};

function nameOf(origin: Origin): string {
  switch (origin.from) {
    case "cosine":
      return "Their own likeness";
    case "neighbour":
      return `Through ${fileName(origin.path)}`;
    case "otherNeighbours":
      return `Through ${plural(origin.count, "other neighbour")}`;
    case "unwanted":
      return "Likeness to the unwanted examples";
    case "lead":
      return "Put first, as the example, its copy or its nearest";
    case "confirming":
      return "Moved by confirming";
  }
}

/** In thousandths, as the results show scores. The largest takes the rounding, so that the column adds up. */
function addingUp(values: number[], total: number): number[] {
  const rounded = values.map((value) => Math.round(1000 * value));
  const excess = rounded.reduce((sum, value) => sum + value, 0) - Math.round(1000 * Number(fixed(total, 3)));
  const largest = values.indexOf(Math.max(...values));
  return rounded.map((value, place) => (value - (place === largest ? excess : 0)) / 1000);
}

function Sum({
  title,
  note,
  names,
  values,
  total,
}: {
  title: string;
  note: string;
  names: string[];
  values: number[];
  total: [string, number];
}) {
  const rows = addingUp(values, total[1]).map((value, place) => [names[place] as string, value]);
  return <Table {...{ title, note }} columns={["From", ["Adds", 3]]} rows={[...rows, total]} />;
}

function Heat({ part, maps, share }: Explanation["heat"][number] & { share: number }) {
  const blobs = useMemo(() => maps.map(({ picture }) => new Blob([picture], { type: "image/jpeg" })), [maps]);
  const [name, meaning] = PARTS[part];
  return (
    <Frame title={name} buttons={<span class="numbers">adds {fixed(share, 3)}</span>}>
      <div class="heat-pair">
        {blobs.map((blob, side) => (
          <BlobImage
            key={side}
            blob={blob}
            alt={`${side === 0 ? "The query" : "The hit"}, bright where this part finds them alike`}
          />
        ))}
      </div>
      <p class="note">Bright: {meaning.charAt(0).toLowerCase() + meaning.slice(1)}</p>
    </Frame>
  );
}

function Carriers({ terms }: Explanation) {
  const neighbours = terms.flatMap(({ origin }) => (origin.from === "neighbour" ? [origin] : []));
  if (neighbours.length === 0) return null;
  return (
    <Frame title="The neighbours that carried it">
      <ul class="carriers">
        {neighbours.map(({ id, path }) => (
          <li key={id} title={path}>
            <Thumbnail id={id} />
            <span class="caption">{fileName(path)}</span>
          </li>
        ))}
      </ul>
      <p class="note">
        Diffusion walks from each picture to its nearest others, and on from there. A result scores by the pictures that
        both its walks and the query’s reach.
      </p>
    </Frame>
  );
}

function Figures({ explanation, rerank }: { explanation: Explanation; rerank: boolean }) {
  const { method, score, rank, plainRank, cosine, terms, parts, heat } = explanation;
  const shares = addingUp(
    parts.map(({ value }) => value),
    cosine,
  );
  return (
    <>
      <p class="banner" role="status">
        <span>
          <strong>
            {methodInfo(method).title}: rank {count(rank)}, with a score of {fixed(score, 3)}.
          </strong>{" "}
          {rerank
            ? `Before diffusion it had rank ${count(plainRank)}, by a cosine of ${fixed(cosine, 3)}.`
            : "Re-ranking is off."}
        </span>
      </p>
      <div class="heat-maps">
        {heat.map((one, place) => <Heat key={one.part} {...one} share={shares[place] as number} />).reverse()}
      </div>
      <div class="exhibits">
        <Sum
          title="Each part’s share of the cosine"
          note="The cosine compares how the two differ from the collection’s mean, so a part can also count against them."
          names={parts.map(({ part }) => PARTS[part][0]).reverse()}
          values={shares.slice().reverse()}
          total={["The cosine", cosine]}
        />
        <Carriers {...explanation} />
        <Sum
          title="What makes up the score"
          note={
            rerank
              ? "The cosine chooses each picture’s neighbours. After that it only breaks ties."
              : "Without re-ranking, the cosine is the score."
          }
          names={terms.map(({ origin }) => nameOf(origin))}
          values={terms.map(({ value }) => value)}
          total={["The score", score]}
        />
      </div>
    </>
  );
}

export function GraphReasons(props: PairProps & { hit: Id; method: Method; confirm: boolean | undefined }) {
  const {
    collection,
    pair: [picture],
    region,
    hit,
    method,
    confirm,
  } = props;
  const [{ like, unlike, category }, { rerank }] = [route.value, choices.value];
  const options = { method, confirm, rerank, unlike, category, provisional: true };
  const task = useTask(
    (job) => collection.why(like ?? { picture, region }, hit, { ...options, ...job }),
    [like, picture, region, hit, method, confirm],
  );
  return (
    <>
      <Working task={task} />
      {task.value && <Figures explanation={task.value} rerank={rerank} />}
    </>
  );
}
