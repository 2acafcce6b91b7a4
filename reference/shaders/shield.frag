#version 300 es
// An energy shield: a bright rim, a drifting shimmer, and a flash where it was hit.
precision highp float;
precision highp sampler2D;

#ifndef HIT_RING
#define HIT_RING 0
#endif

uniform float u_time;
uniform vec3 u_camera;
uniform vec4 color;
uniform float flow_speed;
uniform float distortion;
uniform float rim_power;
uniform float rim_scale;
uniform vec3 hit_center;
uniform float hit_radius;
uniform float hit_intensity;
uniform sampler2D noise;

in vec3 v_position;
in vec3 v_normal;
in vec2 v_uv;
out vec4 frag_color;

void main() {
    vec2 drift = flow_speed * u_time * vec2(1.0, 0.8);
    // Two channels of noise, read at a place that drifts with time, and moved from 0 to 1 to either
    // side of 0 so that they both lighten and darken.
    vec2 shimmer = (2.0 * texture(noise, v_uv + drift).rg - 1.0) * distortion;
    // The direction from this point of the surface to the camera, with a length of 1.
    vec3 to_camera = normalize(u_camera - v_position);
    // The dot product of two directions is the cosine between them: 1 where the surface faces the
    // camera, and 0 at the outline.
    float facing = max(dot(v_normal, to_camera), 0.0);
    // The opposite of `facing`, so it is bright at the outline, like the Fresnel glow of a bubble.
    // The power squeezes it into a thin rim. Rounding can take `facing` past 1, and pow is
    // undefined for a negative base.
    float rim = pow(max(1.0 - facing, 0.0), rim_power) * rim_scale;
    float hit = 0.0;
    if (hit_radius > 0.0) {
        // How far this point is from where the shield was hit. It is worked out only while there is
        // a flash.
        float away = distance(v_position, hit_center);
        // A soft-edged patch within `hit_radius` of the hit. A game grows the radius and fades the
        // intensity, and the flash spreads.
        hit = hit_intensity * (1.0 - smoothstep(hit_radius - 0.1, hit_radius + 0.1, away));
#if HIT_RING
        hit *= smoothstep(hit_radius - 0.3, hit_radius - 0.1, away);
#endif
    }
    // The base colour, brightened by the rim, with the flash and a little shimmer added. The alpha
    // lets the scene show through.
    frag_color = vec4(color.rgb * (1.0 + rim) + hit + 0.1 * vec3(shimmer, 0.0), color.a);
}
