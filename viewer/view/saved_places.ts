// The user's own places, in the browser's storage. Every release must read what earlier ones wrote:
//
//   mandel-places = {"version": 1, "places": [{"name": "…", "link": "#re=…", "picture": "data:…"}]}

import { InputError } from "../input_error.ts";

export const STORAGE_KEY = "mandel-places";
const VERSION = 1;

export interface SavedPlace {
  readonly name: string;
  /** The fragment of a link. */
  readonly link: string;
  /** A small picture, as a data URL. */
  readonly picture?: string;
}

interface Stored {
  readonly version: typeof VERSION;
  readonly places: readonly SavedPlace[];
}

type Shelf = Pick<Storage, "getItem" | "setItem">;

const isPlace = (place: Partial<SavedPlace> | null): boolean =>
  typeof place?.name === "string" && typeof place.link === "string";

const isSame = (a: SavedPlace, b: SavedPlace): boolean => a.name === b.name && a.link === b.link;

function parseJson(text: string): { version?: unknown; places?: unknown } | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function parse(text: string): Stored {
  const stored = parseJson(text);
  const { version, places } = stored ?? {};
  if (version === VERSION && Array.isArray(places) && places.every(isPlace)) {
    return { ...stored, version, places };
  }
  const fault = Number(version) > VERSION ? "from a newer Mandel" : "damaged";
  throw new InputError(
    `The places saved in this browser are ${fault}, so they are left as they are.`,
  );
}

/**
 * Each method throws an InputError if storage fails. Each starts from what is stored at that moment,
 * so it keeps the work of other tabs, and it never writes over what it cannot read.
 */
export class SavedPlaces {
  readonly #shelf: () => Shelf;

  /** Even to name `localStorage` throws where it is blocked. */
  constructor(shelf: () => Shelf) {
    this.#shelf = shelf;
  }

  list(): readonly SavedPlace[] {
    return this.#read().places;
  }

  /** It goes first, and replaces any twin. */
  add(place: SavedPlace): void {
    this.#replace(place, [place]);
  }

  remove(place: SavedPlace): void {
    this.#replace(place, []);
  }

  #read(): Stored {
    let text: string | null;
    try {
      text = this.#shelf().getItem(STORAGE_KEY);
    } catch {
      throw new InputError("This browser lets the page store nothing. Bookmark a view to keep it.");
    }
    return text === null ? { version: VERSION, places: [] } : parse(text);
  }

  #replace(old: SavedPlace, newest: readonly SavedPlace[]): void {
    const stored = this.#read();
    const places = [...newest, ...stored.places.filter((place) => !isSame(place, old))];
    try {
      this.#shelf().setItem(STORAGE_KEY, JSON.stringify({ ...stored, places }));
    } catch {
      throw new InputError("The browser’s storage is full. Remove a place, or bookmark this view.");
    }
  }
}
