// Finds the slope by which the sun clears the land around each texel. That is stored in place of the shadow itself,
// because it can be interpolated, so that a coarse map still gives crisp edges.

uniform int shadow_steps;

out vec4 result;

void main() {
    ivec2 stride = texels / shadow_texels;
    ivec2 texel = ivec2(gl_FragCoord.xy) * stride;
    float level = max(length(sun.xy), 1e-4);
    float sun_slope = sun.z / level;
    vec2 texels_per_distance = sun.xy / level / texel_size;
    float run = float(stride.x) * max(texel_size.x, texel_size.y);
    // The ray starts a little above the ground, so that a slope does not shade itself.
    float start = max(height_at(texel), floor_height) + 0.9 * texel_size.x;

    // The steps grow by a constant factor, up to where the ray has cleared the highest peak.
    float reach = min(RAY_LENGTH * level, (highest - start) / sun_slope);
    float growth = pow(max(reach / run, 1.0), 1.0 / float(shadow_steps));
    float land_slope = -1.0;
    for (int index = 0; index < shadow_steps; index++) {
        vec2 offset = round(texels_per_distance * run);
        ivec2 other = texel + ivec2(offset);
        float slope = (height_at(other) - start) / max(length(offset * texel_size), 1e-9);
        land_slope = max(land_slope, is_on_land(other) ? slope : -1.0);
        run *= growth;
    }
    result = vec4(0.5 + sun_slope - land_slope);
}
