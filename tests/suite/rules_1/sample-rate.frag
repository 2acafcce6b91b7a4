void mainImage(out vec4 color, vec2 pixel) { color = vec4(pixel / iResolution.xy, 0.249 + iSampleRate / 1e8, 1.0); }
