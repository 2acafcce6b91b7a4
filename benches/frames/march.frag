#version 300 es
// A ray marcher. Neighbouring rays leave the loop after very different numbers of steps.
precision highp float;
uniform vec2 u_resolution;
uniform float u_time;
out vec4 color;

float scene(vec3 p) {
    vec3 cell = vec3(mod(p.x, 3.0) - 1.5, p.y - 0.2 * sin(u_time), mod(p.z, 3.0) - 1.5);
    float torus = length(vec2(length(cell.xz) - 0.9, cell.y)) - 0.15;
    return min(min(length(cell) - 0.5, torus), p.y + 0.8);
}

void main() {
    vec3 ray = normalize(vec3((gl_FragCoord.xy - 0.5 * u_resolution) / u_resolution.y - vec2(0.0, 0.25), 1.0));
    vec3 eye = vec3(0.3, 1.6, 0.0);
    float travelled = 0.0;
    int steps = 0;
    for (; steps < 96; steps++) {
        float gap = scene(eye + ray * travelled);
        if (gap < 0.002 || travelled > 30.0) break;
        travelled += gap;
    }
    color = vec4(vec3(0.9, 0.7, 0.5) * exp(-0.1 * travelled) * (1.0 - float(steps) / 96.0), 1.0);
}
