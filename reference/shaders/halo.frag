#version 300 es
// A thin rainbow ring. The host grows its node and lowers `opacity`.
precision highp float;

uniform float u_time;
uniform float speed;
uniform float saturation;
uniform float opacity;
uniform float radius;
uniform float width;

in vec2 v_uv;
in vec4 v_color;
out vec4 frag_color;

const float TAU = 6.2831855;

// The direction of d in turns, from 0 to 1.
float turns(vec2 d) {
    // atan(0, 0) is undefined, so the very centre borrows a direction.
    float x = dot(d, d) < 1e-12 ? 1.0 : d.x;
    return atan(d.y, x) / TAU + 0.5;
}

vec3 hsv(float hue, float saturation, float value) {
    vec3 pure = clamp(abs(mod(6.0 * hue + vec3(0.0, 4.0, 2.0), 6.0) - 3.0) - 1.0, 0.0, 1.0);
    return value * mix(vec3(1.0), pure, saturation);
}

// 1 up to edge - width, and 0 from edge on.
float fade_out(float edge, float width, float x) {
    // smoothstep is undefined unless its edges differ.
    return 1.0 - smoothstep(edge - max(width, 0.001), edge, x);
}

void main() {
    // The arrow from the sprite's centre to this pixel. Its direction and its length describe a
    // round shape far more simply than x and y do.
    vec2 d = v_uv - 0.5;
    // The arrow's direction, in turns, picks a place on the colour wheel. Adding time spins the
    // wheel, and fract wraps it back into 0 to 1.
    float hue = fract(turns(d) + speed * u_time);
    // 1 on the circle of `radius`, fading to 0 within `width` on each side of it.
    float band = fade_out(width, width, abs(2.0 * length(d) - radius));
    // The hue at full brightness, as red, green and blue.
    vec3 rgb = hsv(hue, saturation, 1.0);
    // The band is the alpha. The shader draws a still ring; the effect grows its sprite and lowers
    // `opacity`.
    frag_color = vec4(rgb, band * opacity) * v_color;
}
