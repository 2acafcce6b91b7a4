#version 300 es
// Shows a picture as if under water, by letting drifting noise push its coordinates about.
precision highp float;
precision highp sampler2D;

uniform float u_time;
uniform float speed;
uniform float strength;
uniform sampler2D image;
uniform sampler2D noise;

in vec2 v_uv;
in vec4 v_color;
out vec4 frag_color;

void main() {
    vec2 drift = speed * u_time * vec2(1.0, 0.7);
    // Two channels of smooth noise, read at a place that drifts with time. They will push the
    // picture across and down.
    vec2 wave = texture(noise, v_uv + drift).rg;
    // The noise is moved to either side of 0 and scaled down, and then nudges the place where the
    // picture is read.
    vec2 source = v_uv + (2.0 * wave - 1.0) * strength;
    // The picture's colour at the nudged place. Neighbours are nudged alike, so it wobbles and does
    // not tear.
    vec4 texel = texture(image, source);
    // The vertex colour tints and fades the whole sprite. It is white unless the scene says
    // otherwise.
    frag_color = texel * v_color;
}
