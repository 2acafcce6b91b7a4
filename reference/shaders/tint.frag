#version 300 es
// Multiplies a picture by a colour.
precision highp float;
precision highp sampler2D;

uniform vec4 color;
uniform sampler2D image;

in vec2 v_uv;
in vec4 v_color;
out vec4 frag_color;

void main() {
    // The picture's own colour at this pixel.
    vec4 texel = texture(image, v_uv);
    // Multiplying acts like coloured glass: white takes the tint, and black stays black.
    frag_color = texel * color * v_color;
}
