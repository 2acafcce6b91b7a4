// A backdrop that runs from one colour down to another.
precision highp float;

uniform vec3 top_color;
uniform vec3 bottom_color;
varying vec2 v_uv;

void main() {
    gl_FragColor = vec4(mix(top_color, bottom_color, v_uv.y), 1.0);
}
