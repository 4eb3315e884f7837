import type { Collection, Id } from "../../api/types.ts";
import { FileButton } from "../../parts/fields.tsx";
import { fileName } from "../../parts/format.ts";
import { pickPicture } from "../../parts/Grid.tsx";
import { AnyPicture } from "../../parts/Thumbnail.tsx";
import { useTask } from "../../parts/task.tsx";
import { refine } from "../../shell/route.ts";
import { attempt } from "../../shell/state.ts";
import type { PairProps } from "./MatchedPair.tsx";

interface PictureChoiceProps {
  collection: Collection;
  /** What the lesson calls it. */
  name: string;
  picture: Id | Blob;
  onChange(picture: Id | Blob): void;
}

export function PictureChoice({ collection, name, picture, onChange }: PictureChoiceProps) {
  const pathOf = async () =>
    picture instanceof Blob ? (picture as File).name : (await collection.images([picture]))[0]?.path;
  const path = useTask(pathOf, [picture]).value;
  return (
    <span class="row picture-choice">
      <AnyPicture picture={picture} />
      {path && <strong title={path}>{fileName(path)}</strong>}
      <button type="button" onClick={() => attempt(() => pickPicture(collection, `Choose the ${name}`, onChange))}>
        Choose the {name}
      </button>
      <FileButton name={name} onFiles={([file]) => file && onChange(file)}>
        From a file
      </FileButton>
    </span>
  );
}

export function PairChoice({ collection, pair: [query, hit] }: PairProps) {
  return (
    <div class="row">
      <PictureChoice
        collection={collection}
        name="query"
        picture={query}
        onChange={(next) => refine({ pair: [next, hit], region: undefined, like: undefined, unlike: undefined })}
      />
      <PictureChoice
        collection={collection}
        name="hit"
        picture={hit}
        onChange={(next) => refine({ pair: [query, next] })}
      />
    </div>
  );
}
