// The reply of `location.json`. `ReadLocationResponse` in renderer.proto explains its fields.

export interface Frame {
  readonly bounds?: Readonly<Record<"left" | "right" | "bottom" | "top", string>>;
  readonly width: number;
  readonly height: number;
  readonly flip: boolean;
  readonly region?: Readonly<Record<"x" | "y" | "width" | "height", number>>;
  readonly options?: Readonly<Record<string, string | number>>;
}

export interface Reading {
  readonly frame?: Frame;
  readonly sized: boolean;
  readonly centre?: { readonly re: string; readonly im: string; readonly radius?: string };
  readonly pixel_version?: number;
  readonly warnings: readonly string[];
  readonly typed: boolean;
  readonly palette?: string;
  readonly auto_limit: boolean;
  readonly auto_curve: boolean;
}

const MAX_BYTES = 1 << 20;
const TAIL_BYTES = MAX_BYTES / 8;

/** What the reader needs of a file. A picture has its view near one of its ends. */
export function endsOf(file: Blob): Blob {
  if (file.size <= MAX_BYTES) return file;
  return new Blob([file.slice(0, MAX_BYTES - TAIL_BYTES), file.slice(-TAIL_BYTES)]);
}
