#version 300 es
// Shows each texel of a picture from the step at which the paint reaches it.
precision highp float;
precision highp sampler2D;

uniform float u_time;
uniform vec2 nudge; // a sliver of a texel, so that no pixel falls exactly between two
uniform sampler2D image;
uniform sampler2D schedule;

in vec2 v_uv;
in vec4 v_color;
out vec4 frag_color;

void main() {
    // The host works the steps out once, and stores each as a low and a high byte.
    vec2 bytes = floor(texture(schedule, v_uv + nudge).rg * 255.0 + 0.5);
    // The sixtieth of a second at which this pixel is painted, put together from two bytes of a
    // texture that was worked out in advance.
    float arrival = bytes.x + 256.0 * bytes.y;
    // 1 once the clock has reached this pixel's turn, and 0 before. A time such as 0.7 is a hair
    // under its step in floating point.
    float mask = step(arrival, 60.0 * u_time + 0.01);
    // The picture's own colour at this pixel.
    vec4 texel = texture(image, v_uv);
    // The mask scales the alpha, so what is not yet painted is transparent.
    frag_color = vec4(texel.rgb, texel.a * mask) * v_color;
}
