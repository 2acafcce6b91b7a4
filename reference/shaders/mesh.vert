#version 300 es
// Places a mesh, and also passes on its position and normal in the world.

uniform mat4 u_world;
uniform mat4 u_normal_matrix; // the inverse transpose of u_world
uniform mat4 u_view_projection;

in vec3 a_position;
in vec3 a_normal;
in vec2 a_uv;
in vec4 a_color;

out vec3 v_position;
out vec3 v_normal;
out vec2 v_uv;
out vec4 v_color;

void main() {
    vec4 world_position = u_world * vec4(a_position, 1.0);
    gl_Position = u_view_projection * world_position;
    v_position = world_position.xyz;
    v_normal = normalize((u_normal_matrix * vec4(a_normal, 0.0)).xyz);
    v_uv = a_uv;
    v_color = a_color;
}
