// Drags files from the disk onto a page.

const AT = { x: 200, y: 200 };

/** The browser makes the events itself, as for a drag from a file manager. */
async function dropInChromium(page, files: string[]): Promise<void> {
  const session = await page.createCDPSession();
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, ...AT, data });
  }
  await session.detach();
}

/** WebDriver cannot drag from outside, so the files are real and the events are not. */
async function dropInFirefox(page, files: string[]): Promise<void> {
  const picker = await page.evaluateHandle(() =>
    document.body.appendChild(
      Object.assign(document.createElement("input"), { type: "file", multiple: true }),
    ),
  );
  await picker.uploadFile(...files);
  await picker.evaluate((input: HTMLInputElement, { x, y }): void => {
    const dataTransfer = new DataTransfer();
    for (const file of input.files) dataTransfer.items.add(file);
    input.remove();
    for (const type of ["dragover", "drop"]) {
      const event = new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true });
      const isIgnored = document.elementFromPoint(x, y).dispatchEvent(event);
      if (isIgnored) throw new Error(`The page does not take a ${type}.`);
    }
  }, AT);
}

export const dropFiles = process.env.MANDEL_CHROMIUM ? dropInChromium : dropInFirefox;
