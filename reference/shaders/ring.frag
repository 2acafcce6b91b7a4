#version 300 es
// A rainbow ring: the angle picks the hue, and the radius the brightness.
precision highp float;

uniform float u_time;
uniform float speed;
uniform float saturation;
uniform float opacity;
uniform float peak;
uniform float outer;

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

void main() {
    // The arrow from the sprite's centre to this pixel. Its direction and its length describe a
    // round shape far more simply than x and y do.
    vec2 d = v_uv - 0.5;
    // The arrow's direction, in turns, picks a place on the colour wheel. Adding time spins the
    // wheel, and fract wraps it back into 0 to 1.
    float hue = fract(turns(d) + speed * u_time);
    // The arrow's length, doubled so that 1 is the sprite's edge. Whatever depends on it alone
    // forms circles.
    float radius = 2.0 * length(d);
    // One smoothstep rises from the centre to `peak`, and the other, turned upside down, falls from
    // there to `outer`. Their product is a soft ring.
    float brightness = smoothstep(0.0, peak, radius) * (1.0 - smoothstep(peak, outer, radius));
    // Hue, saturation and brightness become red, green and blue. Each channel is the same ramp, a
    // third of a turn from the last.
    vec3 rgb = hsv(hue, saturation, brightness);
    // Brightness is also the alpha, so the ring fades into whatever is behind it.
    frag_color = vec4(rgb, brightness * opacity) * v_color;
}
