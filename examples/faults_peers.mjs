// Judges the frames of the `faults` example with pixelmatch and odiff, against the exact frame.
//
//   npm install pixelmatch odiff-bin pngjs && node examples/faults_peers.mjs OUT
//
// A tool's best setting has the least sum of its shares of false alarms and of misses, found with
// hindsight on these very frames.

import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { ODiffServer } from "odiff-bin";
import pixelmatch from "pixelmatch";
import { PNG } from "pngjs";

const THRESHOLDS = [0, 0.005, 0.01, 0.015, 0.02, 0.03, 0.05, 0.1, 0.2, 0.4, 0.6, 0.9];
const PIXELS_FORGIVEN = [0, 1, 2, 4, 8, 16, 32, 64];
const DEFAULT_THRESHOLD = 0.1;

const folder = process.argv[2];
const load = (path) => ({ path, ...PNG.sync.read(readFileSync(path)) });
const pairs = (kind) =>
  readdirSync(join(folder, kind), { recursive: true })
    .filter((name) => name.endsWith(".png"))
    .map((name) => [join(folder, "exact", basename(name)), join(folder, kind, name)].map(load));
const [right, wrong] = ["right", "wrong"].map(pairs);

const scratch = join(folder, "odiff.png");
let server;
const tools = {
  pixelmatch: {
    skipsEdgesByDefault: true,
    count: (a, b, threshold, skipsEdges) =>
      pixelmatch(a.data, b.data, null, a.width, a.height, { threshold, includeAA: !skipsEdges }),
  },
  odiff: {
    skipsEdgesByDefault: false,
    count: async (a, b, threshold, antialiasing) =>
      (await (server ??= new ODiffServer()).compare(a.path, b.path, scratch, { threshold, antialiasing })).diffCount ?? 0,
  },
};

console.log(`${right.length} right frames, ${wrong.length} wrong`);
for (const [name, { skipsEdgesByDefault, count }] of Object.entries(tools)) {
  const settings = [];
  for (const threshold of THRESHOLDS) {
    for (const skipsEdges of [false, true]) {
      const counts = [];
      for (const [a, b] of [...right, ...wrong]) counts.push(await count(a, b, threshold, skipsEdges));
      for (const forgiven of PIXELS_FORGIVEN) {
        const alarms = counts.slice(0, right.length).filter((count) => count > forgiven).length;
        const misses = counts.slice(right.length).filter((count) => count <= forgiven).length;
        settings.push({ threshold, skipsEdges, forgiven, alarms, misses });
      }
    }
  }
  const cost = ({ alarms, misses }) => alarms / right.length + misses / wrong.length;
  settings.sort((a, b) => cost(a) - cost(b));
  const strict = settings.filter(({ forgiven }) => forgiven === 0);
  const isDefault = (setting) =>
    setting.threshold === DEFAULT_THRESHOLD && setting.skipsEdges === skipsEdgesByDefault;
  console.log(name);
  console.table({ defaults: strict.find(isDefault), best: strict[0], "best, forgiving": settings[0] });
}
server.stop();
