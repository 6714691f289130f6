// Colors a pixel that shows no land: the sky, or the open sea around a land that does not repeat.

uniform sampler2D colors;

in vec2 uv;

void main() {
    vec3 direction = normalize(forward + (uv.x - 0.5) * rightward + (uv.y - 0.5) * downward);
    if (tiles || !has_sea || direction.z > -1e-6) {
        show(sky(direction));
        return;
    }
    float range = (floor_height - eye.z) / direction.z;
    vec2 position = eye.xy + range * direction.xy;
    // Beyond the land's edge, the sea's floor falls at a slope of 1.
    vec2 on_edge = clamp(position, vec2(0.0), vec2(texels) * texel_size);
    float transmittance = exp(-murkiness * distance(position, on_edge));
    float sunshine = 1.0;
#if FINE
    sunshine = march(vec3(position, floor_height), sun) < 0.0 ? 1.0 : 0.0;
#endif
    vec4 at_edge = decoded(textureLod(lit_ground, lit_uv(on_edge), 0.0));
    vec3 dry_color = textureLod(colors, lit_uv(on_edge), 0.0).rgb;
    vec3 shallows = mix(dry_color * dry_color * light_on_water(sunshine), at_edge.rgb, at_edge.a);
    vec3 depths = mix(deep_water * light_on_water(sunshine), shallows, transmittance);
    show(hazed(with_reflection(depths, 1.0, position, direction), direction, range));
}
