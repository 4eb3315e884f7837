// Two pictures under the papers' measures: PSNR, and the distances of their codebooks.

import { useState } from "preact/hooks";
import type { Comparison } from "../../api/types.ts";
import { Frame } from "../../exhibits/Frame.tsx";
import { Table } from "../../exhibits/Table.tsx";
import { DISTANCES, fixed } from "../../parts/format.ts";
import { BlobImage } from "../../parts/Thumbnail.tsx";
import { settings, useTask, Working } from "../../parts/task.tsx";
import { Codevector } from "./Codevector.tsx";
import type { PairProps } from "./MatchedPair.tsx";

function Pictures({ pictures: [query, hit, difference] }: Comparison) {
  const [split, setSplit] = useState(50);
  return (
    <Frame title="Query and hit, and their difference">
      <div class="pair">
        <div class="wipe" style={{ "--split": `${split}%` }}>
          <BlobImage blob={hit} alt="The hit" />
          <BlobImage class="over" blob={query} alt="The query" />
          <input
            type="range"
            aria-label="How much of the query is shown"
            value={split}
            onInput={({ currentTarget }) => setSplit(currentTarget.valueAsNumber)}
          />
        </div>
        <BlobImage blob={difference} alt="The difference: black where they agree" />
      </div>
      <p class="note">
        The query is left of the slider and the hit is right of it. The difference is black where they agree.
      </p>
    </Frame>
  );
}

function Codebooks({ codebooks: [query, hit], distances }: Comparison) {
  const largest = Math.max(1e-9, ...distances.flatMap(({ shares }) => shares));
  return (
    <Frame title="The codebooks, aligned, and each codevector’s share of each distance" isWide>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long codebook must scroll by keyboard */}
      <div class="scrolls" tabIndex={0}>
        <table class="aligned">
          <tbody>
            {Object.entries({ Query: query, Hit: hit }).map(([name, codebook]) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                {codebook.map((values, at) => (
                  <td key={at}>
                    <Codevector values={values} />
                  </td>
                ))}
              </tr>
            ))}
            {distances.map(({ distance, value, shares }) => (
              <tr key={distance}>
                <th scope="row">
                  {DISTANCES[distance]} {fixed(value)}
                </th>
                {shares.map((share, at) => (
                  <td key={at} class="share" style={{ "--share": Math.sqrt(share / largest) }}>
                    {fixed(share, 0)}%
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Frame>
  );
}

function Figures(comparison: Comparison) {
  const { mse, psnr, reducedPsnr, distances, codebooks } = comparison;
  const channels = (["red", "green", "blue"] as const).map((name, at) => [
    name,
    mse[at] as number,
    psnr[name],
    reducedPsnr[name],
  ]);
  return (
    <div class="exhibits">
      <Pictures {...comparison} />
      <Table
        title="MSE and PSNR"
        note="The PSNR method ranks by the total at 32×32, which reads higher as the reduction smooths fine differences."
        columns={["Channel", ["MSE at 512×512", 2], ["PSNR at 512×512 (dB)", 2], ["PSNR at 32×32 (dB)", 2]]}
        rows={[...channels, ["total", (mse[0] + mse[1] + mse[2]) / 3, psnr.total, reducedPsnr.total]]}
      />
      <Codebooks {...comparison} />
      <Table
        title="Shares of the distances"
        isWide
        note="Euclidean shares are of its square. The chessboard distance is one codevector’s alone."
        pageSize={8}
        columns={[
          "Codevector",
          ...distances.map(({ distance }): [string, number] => [`${DISTANCES[distance]} (%)`, 2]),
        ]}
        rows={codebooks[0].map((_, at) => [at + 1, ...distances.map(({ shares }) => shares[at] as number)])}
      />
    </div>
  );
}

export function PapersMeasures({ collection, pair: [picture, hit], region }: PairProps) {
  const task = useTask(
    (job) => collection.explain({ picture, region }, hit, job),
    [picture, region, hit, settings.value.codebookSize],
  );
  return (
    <>
      <div class="explanation">
        <p>
          PSNR compares pixel with pixel, so it falls as soon as a thing moves. Codebooks forget where the windows were,
          and compare the first codevector with the first, the second with the second, and so on. The three distances
          differ in how much one large difference counts.
        </p>
        <p class="formula">
          <span>
            MSE = mean (<i>a</i> − <i>b</i>)²
          </span>
          <span>
            PSNR = 10 log<sub>10</sub>(255² / MSE)
          </span>
        </p>
        <p class="formula">
          <span>
            Euclidean: √Σ(<i>a</i> − <i>b</i>)²
          </span>
          <span>
            city block: Σ|<i>a</i> − <i>b</i>|
          </span>
          <span>
            chessboard: max |<i>a</i> − <i>b</i>|
          </span>
        </p>
      </div>
      <Working task={task} />
      {task.value && <Figures {...task.value} />}
    </>
  );
}
