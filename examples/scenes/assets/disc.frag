// A disc in the vertex colour.
precision highp float;

uniform float blur; // the share of the radius over which it fades, on top of a soft edge
varying vec2 v_uv;
varying vec4 v_color;

void main() {
    float alpha = 1.0 - smoothstep(0.98 - blur, 1.0, 2.0 * length(v_uv - 0.5));
    gl_FragColor = v_color * vec4(1.0, 1.0, 1.0, alpha);
}
