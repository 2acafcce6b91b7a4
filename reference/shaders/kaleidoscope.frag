#version 300 es
// A turning disc of rainbow spokes.
precision highp float;

uniform float u_time;
uniform float speed;
uniform float bands;
uniform float saturation;
uniform float softness;

in vec2 v_uv;
in vec4 v_color;
out vec4 frag_color;

const float TAU = 6.2831855;

// The direction of d in radians, from -pi to pi.
float direction(vec2 d) {
    // atan(0, 0) is undefined, so the very centre borrows a direction.
    float x = dot(d, d) < 1e-12 ? 1.0 : d.x;
    return atan(d.y, x);
}

vec2 turned(vec2 p, float angle) {
    float c = cos(angle), s = sin(angle);
    return vec2(p.x * c - p.y * s, p.x * s + p.y * c);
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
    // The arrow's direction in radians, after it has been turned by the time.
    float angle = direction(turned(d, speed * u_time));
    // Once round the centre is once round the colour wheel.
    float hue = angle / TAU + 0.5;
    // A sine wave that repeats `bands` times round the centre makes bright and dark spokes.
    float value = 0.5 + 0.5 * sin(bands * angle + u_time);
    // 1 in the middle, fading to 0 at the sprite's edge. As alpha, it cuts a soft disc out of the
    // square.
    float disc = fade_out(1.0, softness, 2.0 * length(d));
    // Hue, saturation and value become red, green and blue.
    vec3 rgb = hsv(hue, saturation, value);
    // The spokes, cut to the disc.
    frag_color = vec4(rgb, disc) * v_color;
}
