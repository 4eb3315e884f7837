import type { Collection, Id } from "../../api/types.ts";
import { FileButton } from "../../parts/fields.tsx";
import { pickPicture } from "../../parts/Grid.tsx";
import { AnyPicture } from "../../parts/Thumbnail.tsx";
import { attempt } from "../../shell/state.ts";

interface PictureChoiceProps {
  collection: Collection;
  /** What the lesson calls it. */
  name: string;
  picture: Id | Blob;
  onChange(picture: Id | Blob): void;
}

export function PictureChoice({ collection, name, picture, onChange }: PictureChoiceProps) {
  return (
    <span class="row picture-choice">
      <AnyPicture picture={picture} />
      <button type="button" onClick={() => attempt(() => pickPicture(collection, `Choose the ${name}`, onChange))}>
        Choose the {name}
      </button>
      <FileButton name={name} onFiles={([file]) => file && onChange(file)}>
        From a file
      </FileButton>
    </span>
  );
}
