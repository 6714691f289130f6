// The land and its light, which most shaders start with. Positions are in widths of the land, with z up.
// The formulas are those of the engine's render/terrain/shader.rs.

precision highp float;
precision highp int;

// The heights, from 0 at `lowest` to 65535 at `highest`.
uniform highp usampler2D heights;
uniform ivec2 texels;
uniform vec2 texel_size;
uniform bool tiles;
uniform float lowest;
uniform float highest;
uniform bool has_sea;
// The height of the sea or, without one, of the land's base.
uniform float floor_height;
// The rate at which light fades with the water's depth.
uniform float murkiness;

// The unit vector toward the sun.
uniform vec3 sun;
uniform vec3 sunlight;
uniform vec3 skylight;
uniform vec3 deep_water;
// The sizes of the maps of the shadows and of the lit ground. Each texel lies on one of the heights.
uniform ivec2 shadow_texels;
uniform ivec2 lit_texels;

// The distance over which a shadow or a reflection is followed.
const float RAY_LENGTH = 1.5;
// The map of the lit ground holds the square root of the light's share of this.
const float BRIGHTEST = 2.5;

float height_at(ivec2 texel) {
    texel = tiles ? texel & (texels - 1) : clamp(texel, ivec2(0), texels - 1);
    return lowest + (highest - lowest) / 65535.0 * float(texelFetch(heights, texel, 0).r);
}

bool is_on_land(ivec2 texel) {
    return tiles || (texel & (texels - 1)) == texel;
}

// Returns the light that falls on the water's depths. `sunshine` runs from 0 in a shadow to 1.
vec3 light_on_water(float sunshine) {
    return sunlight * mix(0.25, 1.0, sunshine) * (0.3 + 0.7 * sun.z) + skylight;
}
