// One picture of a group: the facts that decide, and whether it stays.
import type { ComponentChildren } from "preact";
import type { DuplicateGroup, ImageInfo } from "../../api/types.ts";
import { ABSENCES, bytes, count, dateOf } from "../../parts/format.ts";
import { reason } from "./wording.ts";

interface Props {
  image: ImageInfo;
  group: DuplicateGroup;
  /** Whether the keys mean this picture. */
  isCurrent: boolean;
  onPoint(): void;
  onToggle(): void;
  onKeepOnly(): void;
  /** The picture itself. */
  children: ComponentChildren;
}

export function Card({ image, group, isCurrent, onPoint, onToggle, onKeepOnly, children }: Props) {
  const { id, path, width, height, size, format, damaged, camera, exposure } = image;
  const { kind, ids, discard, members } = group;
  const place = ids.indexOf(id);
  const { standing, verdict, absence } = members[place] ?? {};
  const isGoing = discard.includes(id);
  const replacesAnother = members.some(
    (other, at) => other.standing?.of === id && !other.verdict && discard.includes(ids[at] as number),
  );
  const why = kind === "similar" && place === 0 ? "The sharpest." : reason(standing, ids);
  const facts = [
    `${count(width)} × ${count(height)}`,
    format.toUpperCase(),
    bytes(size),
    dateOf(image),
    camera,
    exposure,
  ];
  return (
    <li class={isGoing ? "going" : ""} aria-current={isCurrent} onPointerDownCapture={onPoint} onFocusIn={onPoint}>
      <div class="viewer">{children}</div>
      <span class="rank">{place + 1}</span>
      <div class="facts">
        <strong class="path">{path}</strong> {damaged && <span class="badge">damaged</span>}
        <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
        {absence && <p class="danger">{ABSENCES[absence]}</p>}
      </div>
      <p class="reason">
        {why} {verdict && <span class="badge">your choice</span>}
      </p>
      <div class="row">
        <button type="button" class="verdict" onClick={onToggle}>
          {isGoing ? "To delete" : replacesAnother && !verdict ? "Keep (suggested)" : "Keep"}
        </button>
        <button type="button" onClick={(event) => event.detail < 2 && onKeepOnly()}>
          Keep only this one
        </button>
      </div>
    </li>
  );
}
