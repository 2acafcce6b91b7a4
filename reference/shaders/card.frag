#version 300 es
// An animated trading card: a distorted base picture under up to three moving layers.
//
// Every switch and choice of the effect must be defined, in capitals: a switch as 0 or 1, and a
// choice as the index of its option. The host sets each layer's wrap mode on its sampler.
precision highp float;
precision highp sampler2D;

uniform float u_time;
uniform vec2 velocity;
uniform float strength;
uniform sampler2D image;
uniform sampler2D mask;
uniform sampler2D noise;
uniform sampler2D motion;

#if LAYER1
uniform sampler2D layer1_image;
uniform vec2 layer1_velocity, layer1_anchor;
uniform float layer1_angle, layer1_speed;
uniform vec4 layer1_tint;
#endif
#if LAYER2
uniform sampler2D layer2_image;
uniform vec2 layer2_velocity, layer2_anchor;
uniform float layer2_angle, layer2_speed;
uniform vec4 layer2_tint;
#endif
#if LAYER3
uniform sampler2D layer3_image;
uniform vec2 layer3_velocity, layer3_anchor;
uniform float layer3_angle, layer3_speed;
uniform vec4 layer3_tint;
#endif

in vec2 v_uv;
in vec4 v_color;
out vec4 frag_color;

const int MOVE = 0, TURN = 1, MOVE_TURN = 2, TURN_MOVE = 3;
const int BLEND = 0, ADD = 1;

vec2 turned(vec2 p, float angle) {
    float c = cos(angle), s = sin(angle);
    return vec2(p.x * c - p.y * s, p.x * s + p.y * c);
}

// Where a layer is read, for a place in it at rest.
vec2 travelled(vec2 uv, int path, vec2 velocity, vec2 anchor, float angle, float speed) {
    if (path == MOVE || path == MOVE_TURN) uv += velocity * u_time;
    if (path != MOVE) uv = anchor + turned(uv - anchor, angle + speed * u_time);
    if (path == TURN_MOVE) uv += velocity * u_time;
    return uv;
}

vec3 joined(vec3 below, vec4 layer, float share, int mode) {
    return mode == ADD ? below + layer.rgb * share : mix(below, layer.rgb, layer.a * share);
}

void main() {
    // A picture whose channels are stencils: each says where on the card one part of the effect may
    // show.
    vec4 masks = texture(mask, v_uv);
    vec2 distorted = v_uv;
#if DISTORTION
    vec2 wave = 2.0 * texture(noise, v_uv + velocity * u_time).rg - 1.0;
    // Drifting noise nudges the place where the card is read, but only where the mask allows. That
    // is the heat haze.
    distorted += wave * (0.005 * strength * masks[CHANNEL]);
#endif
    // The card's picture at the nudged place.
    vec4 base = texture(image, distorted);
    vec3 rgb = base.rgb;

#if LAYER1
    vec2 uv1 = LAYER1_DISTORTED == 1 ? distorted : v_uv;
#if LAYER1_MOTION
    uv1 = texture(motion, uv1).rg;
#endif
    // Where the first layer is read. The `motion` texture bends the UV, so a straight drift follows
    // a curved path.
    vec2 layer1_source =
        travelled(uv1, LAYER1_PATH, layer1_velocity, layer1_anchor, layer1_angle, layer1_speed);
    // The first layer's picture there, tinted: by default, flames.
    vec4 layer1 = texture(layer1_image, layer1_source) * layer1_tint;
    rgb = joined(rgb, layer1, masks[LAYER1_CHANNEL], LAYER1_MODE);
#endif

#if LAYER2
    vec2 uv2 = v_uv;
#if LAYER2_MOTION
    uv2 = texture(motion, uv2).rg;
#endif
    // Where the second layer is read: by default, turned about its anchor as time passes.
    vec2 layer2_source =
        travelled(uv2, LAYER2_PATH, layer2_velocity, layer2_anchor, layer2_angle, layer2_speed);
    // The second layer's picture there, tinted: by default, rays.
    vec4 layer2 = texture(layer2_image, layer2_source) * layer2_tint;
    rgb = joined(rgb, layer2, masks[LAYER2_CHANNEL], LAYER2_MODE);
#endif

#if LAYER3
    vec2 uv3 = v_uv;
#if LAYER3_MOTION
    uv3 = texture(motion, uv3).rg;
#endif
    // Where the third layer is read: by default, tilted and sliding across the card.
    vec2 layer3_source =
        travelled(uv3, LAYER3_PATH, layer3_velocity, layer3_anchor, layer3_angle, layer3_speed);
    // The third layer's picture there, tinted: by default, a gleam.
    vec4 layer3 = texture(layer3_image, layer3_source) * layer3_tint;
    rgb = joined(rgb, layer3, masks[LAYER3_CHANNEL], LAYER3_MODE);
#endif

    // Each layer is added to, or blended over, what is below it, as far as its channel of the mask
    // allows. The card's outline is the base picture's alpha.
    frag_color = vec4(rgb, base.a) * v_color;
}
