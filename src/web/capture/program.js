// Compiles a shader's own GLSL, and feeds whichever uniforms and attributes the driver says it has.

/** For each scalar type: its array, the letter in `uniform1fv`, and how a number becomes one. */
const SCALARS = {
  Float: [Float32Array, "f", (number) => number],
  Int: [Int32Array, "i", (number) => Math.min(Math.max(number, -(2 ** 31)), 2 ** 31 - 1)],
  Uint: [Uint32Array, "ui", (number) => Math.min(Math.max(number, 0), 2 ** 32 - 1)],
  Bool: [Int32Array, "i", (number) => Number(number !== 0)],
};

/** `length` values of a type, padded with zeros. */
function encode(scalar, numbers, length = numbers.length) {
  const [TypedArray, , convert] = SCALARS[scalar];
  return TypedArray.from({ length }, (_, index) => convert(numbers[index] ?? 0));
}

const upTo = (count) => [...Array(count).keys()];

/** The linked program, or else the driver's complaints. */
function link(gl, vertex, fragment) {
  const handle = gl.createProgram();
  let log = "";
  for (const [stage, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(handle, shader);
    log += gl.getShaderInfoLog(shader) ?? "";
  }
  gl.linkProgram(handle);
  if (gl.getProgramParameter(handle, gl.LINK_STATUS)) return { handle };
  return { log: (log + (gl.getProgramInfoLog(handle) ?? "")).replaceAll("\0", "") };
}

class Program {
  constructor(gl, { material, vertex, fragment }) {
    [vertex, fragment] = [vertex, fragment].map(forBrowser);
    const isOld = isVersion100(fragment);
    let linked = isOld && needsExtension(vertex + fragment) ? {} : link(gl, vertex, fragment);
    if (!linked.handle && isOld) {
      linked = link(gl, asVersion300(vertex, false), asVersion300(fragment, true));
      this.note = `WebGL 2 does not take the GLSL ES 1.00 of ${material}, so it was respelt as 3.00.`;
    }
    if (!linked.handle) throw new Error(`It refused the GLSL of ${material}:\n${linked.log}`);
    Object.assign(this, { gl, handle: linked.handle, values: [], samplers: [] });
    gl.useProgram(this.handle);
    this.blocks = this.each(gl.ACTIVE_UNIFORM_BLOCKS).map((index) => this.block(index));
    this.each(gl.ACTIVE_UNIFORMS).forEach((index) => this.listUniform(index));
    this.attributes = this.each(gl.ACTIVE_ATTRIBUTES)
      .map((index) => this.attribute(index))
      .filter(({ location }) => location >= 0);
  }

  each(count) {
    return upTo(this.gl.getProgramParameter(this.handle, count));
  }

  block(index) {
    const { gl, handle } = this;
    gl.uniformBlockBinding(handle, index, index);
    const size = gl.getActiveUniformBlockParameter(handle, index, gl.UNIFORM_BLOCK_DATA_SIZE);
    return { buffer: gl.createBuffer(), words: new Uint32Array(Math.ceil(size / 4)) };
  }

  attribute(index) {
    const { name, type } = this.gl.getActiveAttrib(this.handle, index);
    const location = this.gl.getAttribLocation(this.handle, name);
    return { name: originalName(name), location, scalar: data.layouts[type].scalar };
  }

  listUniform(index) {
    const { gl, handle } = this;
    const { name, type, size: elements } = gl.getActiveUniform(handle, index);
    const [whole, layout] = [name.replace(/\[0\]$/, ""), data.layouts[type]];
    if (!layout) {
      for (const element of upTo(elements)) {
        const sampler = whole === name ? name : `${whole}[${element}]`;
        gl.uniform1i(gl.getUniformLocation(handle, sampler), this.samplers.length);
        this.samplers.push(originalName(sampler));
      }
      return;
    }
    const query = (property) => gl.getActiveUniforms(handle, [index], property)[0];
    const block = query(gl.UNIFORM_BLOCK_INDEX);
    const set =
      block < 0
        ? this.looseSetter(gl.getUniformLocation(handle, name), layout)
        : this.blockSetter(this.blocks[block], layout, query);
    const length = elements * layout.columns * layout.rows;
    this.values.push({ name: originalName(whole), scalar: layout.scalar, length, set });
  }

  looseSetter(location, { scalar, columns, rows }) {
    if (columns === 1) {
      return (values) => this.gl[`uniform${rows}${SCALARS[scalar][1]}v`](location, values);
    }
    const shape = columns === rows ? rows : `${columns}x${rows}`;
    return (values) => this.gl[`uniformMatrix${shape}fv`](location, false, values);
  }

  blockSetter({ words }, { columns, rows }, query) {
    const { gl } = this;
    const [offset, elementStride] = [query(gl.UNIFORM_OFFSET), query(gl.UNIFORM_ARRAY_STRIDE)];
    const major = query(gl.UNIFORM_MATRIX_STRIDE);
    const isRowMajor = columns > 1 && query(gl.UNIFORM_IS_ROW_MAJOR);
    const [columnStride, rowStride] = isRowMajor ? [4, major] : [major, 4];
    return (values) =>
      new Uint32Array(values.buffer).forEach((word, index) => {
        const [column, row] = [Math.floor(index / rows), index % rows];
        const start = offset + Math.floor(column / columns) * elementStride;
        words[(start + (column % columns) * columnStride + row * rowStride) / 4] = word;
      });
  }

  /** Makes it the current program, with these uniforms. One that is not among them is zero. */
  bind(uniforms) {
    const { gl } = this;
    gl.useProgram(this.handle);
    for (const { name, scalar, length, set } of this.values) {
      set(encode(scalar, fromBase64(uniforms.get(name) ?? "", Float64Array), length));
    }
    this.blocks.forEach(({ buffer, words }, binding) => {
      gl.bindBufferBase(gl.UNIFORM_BUFFER, binding, buffer);
      gl.bufferData(gl.UNIFORM_BUFFER, words, gl.STREAM_DRAW);
    });
  }

  drawMesh(mesh) {
    const { gl } = this;
    const [array, buffers] = [gl.createVertexArray(), []];
    const upload = (binding, values) => {
      buffers.push(gl.createBuffer());
      gl.bindBuffer(binding, buffers.at(-1));
      gl.bufferData(binding, values, gl.STATIC_DRAW);
    };
    gl.bindVertexArray(array);
    for (const { name, location, scalar } of this.attributes) {
      const attribute = mesh.attributes.find((attribute) => attribute.name === name);
      if (!attribute) {
        // WebGL wants even the default to be of the shader's type.
        const setter = scalar === "Float" ? "4f" : `I4${SCALARS[scalar][1]}`;
        gl[`vertexAttrib${setter}`](location, 0, 0, 0, 1);
        continue;
      }
      upload(gl.ARRAY_BUFFER, encode(scalar, fromBase64(attribute.values, Float32Array)));
      gl.enableVertexAttribArray(location);
      if (scalar === "Float") {
        gl.vertexAttribPointer(location, attribute.width, gl.FLOAT, false, 0, 0);
      } else {
        const type = scalar === "Uint" ? gl.UNSIGNED_INT : gl.INT;
        gl.vertexAttribIPointer(location, attribute.width, type, 0, 0);
      }
    }
    const indices = fromBase64(mesh.indices, Uint32Array);
    upload(gl.ELEMENT_ARRAY_BUFFER, indices);
    gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_INT, 0);
    gl.deleteVertexArray(array);
    buffers.forEach((buffer) => gl.deleteBuffer(buffer));
  }
}
