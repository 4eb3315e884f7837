// One picture of a group: the facts that decide, and whether it stays.
import type { DuplicateGroup, ImageInfo } from "../../api/types.ts";
import { bytes, count } from "../../parts/format.ts";
import { Thumbnail } from "../../parts/Thumbnail.tsx";
import { ABSENCES, reason } from "./wording.ts";

interface Props {
  image: ImageInfo;
  group: DuplicateGroup;
  onOpen(): void;
  onToggle(): void;
}

export function Card({ image, group: { ids, discard, members }, onOpen, onToggle }: Props) {
  const { id, path, width, height, size, format, damaged, absence } = image;
  const place = ids.indexOf(id);
  const { standing, verdict, facts } = members[place] ?? {};
  const isGoing = discard.includes(id);
  const replacesAnother = members.some(
    (other, at) => other.standing?.of === id && !other.verdict && discard.includes(ids[at] as number),
  );
  const why = reason(standing, ids);
  return (
    <li class={isGoing ? "going" : ""}>
      <button type="button" class="pick" aria-label={`Open ${path} at full size`} onClick={onOpen}>
        <Thumbnail id={id} />
      </button>
      <span class="rank">{place + 1}</span>
      <strong class="path">{path}</strong>
      <span class="fact">
        {count(width)} × {count(height)} · {format.toUpperCase()} · {bytes(size)}{" "}
        {damaged && <span class="badge">damaged</span>}
      </span>
      {facts && <span class="fact">{facts.taken ? `Taken ${facts.taken.replace("T", " ")}` : "No date taken"}</span>}
      {facts?.camera && <span class="fact">{facts.camera}</span>}
      {facts?.exposure && <span class="fact">{facts.exposure}</span>}
      {absence && <span class="fact doubt">{ABSENCES[absence]}</span>}
      <span class="reason">
        {why} {verdict && <span class="badge">your choice</span>}
      </span>
      <button type="button" class="verdict" onClick={onToggle}>
        {isGoing ? "To delete" : replacesAnother && !verdict ? "Keep (suggested)" : "Keep"}
      </button>
    </li>
  );
}
