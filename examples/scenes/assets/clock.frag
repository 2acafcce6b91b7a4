// Rings that spread with time. They differ only in the precision of their phase.
precision mediump float;

#ifndef PHASE
#define PHASE highp
#endif

uniform PHASE float u_time;
varying vec2 v_uv;

void main() {
    PHASE float phase = 24.0 * length(v_uv - 0.5) - 2.0 * u_time;
    gl_FragColor = vec4(vec3(0.3, 0.7, 1.0) * (0.55 + 0.45 * sin(phase)), 1.0);
}
