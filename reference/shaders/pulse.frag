#version 300 es
// Brightens and dims a picture along a sine wave.
precision highp float;
precision highp sampler2D;

uniform float u_time;
uniform float intensity;
uniform float speed;
uniform sampler2D image;

in vec2 v_uv;
in vec4 v_color;
out vec4 frag_color;

void main() {
    // A sine wave swings the brightness to either side of 1. It depends on time alone, so every
    // pixel has the same.
    float gain = 1.0 + intensity * sin(speed * u_time);
    // The picture's own colour at this pixel.
    vec4 texel = texture(image, v_uv);
    // Only the colour is scaled. Alpha is left alone, so the shape does not fade.
    frag_color = vec4(texel.rgb * gain, texel.a) * v_color;
}
