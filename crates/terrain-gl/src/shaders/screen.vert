// Places one triangle that covers the target, behind everything else.

// The position in the target, from (0, 0) to (1, 1).
out vec2 uv;

void main() {
    uv = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * uv - 1.0, 1.0, 1.0);
}
