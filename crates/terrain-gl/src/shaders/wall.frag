// Colors a pixel of the cut side of a land that does not repeat.

uniform vec2 outward;

in vec3 from_eye;
in float below_top;

const vec3 CUT_SIDE = vec3(0.13, 0.095, 0.07);

void main() {
    vec3 light = sunlight * max(dot(outward, sun.xy), 0.0) + 1.5 * skylight;
    show(hazed(CUT_SIDE * (1.4 - min(12.0 * below_top, 0.7)) * light, normalize(from_eye), length(from_eye)));
}
