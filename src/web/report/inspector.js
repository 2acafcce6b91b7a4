// The table of one pixel: each channel's value beside its range.

/** The four bytes of a pixel, or nothing if there is no such picture or pixel. */
function bytesAt(picture, [x, y]) {
  if (!picture || x >= picture.width || y >= picture.height) return undefined;
  const start = 4 * (y * picture.width + x);
  return picture.pixels.subarray(start, start + 4);
}

function inspect(pictures, otherLabel, pixel) {
  const names = ["exact", "other", "low", "high", "rulings"];
  const [exact, other, low, high, ruling] = names.map((name) => bytesAt(pictures[name], pixel));
  const rulings = [["inside", "pass"], ["undecided", "inconclusive"], ["outside", "mismatch"], ["matched", "pass"]];
  const [textContent, className] = rulings[ruling?.[0]] ?? ["", ""];
  $("pixel").textContent = `Pixel ${pixel.join(", ")}`;
  Object.assign($("ruling"), { textContent, className });

  const rows = [..."RGBA"].map((name, c) => {
    const cells = [element("th", {}, name), element("td", {}, exact?.[c] ?? "")];
    const isOutside = className === "mismatch" && (other[c] < low[c] || other[c] > high[c]);
    if (otherLabel) cells.push(element("td", { className: isOutside ? className : "" }, other?.[c] ?? ""));
    if (low) cells.push(element("td", {}, low[c] === high[c] ? low[c] : `${low[c]}–${high[c]}`));
    return element("tr", {}, ...cells);
  });
  const titles = ["", "Exact", ...(otherLabel ? [otherLabel] : []), ...(low ? ["Allowed"] : [])];
  const heading = element("tr", {}, ...titles.map((title) => element("th", {}, title)));
  $("values").replaceChildren(heading, ...rows);
}
