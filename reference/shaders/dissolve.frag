#version 300 es
// Burns a picture away wherever a noise texture is below a threshold.
precision highp float;
precision highp sampler2D;

uniform float threshold;
uniform float edge_width;
uniform vec4 edge_color;
uniform sampler2D image;
uniform sampler2D noise;

in vec2 v_uv;
in vec4 v_color;
out vec4 frag_color;

void main() {
    // Smooth noise gives each pixel a height. Pixels below `threshold` are discarded, so raising it
    // floods the picture from the valleys up.
    float level = texture(noise, v_uv).r;
    // The picture's own colour at this pixel. Sampled before the discard, which would leave a
    // mipmapped picture without derivatives.
    vec4 texel = texture(image, v_uv);
    if (level < threshold) discard;
    // smoothstep is undefined unless its edges differ, which too thin a width would not make them.
    float edge_end = threshold + edge_width;
    // 0 right at the burnt edge, rising to 1 at `edge_width` above it.
    float intact = edge_end > threshold ? smoothstep(threshold, edge_end, level) : 1.0;
    // The glow's colour at the edge, giving way to the picture where it is intact.
    frag_color = mix(edge_color, texel, intact) * v_color;
}
