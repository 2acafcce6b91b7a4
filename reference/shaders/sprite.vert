#version 300 es
// Places a sprite, and passes its UV and colour on.

uniform mat4 u_world;
uniform mat4 u_view_projection;

in vec3 a_position;
in vec2 a_uv;
in vec4 a_color;

out vec2 v_uv;
out vec4 v_color;

void main() {
    vec4 world_position = u_world * vec4(a_position, 1.0);
    gl_Position = u_view_projection * world_position;
    v_uv = a_uv;
    v_color = a_color;
}
