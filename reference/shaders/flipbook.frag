#version 300 es
// Plays the cells of a sprite sheet, row by row from the top left.
precision highp float;
precision highp sampler2D;

uniform float u_time;
uniform float fps;
uniform float frames;
uniform float columns;
uniform float rows;
uniform sampler2D image;

in vec2 v_uv;
in vec4 v_color;
out vec4 frag_color;

// Divides whole numbers. Without the half, a GPU's inexact division could fall one short.
float quotient(float dividend, float divisor) {
    return floor((dividend + 0.5) / divisor);
}

void main() {
    float count = max(floor(frames), 1.0), across = max(floor(columns), 1.0);
    float down = rows >= 1.0 ? floor(rows) : quotient(count - 1.0, across) + 1.0;
    float elapsed = floor(fps * u_time);
    // Which cell is showing: the whole steps of time so far, wrapped round at the number of frames.
    float frame = elapsed - quotient(elapsed, count) * count;
    // Cells are numbered along the rows, so dividing by the number across gives the row.
    float row = quotient(frame, across);
    // What that division leaves over is the column.
    float column = frame - row * across;
    // The sprite's UV, shrunk to the size of one cell and moved to that cell of the sheet.
    vec2 source = (vec2(column, row) + v_uv) / vec2(across, down);
    // The sheet's colour there.
    vec4 texel = texture(image, source);
    // The vertex colour tints and fades the whole sprite. It is white unless the scene says
    // otherwise.
    frag_color = texel * v_color;
}
