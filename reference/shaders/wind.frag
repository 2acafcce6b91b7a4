#version 300 es
// Bends a plant by shifting each row sideways, the more the higher it is.
precision highp float;
precision highp sampler2D;

uniform float wind;
uniform float angle;
uniform float bend;
uniform float exponent;
uniform float flexibility;
uniform float alpha_cutoff;
uniform sampler2D image;

in vec2 v_uv;
in vec4 v_color;
out vec4 frag_color;

void main() {
    // 0 at the root and 1 at the tip. V counts downward, so it is turned over. Multisampling can
    // shade just below the sprite, and pow is undefined for a negative base.
    float height = max(1.0 - v_uv.y, 0.0);
    // How far this row moves sideways. Raising the height to a power keeps the stem stiff and lets
    // the tip swing.
    float shift = -wind * cos(angle) * flexibility * bend * pow(height, exponent);
    // Where to read the picture. Reading from the left moves it to the right, and the square of the
    // shift lowers the tip, as a bent branch does.
    vec2 source = vec2(v_uv.x + shift, v_uv.y - 2.0 * (shift * shift));
    bool outside = source.x < 0.0 || source.x > 1.0 || source.y < 0.0;
    // The picture's colour there, or nothing if that is off the picture.
    vec4 texel = texture(image, fract(source));
    if (outside) texel = vec4(0.0);
    if (texel.a < alpha_cutoff) discard;
    // The vertex colour tints and fades the whole sprite. It is white unless the scene says
    // otherwise.
    frag_color = texel * v_color;
}
