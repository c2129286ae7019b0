// A view as a URL's fragment: #re=-0.75&im=0&radius=1.5&iterations=1000&palette=…&auto=1

import { type Camera, type Size, UPRIGHT } from "../geometry/camera.ts";
import { type Coordinates, toCamera, toCoordinates } from "../geometry/coordinates.ts";
import { worldOf } from "../geometry/fractal.ts";
import { attempt } from "../input_error.ts";
import { fromQuery, toQuery } from "../network/query.ts";
import type { ServerInfo } from "../network/server_info.ts";
import { changed, defaultOptions, readOptions } from "./options.ts";
import { homeCamera, type View } from "./view.ts";

/** A fault in one of these spoils nothing else. Without its centre, though, a link has no place. */
const FRAMING = ["radius", "transform", "rotate"];

export interface Link {
  readonly view: View;
  /** Whether the link gave the iteration limit. */
  readonly pinned: boolean;
  /** Whether Auto should look at it before the first move. */
  readonly unsettled?: boolean;
  /** What could not be read. Defaults stand in for it. */
  readonly problems: readonly string[];
}

export function formatLink({ camera, options, auto, autoCurve }: View, screen: Size): string {
  const flags = { ...(autoCurve && { autocurve: 1 }), ...(auto && { auto: 1 }) };
  const fields = { ...toCoordinates(camera, screen.height), ...options, ...flags };
  return `#${toQuery(fields)}`;
}

export function parseLink(fragment: string, screen: Size, info: ServerInfo): Link {
  const fields = fromQuery(fragment.replace(/^#/, ""));
  const problems: string[] = [];
  const given = readOptions(fields, info, problems);
  const pinned = "iterations" in given;
  const options = changed(defaultOptions(info), given);
  const home = homeCamera(options, screen);
  // A link that names a place means it as the server does, even if the whole set is shown mirrored.
  const defaults = toCoordinates({ ...home, ...(fields.has("im") && UPRIGHT) }, screen.height);
  const cameraAt = (coordinates: Partial<Coordinates>): Camera | undefined =>
    attempt(
      () => toCamera({ ...defaults, ...coordinates }, screen.height, worldOf(options)),
      problems,
    );
  const sound = [...fields].filter(
    ([name, text]) => !FRAMING.includes(name) || cameraAt({ [name]: text }),
  );
  const camera = cameraAt(Object.fromEntries(sound)) ?? home;
  const hasColours = "period" in given || "curve" in given;
  const auto = !pinned || fields.get("auto") === "1";
  return {
    view: { camera, options, auto, autoCurve: !hasColours || fields.get("autocurve") === "1" },
    pinned,
    unsettled: !hasColours,
    problems,
  };
}
