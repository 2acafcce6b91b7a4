// The big picture: one frame or a wipe between two, with zoom, panning and a chosen pixel.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

class Stage {
  static MAX_SCALE = 64;
  /** From this scale on, lines part the pixels. */
  static GRID_SCALE = 12;
  /** A press that moves fewer CSS pixels than this is a tap. */
  static TAP = 6;

  /** `onChange` is called after each redraw. */
  constructor(canvas, onChange) {
    Object.assign(this, { canvas, onChange, layers: [], pointers: new Map() });
    new ResizeObserver(() => this.layers.length && this.zoom(1)).observe(canvas);
    canvas.onpointerdown = (event) => this.press(event);
    canvas.onpointermove = (event) => this.drag(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.release(event);
    canvas.onkeydown = (event) => this.step(event);
    canvas.onwheel = (event) => {
      if (this.isFitted && event.deltaY > 0) return;
      event.preventDefault();
      this.zoom(2 ** -clamp(event.deltaY / 200, -0.5, 0.5), [event.offsetX, event.offsetY]);
    };
  }

  /** Starts on pictures that together have this size, zoomed out, with `pixel` chosen. */
  open(size, pixel) {
    Object.assign(this, { size, pixel, centre: [0, 0], isFitted: true, wipe: 0.5, layers: [] });
  }

  /** Shows one canvas, or wipes from the first to a second. */
  show(layers) {
    this.layers = layers;
    this.zoom(1);
  }

  get extent() {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  /** The place in the picture under a point of the canvas. */
  under(point) {
    return point.map((at, axis) => this.centre[axis] + (at - this.extent[axis] / 2) / this.scale);
  }

  /** Multiplies the scale by `factor`, keeping what is under `point` in place. */
  zoom(factor, point = this.extent.map((side) => side / 2)) {
    const fitting = Math.min(...this.extent.map((side, axis) => side / this.size[axis]));
    if (!fitting) return;
    if (this.isFitted) [this.scale, this.centre] = [fitting, this.size.map((side) => side / 2)];
    const before = this.under(point);
    this.scale = clamp(this.scale * factor, fitting, Math.max(fitting, Stage.MAX_SCALE));
    this.isFitted = this.scale === fitting;
    this.move(this.under(point).map((after, axis) => before[axis] - after));
  }

  /** Moves the centre by so many pixels of the picture, as far as its edges allow. */
  move(steps) {
    this.centre = this.centre.map((at, axis) => {
      const margin = Math.min(this.extent[axis] / this.scale, this.size[axis]) / 2;
      return clamp(at + steps[axis], margin, this.size[axis] - margin);
    });
    this.draw();
  }

  /** Chooses `pixel`, and brings it to the middle. */
  goTo(pixel) {
    this.pixel = pixel.map((at, axis) => clamp(at, 0, this.size[axis] - 1));
    this.move(this.pixel.map((at, axis) => at + 0.5 - this.centre[axis]));
  }

  press(event) {
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    this.travel = this.pointers.size > 1 ? Infinity : 0;
  }

  drag({ pointerId, offsetX, offsetY }) {
    const [from, to] = [this.pointers.get(pointerId), [offsetX, offsetY]];
    if (!from) return;
    const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    const other = [...this.pointers].find(([id]) => id !== pointerId)?.[1];
    this.pointers.set(pointerId, to);
    this.travel += distance(from, to);
    if (other) this.zoom(distance(to, other) / Math.max(distance(from, other), 1), other);
    else this.move(from.map((at, axis) => (at - to[axis]) / this.scale));
  }

  release({ type, pointerId, offsetX, offsetY }) {
    this.pointers.delete(pointerId);
    const pixel = this.under([offsetX, offsetY]).map(Math.floor);
    const isOnPicture = pixel.every((at, axis) => at >= 0 && at < this.size[axis]);
    if (type === "pointerup" && this.travel < Stage.TAP && isOnPicture) this.pixel = pixel;
    this.draw();
  }

  step(event) {
    const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
    if (!steps[event.key]) return;
    event.preventDefault();
    this.goTo(this.pixel.map((at, axis) => at + steps[event.key][axis]));
  }

  draw() {
    const { canvas, scale, layers } = this;
    const [width, height] = this.extent;
    const [left, top] = this.under([0, 0]).map((at) => -at * scale);
    [canvas.width, canvas.height] = this.extent.map((side) => Math.round(side * devicePixelRatio));
    // While the whole picture shows, a finger scrolls the page.
    canvas.style.touchAction = this.isFitted ? "pan-y" : "none";
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.imageSmoothingEnabled = scale * devicePixelRatio < 1;

    const cuts = layers.length > 1 ? [0, Math.round(this.wipe * width), width] : [0, width];
    layers.forEach((layer, index) => {
      pen.save();
      pen.beginPath();
      pen.rect(cuts[index], 0, cuts[index + 1] - cuts[index], height);
      pen.clip();
      pen.drawImage(layer, left, top, layer.width * scale, layer.height * scale);
      pen.restore();
    });

    if (scale >= Stage.GRID_SCALE) {
      const [right, bottom] = [left + this.size[0] * scale, top + this.size[1] * scale];
      pen.fillStyle = "#0003";
      for (let x = Math.max(left, left % scale); x < Math.min(right, width); x += scale) {
        pen.fillRect(x, top, 1, bottom - top);
      }
      for (let y = Math.max(top, top % scale); y < Math.min(bottom, height); y += scale) {
        pen.fillRect(left, y, right - left, 1);
      }
    }

    const side = Math.max(scale + 2, 12);
    const [x, y] = this.pixel.map((at) => (at + 0.5) * scale - side / 2);
    pen.beginPath();
    pen.rect(left + x, top + y, side, side);
    if (layers.length > 1) pen.rect(cuts[1], -2, 0.01, height + 4);
    for (const [color, thickness] of [["#000", 3.5], ["#fff", 1.5]]) {
      [pen.strokeStyle, pen.lineWidth] = [color, thickness];
      pen.stroke();
    }
    this.onChange(this);
  }
}
