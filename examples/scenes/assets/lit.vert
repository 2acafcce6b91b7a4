#version 300 es
// Places a mesh, and passes on what lighting needs.

uniform mat4 u_world;
uniform mat4 u_normal_matrix;
uniform mat4 u_view_projection;

in vec3 a_position;
in vec3 a_normal;
in vec4 a_color;

out vec3 v_position;
out vec3 v_normal;
out vec4 v_color;

void main() {
    vec4 position = u_world * vec4(a_position, 1.0);
    gl_Position = u_view_projection * position;
    v_position = position.xyz;
    v_normal = (u_normal_matrix * vec4(a_normal, 0.0)).xyz;
    v_color = a_color;
}
