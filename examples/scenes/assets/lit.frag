#version 300 es
// The vertex colour under a warm sun and a blue sky, with a highlight.
precision highp float;

uniform vec3 u_camera;

in vec3 v_position;
in vec3 v_normal;
in vec4 v_color;

out vec4 frag_color;

void main() {
    const vec3 to_sun = vec3(-0.48, 0.64, 0.6);
    vec3 normal = normalize(v_normal);
    vec3 halfway = normalize(to_sun + normalize(u_camera - v_position));
    vec3 sky = mix(vec3(0.25, 0.2, 0.3), vec3(0.35, 0.42, 0.55), 0.5 + 0.5 * normal.y);
    vec3 sun = vec3(0.85, 0.75, 0.6) * max(dot(normal, to_sun), 0.0);
    float highlight = pow(max(dot(normal, halfway), 0.0), 24.0);
    frag_color = vec4(v_color.rgb * (sky + sun) + 0.45 * highlight, v_color.a);
}
