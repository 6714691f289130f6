// Colors a pixel of the land, or of the water over it.

uniform vec2 wires_per_width;
// A position at which two wires cross.
uniform vec2 wire_origin;
// A pixel's width, in thousandths of the picture's width.
uniform float pixel_width;

in vec3 from_eye;

const vec3 WIRE = vec3(0.004, 0.005, 0.01);

// Returns the light of the ground, and how much of the pixel is water. The bias keeps slanted ground sharp.
vec4 ground_at(vec2 position) {
    vec2 uv = lit_uv(position);
#if FINE
    vec2 first = 0.375 * dFdx(uv) + 0.125 * dFdy(uv);
    vec2 second = 0.375 * dFdy(uv) - 0.125 * dFdx(uv);
    vec4 sum = texture(lit_ground, uv + first, -2.0) + texture(lit_ground, uv - first, -2.0)
        + texture(lit_ground, uv + second, -2.0) + texture(lit_ground, uv - second, -2.0);
    return decoded(sum / 4.0);
#else
    return decoded(texture(lit_ground, uv, -1.25));
#endif
}

// Returns the opacity of the wireframe.
float wire_at(vec2 position) {
    vec2 grid = (position - wire_origin) * wires_per_width;
    vec2 per_pixel = max(sqrt(dFdx(grid) * dFdx(grid) + dFdy(grid) * dFdy(grid)), 1e-9);
    vec2 coverage = 0.45 / pixel_width - abs(grid - round(grid)) / per_pixel + 0.5;
    return 0.85 * clamp(max(coverage.x, coverage.y), 0.0, min(0.9 / pixel_width, 1.0));
}

void main() {
    float range = length(from_eye);
    vec3 direction = from_eye / range;
    vec2 position = eye.xy + from_eye.xy;
    vec4 ground = ground_at(position);
#if WIRES
    ground.rgb = mix(ground.rgb, WIRE, wire_at(position) * (1.0 - ground.a));
#endif
    show(hazed(with_reflection(ground.rgb, ground.a, position, direction), direction, range));
}
