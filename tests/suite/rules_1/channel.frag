void mainImage(out vec4 color, vec2 pixel) { color = texture(iChannel0, pixel / iResolution.xy); }
