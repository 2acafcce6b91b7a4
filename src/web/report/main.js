// Lists the entries, and shows one at a time. Pictures are unpacked only when they are shown.

/** The entry that was last chosen, and the evidence that is on the stage. */
let chosen, shown;

const stage = new Stage($("stage"), ({ scale, pixel }) => {
  $("zoom").textContent = `${Math.round(100 * scale)}%`;
  inspect(shown.pictures, shown.otherLabel, pixel);
});

function pressOnly(button) {
  for (const other of button.parentNode.children) other.setAttribute("aria-pressed", other === button);
}

function toCanvas({ width, height, pixels }) {
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), width), 0, 0);
  return canvas;
}

/** The button for one picture, or for a wipe between two. */
function viewButton(name, ...views) {
  const [width, height] = [views[0].canvas.width, views[0].canvas.height];
  const shrink = 128 / Math.max(width, height);
  const thumbnail = element("canvas", { width: Math.ceil(width * shrink), height: Math.ceil(height * shrink) });
  const pen = thumbnail.getContext("2d");
  pen.drawImage(views[0].canvas, 0, 0, thumbnail.width, thumbnail.height);
  pen.fillStyle = "#fff";
  if (views.length > 1) pen.fillRect(thumbnail.width / 2 - 2, 0, 4, thumbnail.height);

  const button = element("button", {}, thumbnail, name);
  button.onclick = () => {
    pressOnly(button);
    $("left-label").textContent = views[0].name;
    $("right-label").textContent = views[1]?.name ?? "";
    $("wipe").hidden = views.length < 2;
    $("legend").hidden = name !== "Verdicts";
    stage.show(views.map(({ canvas }) => canvas));
  };
  return button;
}

async function showEvidence(entry) {
  const { exact, other, judged } = entry.evidence;
  const { worst, ...judgedPictures } = judged ?? {};
  const [otherLabel, otherPicture] = other ?? [];
  const pictures = {};
  for (const [name, packed] of Object.entries({ exact, other: otherPicture, ...judgedPictures })) {
    if (packed) pictures[name] = await unpack(packed);
  }
  if (entry !== chosen) return;

  shown = { pictures, otherLabel, worst };
  const views = [["Exact", pictures.exact], [otherLabel, pictures.other], ["Verdicts", pictures.map]]
    .filter(([, picture]) => picture)
    .map(([name, picture]) => ({ name, canvas: toCanvas(picture) }));
  const buttons = views.map((view) => viewButton(view.name, view));
  if (other) buttons.unshift(viewButton("Wipe", views[0], views[1]));
  const size = ["width", "height"].map((side) => Math.max(...views.map(({ canvas }) => canvas[side])));
  stage.open(size, worst ?? size.map((side) => side >> 1));
  $("views").replaceChildren(...buttons);
  $("views").hidden = buttons.length < 2;
  $("wipe").value = stage.wipe;
  $("worst").hidden = !worst;
  $("evidence").hidden = false;
  buttons[0].click();
}

/** The parts of a sentence, with each name in backticks as code. */
const withCode = (text) =>
  text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));

/** The parts of a path, which may wrap after any slash. */
const breakable = (path) => path.split(/(?<=\/)/).flatMap((part) => [part, element("wbr", {})]);

function showEntry(entry) {
  chosen = entry;
  Object.assign($("outcome"), { textContent: entry.outcome, className: `badge ${entry.status}` });
  $("title").replaceChildren(...breakable(entry.title));
  // A detail of several lines quotes source code.
  const detail = (text) =>
    text.includes("\n") ? element("pre", {}, text) : element("p", {}, ...withCode(text));
  $("details").replaceChildren(...entry.details.map(detail));
  if (!entry.evidence) $("evidence").hidden = true;
  else showEvidence(entry).catch((error) => $("details").append(detail(`Cannot show the pictures: ${error}`)));
}

function entryButton(entry) {
  const outcome = element("span", { className: entry.status }, entry.outcome);
  const button = element("button", {}, element("span", {}, ...breakable(entry.title)), outcome);
  button.onclick = () => {
    pressOnly(button);
    showEntry(entry);
  };
  return button;
}

$("zoom-in").onclick = () => {
  stage.zoom(2);
  stage.goTo(stage.pixel);
};
$("zoom-out").onclick = () => stage.zoom(0.5);
$("fit").onclick = () => stage.zoom(0);
$("worst").onclick = () => {
  stage.zoom(Math.max(1, 24 / stage.scale));
  stage.goTo(shown.worst);
};
$("wipe").oninput = () => {
  stage.wipe = $("wipe").valueAsNumber;
  stage.draw();
};
$("filter").oninput = () => {
  const wanted = $("filter").value.toLowerCase();
  for (const button of $("entries").children) {
    button.hidden = !button.textContent.toLowerCase().includes(wanted);
  }
};

const [gravest] = data.entries;
const isSeveral = data.entries.length !== 1 || data.summary !== "";
document.title = `${isSeveral ? "Report" : `${gravest.outcome}: ${gravest.title}`} (pixelproof)`;
document.body.classList.toggle("several", isSeveral);
$("index").hidden = !isSeveral;
$("summary").textContent = data.summary;
$("outcome").hidden = !gravest;
for (const entry of data.entries) $("entries").append(entryButton(entry));
$("entries").firstChild?.click();
