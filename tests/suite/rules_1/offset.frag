#version 300 es
precision highp float;
in vec2 uv;
uniform sampler2D image;
out vec4 color;
void main() { color = textureLodOffset(image, uv, 1.0, ivec2(2, 0)); }
