#version 300 es
// A filled disc in the ring's colours, which blinks.
precision highp float;

uniform float u_time;
uniform float speed;
uniform float saturation;
uniform float softness;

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
    vec2 d = v_uv - 0.5;
    float hue = fract(turns(d) + speed * u_time);
    float value = 0.5 + 0.5 * sin(6.0 * u_time);
    float disc = fade_out(1.0, softness, 2.0 * length(d));
    vec3 rgb = hsv(hue, saturation, value);
    frag_color = vec4(rgb, disc) * v_color;
}
