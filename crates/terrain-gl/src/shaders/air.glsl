// The sky, the haze and the water's surface, which every pixel of the picture passes through.

uniform sampler2D lit_ground;
uniform vec3 horizon;
uniform vec3 zenith;
uniform float haze;

out vec4 result;

// The number of steps with which a ray from the water looks for land.
const int MARCH_STEPS = 40;

vec2 lit_uv(vec2 position) {
    return position / (vec2(texels) * texel_size) + 0.5 / vec2(lit_texels);
}

// Converts a sample of the lit ground to light, and keeps its alpha.
vec4 decoded(vec4 stored) {
    return vec4(BRIGHTEST * stored.rgb * stored.rgb, stored.a);
}

float eighth_power(float x) {
    x *= x;
    x *= x;
    return x * x;
}

vec3 sky(vec3 direction) {
    bool is_up = direction.z > 0.0;
    vec3 overhead = is_up ? zenith : 0.35 * mix(horizon, zenith, 0.3);
    float flatness = (1.0 - abs(direction.z)) * (1.0 - abs(direction.z));
    float height = is_up || !tiles && !has_sea ? 1.0 - flatness * flatness * flatness : 0.0;
    float glow = eighth_power(max(dot(direction, sun), 0.0));
    float glare = eighth_power(glow * glow * glow * glow);
    return mix(horizon, overhead, height) + sunlight * (0.1 * glow + 0.5 * glare);
}

// Returns the distance at which a rising ray from the water meets the land, or a negative number if it does not.
float march(vec3 origin, vec3 direction) {
    float reach = min(RAY_LENGTH, (highest - origin.z) / max(direction.z, 1e-6));
    float last_run = 0.0;
    float last_clearance = texel_size.x;
    for (int index = 1; index <= MARCH_STEPS && reach > 0.0; index++) {
        float run = reach * float(index * index) / float(MARCH_STEPS * MARCH_STEPS);
        vec3 position = origin + run * direction;
        ivec2 texel = ivec2(round(position.xy / texel_size));
        float clearance = position.z + 0.5 * texel_size.x - (is_on_land(texel) ? height_at(texel) : origin.z);
        if (clearance < 0.0) {
            return mix(last_run, run, last_clearance / (last_clearance - clearance));
        }
        last_run = run;
        last_clearance = max(clearance, 1e-9);
    }
    return -1.0;
}

// Lays the water's reflection over the light from beneath it. `wetness` is how much of the pixel is water.
vec3 with_reflection(vec3 light, float wetness, vec2 position, vec3 direction) {
    vec3 mirrored = vec3(direction.xy, abs(direction.z));
    vec3 reflection = sky(mirrored);
#if FINE
    float run = wetness > 0.0 ? march(vec3(position, floor_height), mirrored) : -1.0;
    if (run >= 0.0) {
        reflection = decoded(textureLod(lit_ground, lit_uv(position + run * mirrored.xy), 1.0)).rgb;
    }
#endif
    float grazing = 1.0 - mirrored.z;
    return mix(light, reflection, wetness * (0.02 + 0.7 * grazing * grazing * grazing * grazing * grazing));
}

vec3 hazed(vec3 light, vec3 direction, float range) {
    float thickness = min(haze * range, 100.0);
    float opacity = 1.0 + 0.15 * thickness + thickness * thickness * thickness + eighth_power(thickness);
    float transmittance = (1.0 - smoothstep(0.0, 1.0, 1.5 * range / farthest - 0.5)) / opacity;
    return mix(sky(vec3(direction.xy, max(direction.z, 0.0))), light, transmittance);
}

// Writes a light as the pixel's color, with its highlights compressed.
void show(vec3 light) {
    vec3 compressed = 1.0 - 0.09 / (max(light, 0.7) - 0.4);
    result = vec4(sqrt(mix(compressed, max(light, 0.0), lessThan(light, vec3(0.7)))), 1.0);
}
