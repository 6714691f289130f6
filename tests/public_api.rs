//! A program that uses every item that a release has exported, with its signature, its traits and its behavior.
//!
//! Programs written against a release must keep working, so tests are added to this file and never changed.

use std::{
    error,
    f64::consts::PI,
    fmt::{Debug, Display},
    fs, io,
    panic::{RefUnwindSafe, UnwindSafe},
    path::{Path, PathBuf},
};

use noisefield::{Error, ErrorKind, Export, Flow, Picture, Place, Progress, Report, Sampler, Scene};
use tempfile::TempDir;

/// Returns a small default scene, changed by `key=value` words.
fn scene(settings: &str) -> Scene {
    let mut scene = Scene::default();
    for setting in format!("canvas.width=32 canvas.height=16 {settings}").split_whitespace() {
        let (key, value) = setting.split_once('=').unwrap();
        scene.set(key, value).unwrap();
    }
    scene
}

#[test]
fn types_keep_their_traits() {
    fn thread_safe<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    fn cloneable<T: Clone>() {}
    fn comparable<T: Clone + PartialEq>() {}
    fn equatable<T: Clone + Eq>() {}
    fn copyable<T: Copy>() {}
    fn defaultable<T: Default>() {}
    fn is_error<T: error::Error + Display + From<io::Error>>() {}

    thread_safe::<Error>();
    thread_safe::<ErrorKind>();
    thread_safe::<Export>();
    thread_safe::<Flow>();
    thread_safe::<Picture>();
    thread_safe::<Place>();
    thread_safe::<Progress>();
    thread_safe::<Report>();
    thread_safe::<Sampler>();
    thread_safe::<Scene>();
    cloneable::<Export>();
    cloneable::<Sampler>();
    comparable::<Place>();
    comparable::<Scene>();
    equatable::<Error>();
    equatable::<ErrorKind>();
    equatable::<Picture>();
    equatable::<Report>();
    copyable::<ErrorKind>();
    copyable::<Place>();
    defaultable::<Progress>();
    defaultable::<Scene>();
    is_error::<Error>();
}

