// A five-pointed star, in alpha.
precision highp float;

varying vec2 v_uv;
varying vec4 v_color;

void main() {
    // Three mirrors fold the plane onto one edge of one point.
    const vec2 mirror = vec2(0.809017, -0.587785);
    vec2 p = vec2(abs(2.0 * v_uv.x - 1.0), 1.0 - 2.0 * v_uv.y);
    for (int i = 0; i < 2; i++) {
        p -= 2.0 * max(dot(p, mirror), 0.0) * mirror;
        p.x = abs(p.x);
    }
    float outside = dot(p - vec2(0.0, 0.96), vec2(0.898, 0.44));
    gl_FragColor = v_color * vec4(1.0, 1.0, 1.0, 1.0 - smoothstep(-0.02, 0.02, outside));
}
