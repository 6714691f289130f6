"""Runs generated code. Each file named on the command line prints one line: an expression's value at some points.

Beside `0.glsl` lies `0.txt`, with the expression on its first line and then `x y z seconds` on each of the others.
A shader's uniforms get the values in their comments.
"""

import functools
import os
import pathlib
import re
import runpy
import subprocess
import sys

import numpy as np

UNIFORM = re.compile(r"^uniform (\w+) (\w+);  // (.*)", re.M)


def run_python(path, expression, points):
    names = runpy.run_path(path, run_name="__main__")
    x, y, z, seconds = points.T
    return eval(expression, names | {"x": x, "y": y, "z": z, "seconds": seconds[0]})


def run_javascript(path, expression, points):
    driver = f"\nconsole.log({points.tolist()}.map(([x, y, z, seconds]) => {expression}).join(' '));"
    printed = subprocess.run(["node", "-"], input=path.read_text() + driver, text=True, stdout=subprocess.PIPE, check=True)
    return np.array(printed.stdout.split(), float)


@functools.cache
def opengl():
    import moderngl

    return moderngl.create_standalone_context(require=430, backend="egl", libgl="libGL.so.1", libegl="libEGL.so.1")


def run_glsl(path, expression, points):
    gl = opengl()
    corners = """#version 300 es
        void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }"""
    pixels = f"""#version 300 es
        uniform highp float iTime;
        uniform highp vec3 iResolution;
        {path.read_text()}
        uniform highp sampler2D points;
        out vec4 result;
        void main() {{
            vec4 point = texelFetch(points, ivec2(gl_FragCoord.xy), 0);
            float x = point.x, y = point.y, z = point.z, seconds = point.w;
            result = vec4({expression});
        }}"""
    size = (len(points), 1)
    gl.texture(size, 4, np.float32(points).tobytes(), dtype="f4").use()
    target = gl.framebuffer(gl.texture(size, 4, dtype="f4"))
    target.use()
    program = gl.program(vertex_shader=corners, fragment_shader=pixels)
    for kind, name, value in UNIFORM.findall(pixels):
        program[name].value = float(value) if kind == "float" else int(value.rstrip("u"))
    gl.vertex_array(program, []).render(vertices=3)
    return np.frombuffer(target.read(components=1, dtype="f4"), np.float32)


def run_wgsl(path, expression, points):
    import wgpu.utils.compute

    code = path.read_text()
    wgpu.utils.get_default_device().create_shader_module(code=code)
    # Lavapipe takes minutes to compile a long list, so once naga has accepted one it is handed over in a buffer.
    buffers = {1: np.float32(points)}
    fields = re.findall(r"^    \w+: [fu]32,  // (.*)", code, re.M)
    if fields:
        buffers[2] = np.array([np.uint32(int(value[:-1])) if value.endswith("u") else np.float32(value).view(np.uint32) for value in fields])
        code = code.replace("@group(1) @binding(0) var<uniform>", "@group(0) @binding(2) var<storage, read>")
    for found in re.finditer(r"(?:const|var<private>) (\w+) = array<(\w+), (\d+)>\((.*?)\);", code, re.S):
        name, kind, length, items = found.groups()
        if int(length) > 256:
            binding = len(buffers) + 1
            buffers[binding] = np.array(items.split(","), {"f32": np.float32, "i32": np.int32}[kind])
            code = code.replace(found[0], f"@group(0) @binding({binding}) var<storage, read> {name}: array<{kind}>;")
    shader = f"""{code}
        @group(0) @binding(0) var<storage, read_write> results: array<f32>;
        @group(0) @binding(1) var<storage, read> points: array<vec4f>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {{
            let x = points[id.x].x; let y = points[id.x].y; let z = points[id.x].z; let seconds = points[id.x].w;
            results[id.x] = {expression};
        }}"""
    return wgpu.utils.compute.compute_with_buffers(buffers, {0: (len(points), "f")}, shader, n=len(points))[0]


def run_hlsl(path, expression, points):
    whole, compiled = path.with_suffix(".comp"), path.with_suffix(".spv")
    code = path.read_text()
    if UNIFORM.search(code):
        whole.write_text(code + "[numthreads(1, 1, 1)] void main() {}")
        subprocess.run(["glslangValidator", "--quiet", "-D", "-V", "--amb", "-e", "main", "-o", compiled, whole], stdout=sys.stderr, check=True)
        code = UNIFORM.sub(r"static \1 \2 = \3;", code)
    whole.write_text(f"""{code}
        [[vk::binding(0)]] RWStructuredBuffer<float> results;
        [[vk::binding(1)]] StructuredBuffer<float4> points;
        [numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {{
            float x = points[id.x].x, y = points[id.x].y, z = points[id.x].z, seconds = points[id.x].w;
            results[id.x] = {expression};
        }}""")
    subprocess.run(["glslangValidator", "--quiet", "-D", "-V", "-e", "main", "-o", compiled, whole], stdout=sys.stderr, check=True)
    shader = opengl().compute_shader(subprocess.check_output(["spirv-cross", "--version", "430", compiled], text=True))
    results = opengl().buffer(reserve=4 * len(points))
    results.bind_to_storage_buffer(0)
    opengl().buffer(np.float32(points)).bind_to_storage_buffer(1)
    shader.run(len(points))
    opengl().finish()
    return np.frombuffer(results.read(), np.float32)


RUNNERS = {".py": run_python, ".js": run_javascript, ".glsl": run_glsl, ".wgsl": run_wgsl, ".hlsl": run_hlsl}

os.environ["MPLBACKEND"] = "Agg"
np.seterr(all="raise", under="ignore")
for path in map(pathlib.Path, sys.argv[1:]):
    expression, *points = path.with_suffix(".txt").read_text().splitlines()
    print("running", path, file=sys.stderr)
    print(*RUNNERS[path.suffix](path, expression, np.loadtxt(points, ndmin=2)))
