// What every page needs: its data, and ways to unpack it.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);

/** A new element. Children that are strings stay text. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function fromBase64(text, TypedArray = Uint8Array) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new TypedArray(bytes.buffer);
}

async function pipe(bytes, transform) {
  const stream = new Blob([bytes]).stream().pipeThrough(transform);
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** The RGBA bytes of a picture that `Packed` made, top row first. */
async function unpack({ width, height, bytes }) {
  const pixels = await pipe(fromBase64(bytes), new DecompressionStream("deflate"));
  for (let i = 4; i < pixels.length; i++) pixels[i] += pixels[i - 4];
  return { width, height, pixels };
}
