/** The fields of `info.json` that the viewer uses. */
export interface ServerInfo {
  readonly pixel_version: number;
  /** The first is the default. */
  readonly palettes: readonly [string, ...string[]];
  readonly limits: {
    readonly max_iterations: number;
    readonly max_frame_side: number;
    readonly max_depth_bits: number;
  };
}
