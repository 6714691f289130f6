// Places a vertex of a patch of the land or, for a WALL, of the cut side beneath one edge of a patch. See mesh.rs.

const int CELLS = 8;
// The share of its greatest distance at which a patch starts to morph into the next coarser grid.
const float MORPH_START = 0.85;

// The x and y of each patch's corner, and its side, in texels.
uniform vec4 patches[128];
// The distance within which a patch is split, as a multiple of its side.
uniform float detail;
uniform float eye_above_land;
// The direction that a wall faces.
uniform vec2 outward;

out vec3 from_eye;
// The distance below the top of a wall.
out float below_top;

void main() {
    vec4 square = patches[gl_InstanceID];
    ivec2 vertex = ivec2(gl_VertexID % (CELLS + 1), gl_VertexID / (CELLS + 1));
#if WALL
    // The first row of vertices is the wall's top and the second its foot. They run so that its front faces outward.
    bool is_foot = vertex.y == 1;
    int along = outward.x < 0.0 || outward.y > 0.0 ? vertex.x : CELLS - vertex.x;
    vertex = outward.x == 0.0 ? ivec2(along, 0) : ivec2(0, along);
#endif
    int stride = int(square.z) / CELLS;
    ivec2 texel = ivec2(square.xy) + vertex * stride;
    ivec2 coarse_texel = texel - (vertex & 1) * stride;

    float greatest_distance = 2.0 * detail * square.z * max(texel_size.x, texel_size.y);
    float share = length(vec3(vec2(texel) * texel_size - eye.xy, eye_above_land)) / greatest_distance;
    float morph = clamp((share - MORPH_START) / (1.0 - MORPH_START), 0.0, 1.0);
    vec3 fine = vec3(vec2(texel) * texel_size, max(height_at(texel), floor_height));
    vec3 coarse = vec3(vec2(coarse_texel) * texel_size, max(height_at(coarse_texel), floor_height));
    vec3 position = morph == 1.0 ? coarse : mix(fine, coarse, morph);

    below_top = 0.0;
#if WALL
    below_top = is_foot ? position.z - floor_height : 0.0;
#endif
    from_eye = position - vec3(0.0, 0.0, below_top) - eye;
    vec2 on_picture = vec2(dot(from_eye, rightward) / dot(rightward, rightward), dot(from_eye, downward) / dot(downward, downward));
    float depth = dot(from_eye, forward);
    gl_Position = vec4(2.0 * on_picture, depth - 2.0 * nearest, depth);
}
