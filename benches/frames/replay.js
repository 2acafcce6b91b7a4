// Runs ahead of a capture page. It records the page's WebGL calls, and offers `timeFrames`, which
// repeats only those that a game would: nothing is compiled, allocated, uploaded or read again.

const ONCE =
  /^(create|get|check|is|read|compile|link|shader|attach|tex|buffer|renderbuffer|framebuffer|sampler|vertexAttribI?Pointer|enableVertex)/;
const [methods, calls] = [WebGL2RenderingContext.prototype, []];
let context;

for (const [name, { value: method }] of Object.entries(Object.getOwnPropertyDescriptors(methods))) {
  if (typeof method !== "function" || ONCE.test(name) || name === "constructor") continue;
  methods[name] = function (...values) {
    if (name.startsWith("delete")) return;
    context = this;
    calls.push([method, values]);
    return method.apply(this, values);
  };
}

/** The median milliseconds of `count` frames. */
window.timeFrames = (count) => {
  const pixel = new Uint8Array(4);
  const times = Array.from({ length: count }, () => {
    const start = performance.now();
    for (const [method, values] of calls) method.apply(context, values);
    // `finish` does not wait in Chromium, so one pixel is read instead.
    context.readPixels(0, 0, 1, 1, context.RGBA, context.UNSIGNED_BYTE, pixel);
    return performance.now() - start;
  });
  if (context.getError() !== context.NO_ERROR) throw new Error("The frame cannot be drawn again.");
  return times.sort((a, b) => a - b)[count >> 1];
};
