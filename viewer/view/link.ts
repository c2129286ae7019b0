// A view as a URL's fragment: #re=-0.75&im=0&radius=1.5&iterations=1000&palette=…&auto=1

import type { Size } from "../geometry/camera.ts";
import { toCamera, toCoordinates } from "../geometry/coordinates.ts";
import { attempt } from "../input_error.ts";
import { fromQuery, toQuery } from "../network/query.ts";
import type { ServerInfo } from "../network/server_info.ts";
import { defaultOptions, readOptions } from "./options.ts";
import { homeCamera, type View } from "./view.ts";

export interface Link {
  readonly view: View;
  /** Whether the link gave the iteration limit. */
  readonly pinned: boolean;
  /** What could not be read. Defaults stand in for it. */
  readonly problems: readonly string[];
}

export function formatLink({ camera, options, auto }: View, screen: Size): string {
  const fields = { ...toCoordinates(camera, screen.height), ...options, ...(auto && { auto: 1 }) };
  return `#${toQuery(fields)}`;
}

export function parseLink(fragment: string, screen: Size, info: ServerInfo): Link {
  const fields = fromQuery(fragment.replace(/^#/, ""));
  const problems: string[] = [];
  const home = homeCamera(screen);
  const coordinates = { ...toCoordinates(home, screen.height), ...Object.fromEntries(fields) };
  const camera = attempt(() => toCamera(coordinates, screen.height), problems) ?? home;
  const given = readOptions(fields, info, problems);
  const pinned = "iterations" in given;
  const options = { ...defaultOptions(info), ...given };
  return {
    view: { camera, options, auto: !pinned || fields.get("auto") === "1" },
    pinned,
    problems,
  };
}
