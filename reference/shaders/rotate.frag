#version 300 es
// Spins a picture by turning the coordinates that it is read at the other way.
precision highp float;
precision highp sampler2D;

uniform float u_time;
uniform float speed;
uniform vec2 pivot;
uniform sampler2D image;

in vec2 v_uv;
in vec4 v_color;
out vec4 frag_color;

vec2 turned(vec2 p, float angle) {
    float c = cos(angle), s = sin(angle);
    return vec2(p.x * c - p.y * s, p.x * s + p.y * c);
}

void main() {
    // How far the picture has turned, in radians. It depends on time alone, so every pixel has the
    // same.
    float angle = speed * u_time;
    // A turn is always about (0, 0), so first measure this pixel from the pivot.
    vec2 offset = v_uv - pivot;
    // A shader cannot move pixels; it can only choose where each one reads from. Turning the place
    // to read one way makes the picture turn the other.
    vec2 source = pivot + turned(offset, angle);
    // The picture's colour at that place. Past its border the edge texels are used again.
    vec4 texel = texture(image, source);
    // The vertex colour tints and fades the whole sprite. It is white unless the scene says
    // otherwise.
    frag_color = texel * v_color;
}
