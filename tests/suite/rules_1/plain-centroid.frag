#version 300 es
precision highp float;
centroid in vec2 uv;
out vec4 color;
void main() { color = vec4(uv, 0.25, 1.0); }
