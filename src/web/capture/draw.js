// Draws the passes. They go to framebuffers of our own and never to the canvas, whose contents the
// browser may multiply by alpha, smooth or colour-manage.

function openContext() {
  const gl = element("canvas", { width: 1, height: 1 }).getContext("webgl2");
  if (!gl) throw new Error("It has no WebGL 2, or WebGL is switched off.");
  gl.disable(gl.DITHER);
  return gl;
}

function driverName(gl) {
  const unmasked = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL;
  return `${gl.getParameter(unmasked ?? gl.RENDERER)}, ${gl.getParameter(gl.VERSION)}`;
}

function checkErrors(gl, work) {
  const code = gl.getError();
  if (gl.isContextLost()) throw new Error("The GPU gave up on the frame. Try a smaller --size.");
  if (code === gl.OUT_OF_MEMORY) throw new Error("The GPU ran out of memory. Try a smaller --size.");
  if (code !== gl.NO_ERROR) {
    throw new Error(`It refused ${work}, with error 0x${code.toString(16)}. Its console says why.`);
  }
}

function applyState(gl, { switches, ...calls }) {
  for (const [capability, isOn] of switches) gl[isOn ? "enable" : "disable"](capability);
  for (const [name, values] of Object.entries(calls)) gl[name](...values);
}

/** A new texture, left bound. */
function allocate(gl, format, { width, height }, levels = 1) {
  const limit = gl.getParameter(gl.MAX_TEXTURE_SIZE);
  if (Math.max(width, height) > limit) {
    throw new Error(`${width}x${height} is over its limit of ${limit} pixels a side.`);
  }
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, levels, format, width, height);
  return texture;
}

function uploadTexture(gl, format, levels) {
  const texture = allocate(gl, format, levels[0], levels.length);
  levels.forEach(({ width, height, pixels }, level) =>
    gl.texSubImage2D(gl.TEXTURE_2D, level, 0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels),
  );
  return texture;
}

function newSampler(gl, parameters) {
  const sampler = gl.createSampler();
  for (const [name, value] of parameters) gl.samplerParameteri(sampler, name, value);
  return sampler;
}

/** A new framebuffer, left bound. Its colours are in `texture`, if there is one. */
function newTarget(gl, texture) {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  return { framebuffer, texture };
}

/** The cleared target that a pass is drawn on. */
function beginPass(gl, pass) {
  const { width, height, format, samples } = pass;
  const attach = (attachment, format) => {
    const buffer = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
    gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, width, height);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
  };
  const target = newTarget(gl, samples ? null : allocate(gl, format, pass));
  if (samples) attach(gl.COLOR_ATTACHMENT0, format);
  if (pass.hasTests) attach(gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH24_STENCIL8);
  if (gl.checkFramebufferStatus(gl.FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE) {
    throw new Error(`It cannot draw on a ${width}x${height} target of this kind.`);
  }
  applyState(gl, pass.plainState);
  gl.viewport(0, 0, width, height);
  gl.clearColor(...pass.clear);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
  return target;
}

/** Copies a pass to a new target, which resolves its samples. */
function copyPass(gl, pass, source, flips) {
  const { width, height, format } = pass;
  const target = newTarget(gl, allocate(gl, format, pass));
  const [bottom, top] = flips ? [height, 0] : [0, height];
  applyState(gl, pass.plainState);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, source.framebuffer);
  gl.blitFramebuffer(0, 0, width, height, 0, bottom, width, top, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  return target;
}

/** The bytes of a target, bottom row first. */
function readTarget(gl, { framebuffer }, { width, height }) {
  const pixels = new Uint8Array(4 * width * height);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

/** Against fingerprinting, some browsers add noise to what is read. That would look like a bug. */
function checkReadsAreExact(gl) {
  const pixels = Uint8Array.from({ length: 4 * 128 * 128 }, (_, index) => index % 251);
  const known = { width: 128, height: 128, pixels };
  const read = readTarget(gl, newTarget(gl, uploadTexture(gl, gl.RGBA8, [known])), known);
  checkErrors(gl, "to read pixels");
  if (read.some((byte, index) => byte !== pixels[index])) {
    throw new Error("It changes pixels as they are read. Switch off its fingerprinting protection.");
  }
}

/** The frame's bytes, bottom row first, and anything that the user should know. */
async function drawFrame(gl) {
  checkReadsAreExact(gl);
  const textures = [];
  for (const { format, levels } of data.textures) {
    textures.push(uploadTexture(gl, format, await Promise.all(levels.map(unpack))));
  }
  const samplers = data.samplers.map((parameters) => newSampler(gl, parameters));
  const programs = data.programs.map((sources) => new Program(gl, sources));

  const drawn = [];
  for (const pass of data.passes) {
    let target = beginPass(gl, pass);
    for (const draw of pass.draws) {
      const [program, slots] = [programs[draw.program], new Map(draw.textures)];
      program.bind(new Map(draw.uniforms));
      program.samplers.forEach((name, unit) => {
        const slot = slots.get(name) ?? data.emptySlot;
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, textures[slot.texture] ?? drawn[slot.pass].texture);
        gl.bindSampler(unit, samplers[slot.sampler]);
      });
      applyState(gl, draw.state);
      program.drawMesh(data.meshes[draw.mesh]);
    }
    if (pass.samples) target = copyPass(gl, pass, target, false);
    if (pass.isFlipped) target = copyPass(gl, pass, target, true);
    drawn.push(target);
    checkErrors(gl, `a draw in pass ${drawn.length} of ${data.passes.length}`);
  }
  const pixels = readTarget(gl, drawn.at(-1), data.passes.at(-1));
  checkErrors(gl, "to read the frame");
  return { pixels, notes: new Set(programs.flatMap(({ note }) => note ?? [])) };
}
