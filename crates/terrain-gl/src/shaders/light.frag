// Lights each texel of the ground, or of the water's depths. The alpha is how much of the texel is water.

// The ground's color, and how much of the sky it sees.
uniform sampler2D colors;
uniform sampler2D shadows;

out vec4 result;

void main() {
    ivec2 stride = texels / lit_texels;
    ivec2 texel = ivec2(gl_FragCoord.xy) * stride;
    ivec2 across = ivec2(stride.x, 0);
    ivec2 down = ivec2(0, stride.y);
    vec2 rise = vec2(height_at(texel + across) - height_at(texel - across), height_at(texel + down) - height_at(texel - down));
    vec3 normal = normalize(vec3(-rise / (2.0 * vec2(stride) * texel_size), 1.0));
    vec4 color = texelFetch(colors, texel, 0);
    vec3 albedo = color.rgb * color.rgb;
    float clearance = textureLod(shadows, vec2(texel) / vec2(texels) + 0.5 / vec2(shadow_texels), 0.0).r - 0.5;
    float sunshine = smoothstep(-0.015, 0.015, clearance);

    vec3 sky = skylight * color.a * color.a * (0.55 + 0.45 * normal.z);
    vec3 bounce = sunlight * 0.07 * (1.3 - normal.z);
    vec3 land = albedo * (sunlight * sunshine * max(dot(normal, sun), 0.0) + sky + bounce);

    float depth = floor_height - height_at(texel);
    vec3 water = mix(deep_water, albedo, exp(-murkiness * max(depth, 0.0))) * light_on_water(sunshine);
    float wetness = has_sea ? clamp(0.5 + depth / max(0.5 * length(rise), 1e-9), 0.0, 1.0) : 0.0;
    result = vec4(sqrt(mix(land, water, wetness) / BRIGHTEST), wetness);
}
