// The ways in for files and text: paste, drop and the Open button.

import { isForText } from "../map/keys.ts";
import { element, onClick } from "./dom.ts";
import type { Source } from "./reader.ts";

/** Text that is dragged or pasted into a field belongs to that field. */
function isForMap(event: Event, data: DataTransfer | null): data is DataTransfer {
  const { types = [] } = data ?? {};
  return types.includes("Files") || (types.includes("text/plain") && !isForText(event));
}

/** A file manager or a browser may send a text beside its files, which only names them. */
function sourcesIn(data: DataTransfer): Source[] {
  return data.files.length > 0 ? [...data.files] : [data.getData("text/plain")];
}

export function listenForSources(open: (sources: readonly Source[]) => void): void {
  const take = (event: Event, data: DataTransfer | null): void => {
    if (!isForMap(event, data)) return;
    event.preventDefault();
    open(sourcesIn(data));
  };
  addEventListener("paste", (event) => take(event, event.clipboardData));

  const picker = element("open-file", HTMLInputElement);
  onClick("open", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.length) open([...picker.files]);
    // So that choosing the same file again is a change.
    picker.value = "";
  });

  // The hint covers the page, so a drag that leaves it has left the window. A quick drag may never
  // touch it, but the pointer has events of its own only when the drag is over.
  const hint = element("drop-hint", HTMLElement);
  for (const type of ["dragleave", "pointermove"]) {
    hint.addEventListener(type, () => {
      hint.hidden = true;
    });
  }
  for (const type of ["dragenter", "dragover"] as const) {
    addEventListener(type, (event) => {
      if (!isForMap(event, event.dataTransfer)) return;
      event.preventDefault();
      hint.hidden = !event.dataTransfer.types.includes("Files");
    });
  }
  addEventListener("drop", (event) => {
    hint.hidden = true;
    take(event, event.dataTransfer);
  });
}
