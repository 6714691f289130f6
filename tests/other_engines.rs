//! The tools of game makers load our meshes, maps and shaders. They are not on every machine, so `.ci/run` asks for
//! these tests.

mod common;

use common::{Folder, printed};

const MESHES: [&str; 2] =
    ["--preset volcanic-island --set erosion.grid=65 --size 65x65", "--preset earth --size 65x33"];

#[test]
#[ignore = "needs the gltf-validator package of Node"]
fn khronos_finds_no_fault_in_a_glb() {
    let script =
        "require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync('a.glb'))).then(report =>
        console.log(report.issues.numErrors, report.issues.numWarnings, report.info.totalTriangleCount))";
    for (scene, triangles) in MESHES.into_iter().zip([2 * 64 * 64, 2 * 64 * 31]) {
        let folder = Folder::new();
        for texture in [0, 128] {
            folder.succeeds(&format!("render {scene} --set export.texture={texture} -o a.glb"));
            assert_eq!(
                printed(folder.command("node", "-e").arg(script).output().unwrap()),
                format!("0 0 {triangles}\n")
            );
        }
    }
}

#[test]
#[ignore = "needs trimesh"]
fn trimesh_sees_one_shape_in_every_mesh_and_a_solid_in_an_stl() {
    let script = "
import trimesh
glb, obj, stl = (trimesh.load('a.' + ending, force='mesh') for ending in ['glb', 'obj', 'stl'])
same = len(glb.faces) == len(obj.faces) and abs(glb.bounds - obj.bounds).max() < 1e-4 * glb.scale
same &= abs(glb.visual.uv[glb.faces] - obj.visual.uv[obj.faces]).max() < 1e-6
print(same, len(set(map(bytes, glb.visual.vertex_attributes['color']))) > 100, stl.is_volume, round(glb.extents[0]))";
    for (scene, width) in MESHES.into_iter().zip([9000, 2]) {
        let folder = Folder::new();
        for ending in ["glb", "obj", "stl"] {
            folder.succeeds(&format!("render {scene} -o a.{ending}"));
        }
        let seen = printed(folder.command("python3", "-c").arg(script).output().unwrap());
        assert_eq!(seen, format!("True True True {width}\n"));
    }
}

#[test]
#[ignore = "needs godot3-server"]
fn godot_reads_the_heights_of_an_exr() {
    let folder = Folder::new();
    folder.succeeds(
        "render --size 5x3 --set view.span=5 --set view.center=[0.3,0.4] --set export.unit=fraction -o a.exr",
    );
    let script = "extends SceneTree\nfunc _init():\n\tvar image = Image.new()\n\timage.load('a.exr')\n\timage.lock()\n\
                  \tprint('height ', image.get_pixel(4, 0).r)\n\tquit()\n";
    folder.write("read.gd", script);
    let output = folder.command("godot3-server", "--script read.gd").env("HOME", folder.path("")).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let height: f64 = text.lines().find_map(|line| line.strip_prefix("height ")).expect(&text).parse().unwrap();
    let value: f64 = printed(folder.run("sample", "2.3 -0.6")).trim().parse().unwrap();
    // Godot 3 keeps half floats, which have 11 bits.
    assert!((2.0 * height - 1.0 - value).abs() < 1e-3, "{height} {value}");
}

#[test]
#[ignore = "needs Chromium, and the packages three and playwright-core of Node"]
fn two_noises_share_the_standard_material_of_three_js() {
    const SCENE: &str = "--preset island --set layers.0.angle=20 --set noise.shape=marble";
    let folder = Folder::new();
    folder.write("plain.glsl", &folder.succeeds(&format!("code {SCENE} --to glsl")));
    folder.write(
        "rock.glsl",
        &folder.succeeds("code --set noise.hash=quick --to glsl --prefix rock --uniforms noise.seed"),
    );
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/three_js.cjs");
    let seen = printed(folder.command("node", "").arg(script).output().unwrap());
    for (seen, scene) in seen.split_whitespace().zip([SCENE, "--set noise.hash=quick --set noise.seed=7"]) {
        let value: f64 = printed(folder.run(&format!("sample {scene}"), "0.3 0.2 0.1")).trim().parse().unwrap();
        assert!((seen.parse::<f64>().unwrap() - value).abs() < 1e-3, "{seen} {value}");
    }
    assert_eq!(seen.split_whitespace().count(), 2);
}
