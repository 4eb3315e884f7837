// The pictures' bytes. A segment's working copies, thumbnails and small originals share one Blob, its pack.
import type { Id } from "../generated/lookalike.js";
import type { Span } from "../tasks/describing.ts";
import type { Library, Row } from "./library.ts";

/** Where a picture's files lie in its pack. Several may be the same bytes. */
export interface Parts {
  workingCopy: Span;
  thumbnail: Span;
  /** Absent if the original has a row of its own, or was not kept. */
  original?: Span;
}

export interface Pack {
  blob: Blob;
  parts: Map<Id, Parts>;
}

type Piece = Uint8Array<ArrayBuffer> | Blob;

const PACKS_KEPT_OPEN = 2048;

export const packKey = (segment: number) => `pack/${segment}`;
export const originalKey = (id: Id) => `original/${id}`;

/** Lays pictures end to end. A piece that serves twice is stored once. */
export function makePack(pictures: [Id, { [Part in keyof Parts]: Piece }][]): Pack {
  const spans = new Map<Piece, Span>();
  let length = 0;
  const place = (piece: Piece): Span => {
    const span = spans.get(piece) ?? [length, length + (piece instanceof Blob ? piece.size : piece.length)];
    spans.set(piece, span);
    length = Math.max(length, span[1]);
    return span;
  };
  const parts = pictures.map(([id, { workingCopy, thumbnail, original }]): [Id, Parts] => [
    id,
    { workingCopy: place(workingCopy), thumbnail: place(thumbnail), ...(original && { original: place(original) }) },
  ]);
  return { blob: new Blob([...spans.keys()]), parts: new Map(parts) };
}

export class Packs {
  private readonly open = new Map<number, Promise<Pack | undefined>>();

  constructor(private readonly library: Library) {}

  forget(segment: number): void {
    this.open.delete(segment);
  }

  /** A deleted pack takes up the disk for as long as its Blob is held. */
  clear(): void {
    this.open.clear();
  }

  of(segment: number): Promise<Pack | undefined> {
    const pack = this.open.get(segment) ?? this.library.readOne<Pack>(packKey(segment));
    this.open.delete(segment);
    this.open.set(segment, pack);
    if (this.open.size > PACKS_KEPT_OPEN) this.open.delete(this.open.keys().next().value as number);
    return pack;
  }

  async locate(id: Id): Promise<[Blob, Parts]> {
    const [segment] = this.library.core.segmentsOf(Uint32Array.of(id));
    const pack = segment === undefined ? undefined : await this.of(segment);
    const parts = pack?.parts.get(id);
    if (!pack || !parts) throw new Error(`There is no picture ${id} in this collection`);
    return [pack.blob, parts];
  }

  async thumbnail(id: Id): Promise<Blob> {
    const [blob, { thumbnail }] = await this.locate(id);
    return blob.slice(...thumbnail, "image/jpeg");
  }

  async workingCopy(id: Id): Promise<Blob> {
    const [blob, { workingCopy }] = await this.locate(id);
    return blob.slice(...workingCopy);
  }

  async original(id: Id): Promise<Blob> {
    const type = `image/${this.library.core.image(id).format}`;
    const [blob, { original }] = await this.locate(id);
    const found = original ? blob.slice(...original) : await this.library.readOne<Blob>(originalKey(id));
    if (!found) throw new Error("Only the working copy of this picture was kept");
    return found.slice(0, found.size, type);
  }

  /** The rows of a segment, without the bytes of the pictures that are `gone`. */
  async without(segment: number, gone: Id[]): Promise<Row[]> {
    const pack = await this.of(segment);
    const staying = [...(pack?.parts ?? [])].filter(([id]) => !gone.includes(id));
    const bytes = new Uint8Array(pack && staying.length > 0 ? await pack.blob.arrayBuffer() : new ArrayBuffer(0));
    const pieces = new Map<number, Piece>();
    const piece = ([start, end]: Span) => {
      if (!pieces.has(start)) pieces.set(start, bytes.subarray(start, end));
      return pieces.get(start) as Piece;
    };
    const repacked = makePack(
      staying.map(([id, { workingCopy, thumbnail, original }]) => [
        id,
        { workingCopy: piece(workingCopy), thumbnail: piece(thumbnail), original: original && piece(original) },
      ]),
    );
    return [
      [packKey(segment), staying.length > 0 ? repacked : undefined],
      ...gone.map((id): Row => [originalKey(id), undefined]),
    ];
  }
}
