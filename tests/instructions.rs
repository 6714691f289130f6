//! A kernel that is not inlined into its dispatch point loses its instruction set, and takes many times the
//! instructions. Counting them finds that on any machine, however busy.

mod common;

use common::{Folder, PROGRAM};

/// Valgrind's own processor has AVX2, and nothing wider.
fn instructions(folder: &Folder, arguments: &str) -> f64 {
    let counting = format!("--tool=cachegrind --cache-sim=no --branch-sim=yes --cachegrind-out-file=counts {PROGRAM}");
    let output = folder.command("valgrind", &format!("{counting} render --threads 1 {arguments}")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let counts = String::from_utf8(folder.read("counts")).unwrap();
    counts.lines().find_map(|line| line.strip_prefix("summary: ")?.split(' ').next()?.parse().ok()).unwrap()
}

/// Each limit is for a pixel, and about one and a half to three times what a test build takes.
#[test]
#[ignore = "needs valgrind, and x86-64 with AVX2"]
fn no_kernel_takes_many_more_instructions_than_it_did() {
    let folder = Folder::new();
    let mut over = Vec::new();
    for (scene, limit) in [
        ("--preset textbook-noise", 110.0),
        ("--set noise.hash=integer --set noise.fractal=ridged", 120.0),
        ("--preset terrain", 1350.0),
        ("--preset fire", 1450.0),
        ("--preset marble --set noise.basis=value", 1100.0),
        ("--preset caustics", 600.0),
        ("--set noise.basis=worley --set noise.hash=integer --set view.span=40", 2300.0),
        ("--set noise.hash=quick --set noise.warp=1", 400.0),
        ("--set noise.basis=simplex --set noise.hash=quick", 450.0),
        ("--set noise.basis=worley --set noise.hash=quick --set view.span=40", 1000.0),
        ("--preset atlas", 2500.0),
        ("--preset flame", 1350.0),
        ("--preset living-earth", 5100.0),
        ("--set layers.a.kind=gullies", 900.0),
        ("--preset cracked-mud", 2700.0),
        ("--preset flyover", 31_000.0),
        ("--set mode=terrain --set terrain.wireframe=20", 13_000.0),
        ("--preset welcome --set flow.fade=10 --set flow.lifetime=10", 190.0),
    ] {
        // The difference leaves out all that is done only once.
        let [small, large] = ["256x144", "512x288"]
            .map(|size| instructions(&folder, &format!("{scene} --set canvas.samples=1 --size {size} -o a.tga")));
        let per_pixel = (large - small) / f64::from(3 * 256 * 144);
        println!("{per_pixel:>6.0} of {limit}: {scene}");
        over.extend((per_pixel > limit).then_some(scene));
    }
    assert_eq!(over, [""; 0]);
}

/// The same for one step of one particle.
#[test]
#[ignore = "needs valgrind, and x86-64 with AVX2"]
fn no_step_takes_many_more_instructions_than_it_did() {
    let folder = Folder::new();
    let steered = "--set layers.a.kind=box --set layers.a.blend=none --set flow.avoid=a --set forces.0.kind=vortex";
    for (settings, limit) in [
        ("--set flow.field=angle", 1550.0),
        ("--set flow.field=curl", 1700.0),
        (steered, 1600.0),
        ("--set flow.taper=1 --set flow.variety=2", 2100.0),
    ] {
        let scene = format!("--set mode=flow --set flow.particles=2000 --size 256x144 {settings} -o a.tga");
        let [few, many] = [10, 60].map(|steps| instructions(&folder, &format!("{scene} --set flow.steps={steps}")));
        let per_step = (many - few) / (50.0 * 2000.0);
        println!("{per_step:>6.0} of {limit}: {settings}");
        assert!(per_step < limit, "{settings}");
    }
}
