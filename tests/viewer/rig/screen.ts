import assert from "node:assert/strict";

/** How many of a screenshot's pixels differ visibly from the picture at that URL. */
async function wrongPixels(page, picture, density) {
  const screenshot = `data:image/png;base64,${await page.screenshot({ encoding: "base64" })}`;
  const compare = async (urls, density) => {
    // The libraries' buttons and credits lie in the margin.
    const margin = 64 * density;
    const middleOf = async (url) => {
      const image = await createImageBitmap(await (await fetch(url)).blob());
      const [width, height] = [image.width - 2 * margin, image.height - 2 * margin];
      const context = new OffscreenCanvas(width, height).getContext("2d");
      context.drawImage(image, -margin, -margin);
      return context.getImageData(0, 0, width, height).data;
    };
    const [a, b] = await Promise.all(urls.map(middleOf));
    return a.filter((value, i) => Math.abs(value - b[i]) > 8).length;
  };
  return page.evaluate(compare, [picture, screenshot], density);
}

/** Libraries fade tiles in, and say nothing when that is over, so this looks until it is. */
export async function assertScreenBecomes(page, picture, density = 1) {
  let wrong;
  for (let looks = 0; looks < 100 && wrong !== 0; looks++) {
    wrong = await wrongPixels(page, picture, density);
  }
  assert.equal(wrong, 0);
}