#[test]
#[allow(clippy::type_complexity, reason = "the signatures are written out in full")]
fn functions_keep_their_signatures() {
    let _: fn(&str) -> Result<Scene, Error> = Scene::preset;
    let _: fn(&str) -> Result<Scene, Error> = Scene::from_toml;
    let _: fn(&Scene) -> String = Scene::to_toml;
    let _: fn(PathBuf) -> Result<Scene, Error> = Scene::open;
    let _: fn(&Scene, String) -> Result<(), Error> = Scene::save;
    let _: fn(&mut Scene, &str, &str) -> Result<(), Error> = Scene::set;
    let _: fn(&Scene, &str) -> Result<String, Error> = Scene::get;
    let _: fn(&mut Scene, &str, &'static Path) -> Result<Option<String>, Error> = Scene::set_image;
    let _: fn(&mut Scene, &str, &'static str) -> Result<(), Error> = Scene::set_font;
    let _: fn(&Scene) -> Result<(), Error> = Scene::check;
    let _: fn(&Scene) -> Result<Picture, Error> = Scene::render;
    let _: fn(&Scene) -> Result<Vec<f32>, Error> = Scene::render_values;
    let _: [fn(&Picture) -> usize; 2] = [Picture::width, Picture::height];
    let _: fn(&Picture) -> &[u8] = Picture::rgba;
    let _: fn(&Scene) -> Result<Sampler, Error> = Sampler::new;
    let _: fn(&Scene, &str) -> Result<Sampler, Error> = Sampler::of_layer;
    let _: fn(&Sampler, f64, f64, f64) -> f64 = Sampler::at;
    let _: fn(&Sampler) -> f64 = Sampler::z;
    let _: fn(&Sampler, Place) -> f64 = Sampler::at_place;
    let _: fn(&Sampler, &[[f64; 3]], &mut [f32]) = Sampler::fill;
    let _: fn(&Scene) -> Result<Flow, Error> = Flow::new;
    let _: fn(&mut Flow) = Flow::step;
    let _: fn(&Flow, [f64; 2]) -> [f64; 2] = Flow::moved;
    let _: [fn(&Scene, PathBuf) -> Result<Export, Error>; 2] = [Export::new, Export::animation];
    let _: fn(&Export, &Progress) -> Result<Report, Error> = Export::run;
    let _: fn(&Progress) -> f64 = Progress::fraction;
    let _: fn(&Progress) = Progress::cancel;
    let _: fn(f64, f64) -> Place = Place::new;
    let _: fn(Place, Place, f64) -> f64 = Place::arc;
    let _: fn(Place, f64, Place, f64) -> f64 = Place::chord;
    let _: fn(&Error) -> ErrorKind = Error::kind;
    #[cfg(feature = "cli")]
    let _: fn() -> std::process::ExitCode = noisefield::run_command_line;
}

#[test]
fn the_iterators_can_be_sent_to_other_threads() {
    fn count(items: impl Iterator + Send + Sync) -> usize {
        items.count()
    }
    assert!(count(Scene::preset_names()) >= 44);
    assert_eq!(count(Flow::new(&scene("flow.particles=9")).unwrap().places()), 9);
}

#[test]
fn scenes_are_read_changed_and_written() {
    let names: Vec<&'static str> = Scene::preset_names().collect();
    assert!(["welcome", "textbook-flow", "living-earth", "flyover"].iter().all(|name| names.contains(name)));
    assert_eq!(Scene::preset("Stained Glass"), Scene::preset("stained-glass"));

    let mut scene = Scene::from_toml("noise.seed = 7").unwrap();
    assert_eq!(scene.get("noise.seed").unwrap(), "7");
    scene.set("layers.coast.kind", "box").unwrap();
    scene.set("layers.coast.amount", "0.25").unwrap();
    assert_eq!(scene.get("layers.0.amount").unwrap(), "0.25");
    assert_ne!(scene, Scene::default());
    assert!(format!("{scene:?}").starts_with("Scene { mode: Texture, "));
    assert_eq!(Scene::from_toml(&scene.to_toml()).unwrap(), scene);

    let folder = TempDir::new().unwrap();
    let path = folder.path().join("scene.toml");
    scene.save(&path).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), scene.to_toml());
    assert_eq!(Scene::open(&path).unwrap(), scene);

    let before = scene.clone();
    assert_eq!(scene.set("noise.octaves", "99").unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(scene, before);
}

#[test]
fn images_and_fonts_are_taken_from_files() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("white.png");
    image::GrayImage::from_pixel(8, 4, [255].into()).save(&path).unwrap();
    let mut photo = scene("");
    assert_eq!(photo.set_image("photo", &path).unwrap(), None);
    assert_eq!(photo.get("layers.photo.kind").unwrap(), "\"image\"");
    assert!((Sampler::of_layer(&photo, "photo").unwrap().at(0.0, 0.0, 0.0) - 1.0).abs() < 1e-6);

    let mut title = scene("layers.title.kind=text layers.title.text=Hi");
    let in_the_built_in_font = title.get("layers.title.path").unwrap();
    title.set_font("title", concat!(env!("CARGO_MANIFEST_DIR"), "/assets/fonts/Inter-Regular.otf")).unwrap();
    assert_ne!(title.get("layers.title.path").unwrap(), in_the_built_in_font);
    assert_eq!(title.set_font("title", &path).unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn errors_have_a_kind_and_one_line_of_text() {
    let flat_planet = scene("mode=planet noise.basis=unit-gradient");
    let error = flat_planet.check().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Invalid);
    assert!(error.to_string().contains("unit-gradient") && !error.to_string().contains('\n'));
    assert!(error::Error::source(&error).is_none());
    assert_eq!(flat_planet.render().unwrap_err(), error);
    assert_eq!(flat_planet.render_values().unwrap_err(), error);
    assert_eq!(Sampler::new(&flat_planet).unwrap_err(), error);

    assert_eq!(Scene::preset("no such preset").unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(Scene::open("no such file.toml").unwrap_err().kind(), ErrorKind::System);
    let from_io = Error::from(io::Error::other("the disk is full"));
    assert_eq!((from_io.kind(), from_io.to_string().as_str()), (ErrorKind::System, "the disk is full"));
    assert_eq!(format!("{from_io:?}"), r#"Error { kind: System, message: "the disk is full" }"#);
    assert_eq!([ErrorKind::Invalid, ErrorKind::System, ErrorKind::Cancelled].map(|kind| kind as u8), [0, 1, 2]);
}

#[test]
#[allow(clippy::approx_constant, reason = "3.14 is only the coordinate of a well-known test value")]
fn a_sampler_gives_the_values_of_the_picture() {
    // Ken Perlin's reference implementation gives this value.
    let classic = Sampler::new(&scene("noise.basis=perlin-classic noise.octaves=1")).unwrap();
    assert!((classic.at(3.14, 42.0, 7.0) - 0.136_919_958_784).abs() < 1e-9);

    let scene = scene("view.span=4 view.center=[2,1] view.time=0.5");
    let sampler = Sampler::new(&scene).unwrap();
    assert_eq!(sampler.z(), 0.5);
    let pixel_center = |index: u32| [(f64::from(index % 32) + 0.5) / 8.0, (f64::from(index / 32) + 0.5) / 8.0, 0.5];
    let points: Vec<_> = (0..32 * 16).map(pixel_center).collect();
    let mut filled = vec![0.0; points.len()];
    sampler.fill(&points, &mut filled);
    let rendered = scene.render_values().unwrap();
    assert_eq!(rendered.len(), points.len());
    for (index, &[x, y, z]) in points.iter().enumerate() {
        assert!((f64::from(filled[index]) - sampler.at(x, y, z)).abs() < 1e-5);
        assert!((f64::from(rendered[index]) - sampler.at(x, y, z)).abs() < 1e-5);
    }
    assert_eq!(Sampler::of_layer(&scene, "nothing").unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
#[should_panic(expected = "one value for each point")]
fn filling_a_slice_of_another_length_panics() {
    Sampler::new(&scene("")).unwrap().fill(&[[0.0; 3]], &mut []);
}

#[test]
fn places_lie_on_a_sphere() {
    const NORTH_POLE: Place = Place::new(0.0, 90.0);
    let mut place = NORTH_POLE;
    place.lat = 0.0;
    let Place { lon, lat, .. } = place;
    assert_eq!([lon, lat], [0.0; 2]);
    assert_eq!(format!("{place:?}"), "Place { lon: 0.0, lat: 0.0 }");
    assert!((place.arc(NORTH_POLE, 2.0) - PI).abs() < 1e-12);
    assert!((place.chord(3.0, NORTH_POLE, 4.0) - 5.0).abs() < 1e-12);

    let planet = Sampler::new(&scene("mode=planet planet.stretch=1.7")).unwrap();
    assert!((planet.at_place(Place::new(90.0, 0.0)) - planet.at(0.0, 1.7, 0.0)).abs() < 1e-9);
}

#[test]
fn a_picture_has_four_bytes_for_each_pixel() {
    let picture = scene("color.palette=['#336699'] color.dither=false").render().unwrap();
    assert_eq!((picture.width(), picture.height()), (32, 16));
    assert_eq!(picture.rgba(), [0x33, 0x66, 0x99, 255].repeat(32 * 16));
    assert_eq!(scene("canvas.width=9000 canvas.height=9000").render().unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn a_flow_moves_each_particle_at_its_speed() {
    let mut flow = Flow::new(&scene("flow.particles=50 flow.speed=2 flow.field=angle flow.fade=0")).unwrap();
    let before: Vec<[f64; 2]> = flow.places().collect();
    let foreseen: Vec<_> = before.iter().map(|&position| flow.moved(position)).collect();
    flow.step();
    let distance = |[a, b]: [[f64; 2]; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
    assert!(before.iter().zip(&foreseen).all(|(&from, &to)| (distance([from, to]) - 2.0).abs() < 1e-9));
    // A particle that leaves the canvas starts again elsewhere.
    assert!(flow.places().zip(foreseen).filter(|&pair| distance(pair.into()) < 1e-2).count() >= 45);
    assert_eq!(format!("{flow:?}"), "Flow { step: 1, .. }");
}

#[test]
fn exports_write_files_and_report_them() {
    let folder = TempDir::new().unwrap();
    let scene = scene("view.rate=0.1 export.frames=2");
    let path = folder.path().join("still.png");
    let progress = Progress::default();
    assert_eq!(progress.fraction(), 0.0);
    let Report { files, warnings, notes, .. } = Export::new(&scene, &path).unwrap().run(&progress).unwrap();
    let _: [Vec<String>; 2] = [warnings, notes];
    assert_eq!((files, progress.fraction()), (vec![path.clone()], 1.0));
    assert_eq!(format!("{progress:?}"), "Progress { fraction: 1.0, .. }");
    assert_eq!(image::open(&path).unwrap().into_rgba8().as_raw(), scene.render().unwrap().rgba());
    assert_eq!(Scene::open(&path).unwrap(), scene);

    let frames = Export::animation(&scene, folder.path().join("frame.png")).unwrap().run(&Progress::default());
    assert_eq!(frames.unwrap().files, ["frame-0000.png", "frame-0001.png"].map(|name| folder.path().join(name)));
    assert_eq!(Export::new(&scene, folder.path().join("still.doc")).unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn a_report_warns_of_clipped_heights_and_notes_their_scale() {
    let folder = TempDir::new().unwrap();
    let land = scene("mode=terrain export.range=[-0.01,0.01]");
    let report = Export::new(&land, folder.path().join("land.r16")).unwrap().run(&Progress::default()).unwrap();
    assert!(report.warnings.iter().any(|warning| warning.contains("clip")), "{report:?}");
    assert!(!report.notes.is_empty());
}

#[test]
fn a_cancelled_export_leaves_no_file() {
    let folder = TempDir::new().unwrap();
    let progress = Progress::default();
    progress.cancel();
    let outcome = Export::new(&scene(""), folder.path().join("a.png")).unwrap().run(&progress);
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn the_noise_crate_gives_a_scenes_numbers() {
    use noisefield::noise::{
        Basis, BuildError, Fractal, Grid, Hashing, MAX_COORDINATE, Noise, NoiseBuilder, Shape, WorleyOutput,
    };
    fn shareable<T: Debug + Clone + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    shareable::<(Noise, NoiseBuilder, BuildError, Grid, Grid<2>, Basis, Fractal, Hashing, Shape, WorleyOutput)>();

    let scene = scene(
        "noise.basis=worley noise.hash=quick noise.worley=edges noise.fractal=billow noise.shape=wood noise.warp=0.5",
    );
    let builder: NoiseBuilder =
        Noise::builder().basis(Basis::Worley).hashing(Hashing::Quick).worley(WorleyOutput::Edges);
    let builder = builder.fractal(Fractal::Billow).shape(Shape::Wood).warp(0.5);
    let unchanged =
        builder.clone().seed(0).octaves(6.0).persistence(0.5).lacunarity(2.0).normalize(true).warp_octaves(3);
    let unchanged = unchanged.elongation(1.0).stagger(false).repeats(4.0).veins(1.0).equalize(false).power(1.0);
    assert_eq!(unchanged.equalize_at(Some(0.0)), builder);
    let table = scene.to_toml().parse::<toml::Table>().unwrap().remove("noise").unwrap();
    assert_eq!(table.try_into::<NoiseBuilder>().unwrap(), builder);
    assert_eq!(Noise::builder(), NoiseBuilder::default());
    assert_eq!([Basis::ALL[0].name(), Hashing::Quick.name()], ["perlin", "quick"]);

    let noise = builder.build().unwrap();
    let sampler = Sampler::new(&scene).unwrap();
    let grid = Grid::new([0.25, 0.5], [0.5, 1.0], [2, 1]);
    assert_eq!((grid.size(), grid.len(), grid.is_empty(), grid.point([1, 0])), ([2, 1], 2, false, [0.75, 0.5]));
    let [mut a, mut b, mut c, mut d, mut e, mut along_x, mut along_y] = [[0.0; 2]; 7];
    noise.fill_grid(&grid, &mut a);
    noise.fill_grid_with_gradients(&grid, &mut b, [&mut along_x, &mut along_y]);
    noise.fill_points(&[[0.25, 0.5], [0.75, 0.5]], &mut c);
    noise.fill_axes([&[0.25, 0.75], &[0.5; 2], &[0.0; 2]], &mut d);
    sampler.fill_grid(&grid, &mut e);
    let (value, [slope, _]): (f64, [f64; 2]) = noise.get_with_gradient([0.75, 0.5]);
    assert!((value - sampler.at(0.75, 0.5, 0.0)).abs() < 1e-9 && (value - noise.get([0.75, 0.5, 0.0])).abs() < 1e-9);
    assert!([a, b, c, d, e].iter().all(|values| (f64::from(values[1]) - value).abs() < 1e-3));
    assert!((f64::from(along_x[1]) - slope).abs() < 0.05);
    assert!(noise.get([2.0 * MAX_COORDINATE, 0.0]).is_nan());

    let error: Box<dyn error::Error> = builder.tile(1.0, 1.0).loop_after(1.0).sphere(1.0).build().unwrap_err().into();
    assert_eq!(error.downcast_ref(), Some(&BuildError::RepeatingSphere));
    let error = Noise::builder().power(9.0).build().unwrap_err();
    assert!(matches!(error, BuildError::OutOfRange { setting: "power", value: 9.0, min: 0.2, max: 5.0, .. }));
}
