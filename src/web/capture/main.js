// Draws the frame as soon as the page opens, and offers it for saving.

const shellWord = (text) =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

async function capture() {
  const { name, time, fileName, keywords } = data;
  const frame = data.passes.at(-1);
  document.title = `${name}: pixelproof capture`;
  $("name").textContent = name;
  $("facts").textContent = `${frame.width}x${frame.height}, t = ${time}`;
  if (!window.CompressionStream) {
    throw new Error("It is too old. The page needs Chrome 80, Firefox 113, Safari 16.4 or newer.");
  }

  const gl = openContext();
  const { pixels, notes } = await drawFrame(gl);
  const driver = driverName(gl);
  const png = await encodePng(frame, pixels, [
    [keywords.driver, driver],
    [keywords.subpixelBits, gl.getParameter(gl.SUBPIXEL_BITS)],
    [keywords.mediumpBits, gl.getShaderPrecisionFormat(gl.FRAGMENT_SHADER, gl.MEDIUM_FLOAT).precision],
    [keywords.time, time],
  ]);

  $("preview").src = $("save").href = URL.createObjectURL(png);
  $("save").download = fileName;
  $("driver").textContent = driver;
  $("notes").textContent = [...notes].join(" ");
  $("notes").hidden = notes.size === 0;
  const words = [name, fileName, "--size", `${frame.width}x${frame.height}`];
  const spans = ["pixelproof", "diff", ...words].map((word) => element("span", {}, shellWord(word)));
  $("command").append(...spans.flatMap((span) => [span, " "]));
  $("result").hidden = false;
}

capture()
  .catch((error) => {
    $("reason").textContent = error.message;
    $("failure").hidden = false;
  })
  .finally(() => ($("progress").hidden = true));
