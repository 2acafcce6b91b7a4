// A 7x7 Gaussian blur: 49 samples for each pixel.
precision highp float;
uniform highp sampler2D image;
uniform vec2 u_resolution;
varying vec2 v_uv;

void main() {
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int y = -3; y <= 3; y++) {
        for (int x = -3; x <= 3; x++) {
            vec2 offset = vec2(x, y);
            float weight = exp(-dot(offset, offset) / 8.0);
            sum += texture2D(image, v_uv + 3.0 * offset / u_resolution) * weight;
            total += weight;
        }
    }
    gl_FragColor = sum / total;
}
