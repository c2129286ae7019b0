/** A server that goes as deep as any does. */
export const DEEP_INFO = {
  pixel_version: 1,
  palettes: ["dusk", "ember"],
  options: [
    { name: "iterations", type: "uint32", choices: [], least: 1, most: 10_000_000 },
    { name: "format", type: "enum", choices: ["png", "png8", "counts"] },
    { name: "palette", type: "string", choices: [] },
    { name: "period", type: "double", choices: [], least: 0.001, most: 1e9 },
    { name: "offset", type: "double", choices: [] },
    { name: "shading", type: "enum", choices: ["smooth", "banded", "relief"] },
    { name: "antialias", type: "uint32", choices: [], least: 1, most: 4 },
    { name: "curve", type: "string", choices: [] },
    {
      name: "formula",
      type: "enum",
      choices: ["mandelbrot", "burning-ship", "buffalo", "celtic", "tricorn"],
    },
    { name: "power", type: "uint32", choices: [], least: 2, most: 8 },
    { name: "julia", type: "string", choices: [] },
    { name: "transform", type: "string", choices: [] },
    { name: "rotate", type: "double", choices: [] },
  ],
  defaults: {
    iterations: 1000,
    format: "png",
    palette: "dusk",
    period: 512,
    offset: 0,
    shading: "smooth",
    antialias: 1,
  },
  limits: { max_iterations: 10_000_000, max_frame_side: 65_536, max_depth_bits: 32_776 },
};
