// Writes a PNG. A canvas cannot do it: it would lose the colour of transparent pixels, and has no
// way to record where the frame came from.

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

const bigEndian = (word) => Uint8Array.of(word >>> 24, word >>> 16, word >>> 8, word);
const utf8 = (text) => new TextEncoder().encode(text);

function chunk(type, bytes) {
  let crc = -1;
  for (const part of [utf8(type), bytes]) {
    for (const byte of part) crc = CRC_TABLE[(crc ^ byte) & 255] ^ (crc >>> 8);
  }
  return new Blob([bigEndian(bytes.length), type, bytes, bigEndian(~crc)]);
}

/** `pixels` are RGBA, bottom row first. `texts` are pairs of keyword and text. */
async function encodePng({ width, height }, pixels, texts) {
  const [SUBTRACT_LEFT, DEPTH, RGBA] = [1, 8, 6];
  const stride = 4 * width;
  const rows = new Uint8Array((1 + stride) * height);
  for (let y = 0, at = 0; y < height; y++) {
    const row = pixels.subarray((height - 1 - y) * stride);
    rows[at++] = SUBTRACT_LEFT;
    for (let i = 0; i < stride; i++) rows[at++] = row[i] - (i < 4 ? 0 : row[i - 4]);
  }
  const parts = [
    Uint8Array.of(0x89, ...utf8("PNG\r\n\x1a\n")),
    chunk("IHDR", Uint8Array.of(...bigEndian(width), ...bigEndian(height), DEPTH, RGBA, 0, 0, 0)),
    ...texts.map(([keyword, text]) => chunk("iTXt", utf8(`${keyword}\0\0\0\0\0${text}`))),
    chunk("IDAT", await pipe(rows, new CompressionStream("deflate"))),
    chunk("IEND", new Uint8Array()),
  ];
  return new Blob(parts, { type: "image/png" });
}
