// A different pattern in each cell of a fine grid, chosen by nested branches.
precision highp float;
uniform float u_time;
varying vec2 v_uv;

vec3 pattern(vec2 p, float kind) {
    if (kind < 1.0) return vec3(p, 0.5);
    if (kind < 2.0) return 0.5 + 0.5 * sin(vec3(9.0, 7.0, 5.0) * p.xyx + u_time);
    if (kind < 3.0) {
        float radius = length(p - 0.5);
        if (radius < 0.2) return vec3(1.0, 0.8, 0.2);
        return vec3(pow(radius, 1.7));
    }
    if (p.x > p.y) return vec3(atan(p.y, p.x), 0.2, 0.4);
    return vec3(exp(-4.0 * p), sqrt(p.x));
}

void main() {
    vec2 grid = v_uv * vec2(96.0, 54.0);
    gl_FragColor = vec4(pattern(fract(grid), mod(dot(floor(grid), vec2(3.0, 7.0)), 5.0)), 1.0);
}
