use std::fs;

use glam::dvec2;
use image::{
    ImageBuffer, ImageEncoder, Luma, Rgb, RgbImage, Rgba,
    codecs::{jpeg::JpegEncoder, png::PngEncoder},
};
use rand::RngExt;

use super::*;
use crate::{
    base::progress::Progress,
    export::Export,
    scene::Scene,
    testing::{assert_close, cases, scene, seeded, with},
};

fn imported(name: &str, write: impl FnOnce(&Path)) -> Result<Imported> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    write(&path);
    import(&path)
}

fn picture(name: &str, write: impl FnOnce(&Path)) -> (Image, Option<String>) {
    let Imported { artwork: Artwork::Picture(image), note, .. } = imported(name, write).unwrap() else { panic!() };
    (image, note)
}

/// Returns a picture whose left half is black and whose right half is white.
fn halves(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, _| Rgb([if x < width / 2 { 0 } else { 255 }; 3]))
}

#[test]
fn every_format_gives_the_same_picture_whatever_its_name() {
    for name in ["a.png", "a.JPG", "a.webp", "a.tiff"] {
        let (image, note) = picture("misnamed.png", |path| {
            halves(32, 16).save(path.with_file_name(name)).unwrap();
            fs::rename(path.with_file_name(name), path).unwrap();
        });
        assert_close(image.at(dvec2(4.0, 8.0)).value(), -1.0, 0.02);
        assert_close(image.at(dvec2(28.0, 8.0)).value(), 1.0, 0.02);
        assert_eq!((Image::from_base64(&image.to_base64()).unwrap(), note), (image, None));
    }
}

#[test]
fn all_sixteen_bits_are_kept() {
    let (image, _) =
        picture("a.png", |path| ImageBuffer::from_fn(3, 1, |x, _| Luma([40_000 + x as u16])).save(path).unwrap());
    let stored = Image::from_base64(&image.to_base64()).unwrap();
    for x in 0..3 {
        assert_close(stored.at(dvec2(f64::from(x) + 0.5, 0.5)).value(), f64::from(40_000 + x) / 32_767.5 - 1.0, 5e-6);
    }
}

#[test]
fn a_photo_that_was_taken_sideways_is_upright() {
    let (image, _) = picture("a.jpg", |path| {
        let mut encoder = JpegEncoder::new(fs::File::create(path).unwrap());
        // A TIFF directory with one entry: the orientation 6, which is a quarter turn clockwise.
        encoder.set_exif_metadata(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".into()).unwrap();
        DynamicImage::from(halves(32, 16)).write_with_encoder(encoder).unwrap();
    });
    assert_eq!(image.size().map(|size| [size.width, size.height]), Some([16, 32]));
    assert!(image.at(dvec2(8.0, 4.0)).value() < -0.9 && image.at(dvec2(8.0, 28.0)).value() > 0.9);
}

#[test]
fn a_large_picture_is_shrunk_and_a_huge_one_is_refused_from_its_header() {
    let (image, note) = picture("a.png", |path| RgbImage::from_pixel(4096, 10, Rgb([9, 0, 0])).save(path).unwrap());
    assert_eq!(note.unwrap(), "the picture was shrunk from 4096x10 to 2048x5");
    assert_eq!(image.size().unwrap().width, 2048);

    let header_alone = |path: &Path| {
        let mut writer = png::Encoder::new(fs::File::create(path).unwrap(), 20_000, 10_001).write_header().unwrap();
        writer.write_chunk(png::chunk::IDAT, &[]).unwrap();
    };
    assert!(imported("a.png", header_alone).unwrap_err().to_string().ends_with("over the limit of 200 megapixels"));
    assert!(
        imported("a.jpg", |path| fs::write(path, "words").unwrap()).unwrap_err().to_string().contains("can't be read")
    );
    let cut_short = |path: &Path| {
        halves(640, 480).save(path).unwrap();
        fs::write(path, &fs::read(path).unwrap()[..2000]).unwrap();
    };
    assert!(imported("a.jpg", cut_short).unwrap_err().to_string().ends_with("this JPEG is truncated"));
}

#[test]
fn shrinking_keeps_the_color_of_an_edge_on_a_clear_ground() {
    let (image, _) = picture("a.png", |path| {
        ImageBuffer::from_fn(2300, 2, |x, _| Rgba([if x < 1001 { 255u8 } else { 0 }; 4])).save(path).unwrap();
    });
    let edge = image.at(dvec2(891.5, 0.5));
    assert!(edge.alpha > 0.0 && edge.alpha < 0.9 && edge.value() > 0.99, "{edge:?}");
}

#[test]
fn a_map_of_heights_in_meters_runs_from_black_to_white() {
    let (image, note) = picture("a.tif", |path| {
        let mut encoder = tiff::encoder::TiffEncoder::new(fs::File::create(path).unwrap()).unwrap();
        encoder.write_image::<tiff::encoder::colortype::Gray32Float>(4, 1, &[-20.0, 230.0, 980.0, -32_768.0]).unwrap();
    });
    assert_eq!(note.unwrap(), "its values from -20 to 980 now run from black to white, and missing ones are black");
    for (x, expected) in [(0.5, -1.0), (1.5, -0.5), (2.5, 1.0), (3.5, -1.0)] {
        assert_close(image.at(dvec2(x, 0.5)).value(), expected, 1e-4);
    }
}

/// Builds a little-endian TIFF without compression. Each tag has 16-bit numbers, but `GDAL_NODATA` has text.
fn tiff_of([width, height]: [u16; 2], tags: &[(u16, &[u16])], chunks: &[&[u8]]) -> Vec<u8> {
    let mut file = b"II*\0\0\0\0\0".to_vec();
    let mut offsets = Vec::new();
    for chunk in chunks {
        offsets.push(file.len() as u16);
        file.extend(*chunk);
    }
    let lengths: Vec<_> = chunks.iter().map(|chunk| chunk.len() as u16).collect();
    let [offsets_tag, lengths_tag] = if tags.iter().any(|(tag, _)| *tag == 322) { [324, 325] } else { [273, 279] };
    let sides = [[width], [height]];
    let mut tags =
        [&[(256, &sides[0][..]), (257, &sides[1]), (offsets_tag, &offsets), (lengths_tag, &lengths)], tags].concat();
    tags.sort_unstable();
    let mut directory = (tags.len() as u16).to_le_bytes().to_vec();
    for (tag, numbers) in tags {
        let (kind, width) = if tag == 42_113 { (2u16, 1) } else { (3, 2) };
        let mut value: Vec<u8> =
            numbers.iter().flat_map(|number| number.to_le_bytes().into_iter().take(width)).collect();
        if value.len() > 4 {
            let offset = file.len() as u32;
            file.append(&mut value);
            value.extend(offset.to_le_bytes());
        }
        value.resize(4, 0);
        directory.extend(
            [&tag.to_le_bytes()[..], &kind.to_le_bytes(), &(numbers.len() as u32).to_le_bytes(), &value].concat(),
        );
    }
    let start = file.len() as u32;
    file[4..8].copy_from_slice(&start.to_le_bytes());
    [file, directory, vec![0; 4]].concat()
}

const BITS: u16 = 258;
const COMPRESSION: u16 = 259;
const MODEL: u16 = 262;
const SAMPLES: u16 = 277;
const EXTRA: u16 = 338;
const FORMAT: u16 = 339;

fn from_bytes(name: &str, bytes: &[u8]) -> Result<Imported> {
    imported(name, |path| fs::write(path, bytes).unwrap())
}

fn image_of(imported: &Imported) -> &Image {
    let Artwork::Picture(image) = &imported.artwork else { panic!("it is a drawing") };
    image
}

/// Returns the RGBA of a picture's first two pixels.
fn first_two(image: &Image) -> [[u8; 4]; 2] {
    let texels = [0.5, 1.5].map(|x| image.at(dvec2(x, 0.5)));
    texels.map(|texel| texel.color.extend(texel.alpha).to_array().map(|level| (255.0 * level).round() as u8))
}

fn tiled_planes() -> Vec<u8> {
    let tags: &[(u16, &[u16])] =
        &[(BITS, &[8; 3]), (MODEL, &[2]), (SAMPLES, &[3]), (284, &[2]), (322, &[16]), (323, &[16])];
    tiff_of([2, 3], tags, &[&[10, 40].repeat(128), &[20, 50].repeat(128), &[30, 60].repeat(128)])
}

#[test]
fn every_kind_of_tiff_gives_its_colors() {
    let two_pixels = |tags: &[(u16, &[u16])], bytes: &[u8]| tiff_of([2, 1], tags, &[bytes]);
    let palette = [0, 65_535, 0, 0, 0, 0, 0, 257 * 9, 0, 0, 0, 257 * 200];
    for (file, expected) in [
        (tiled_planes(), [[10, 20, 30, 255], [40, 50, 60, 255]]),
        (
            two_pixels(&[(BITS, &[2]), (MODEL, &[3]), (320, &palette)], &[0b0111_0000]),
            [[255, 0, 0, 255], [0, 9, 200, 255]],
        ),
        (two_pixels(&[(BITS, &[4]), (MODEL, &[0])], &[0x05]), [[255; 4], [170, 170, 170, 255]]),
        (
            two_pixels(&[(BITS, &[8; 2]), (MODEL, &[1]), (SAMPLES, &[2]), (EXTRA, &[2])], &[7, 255, 90, 51]),
            [[7, 7, 7, 255], [90, 90, 90, 51]],
        ),
        (
            two_pixels(
                &[(BITS, &[8; 4]), (MODEL, &[2]), (SAMPLES, &[4]), (EXTRA, &[1])],
                &[51, 0, 20, 51, 1, 2, 3, 255],
            ),
            [[255, 0, 100, 51], [1, 2, 3, 255]],
        ),
        (
            two_pixels(&[(BITS, &[8; 4]), (MODEL, &[2]), (SAMPLES, &[4]), (EXTRA, &[0])], &[1, 2, 3, 0, 4, 5, 6, 0]),
            [[1, 2, 3, 255], [4, 5, 6, 255]],
        ),
        (
            two_pixels(&[(BITS, &[8; 4]), (MODEL, &[5]), (SAMPLES, &[4])], &[255, 0, 0, 0, 0, 0, 0, 204]),
            [[0, 255, 255, 255], [51, 51, 51, 255]],
        ),
        (
            two_pixels(
                &[(BITS, &[8; 3]), (MODEL, &[6]), (SAMPLES, &[3]), (530, &[1, 1])],
                &[76, 85, 255, 99, 128, 128],
            ),
            [[254, 0, 0, 255], [99, 99, 99, 255]],
        ),
    ] {
        assert_eq!(first_two(image_of(&from_bytes("a.tif", &file).unwrap())), expected);
    }
    for (tags, feature) in [
        (&[(BITS, &[12][..]), (MODEL, &[1])][..], "samples of 12 bits"),
        (&[(BITS, &[8; 3]), (MODEL, &[8]), (SAMPLES, &[3])], "Lab colors"),
        (&[(BITS, &[8]), (MODEL, &[1]), (COMPRESSION, &[50_000])], "compression ZSTD"),
    ] {
        let message = from_bytes("a.tif", &two_pixels(tags, &[0; 6])).unwrap_err().to_string();
        assert!(message.contains(feature) && !message.contains("damaged"), "{message}");
    }
}

#[test]
fn a_tiff_that_a_scene_holds_is_not_converted() {
    let tags: &[(u16, &[u16])] = &[(BITS, &[8; 4]), (MODEL, &[2]), (SAMPLES, &[4]), (EXTRA, &[1])];
    let premultiplied = Image::from_file(tiff_of([2, 1], tags, &[&[51, 0, 20, 51, 1, 2, 3, 255]])).unwrap();
    assert_eq!(first_two(&premultiplied)[0], [51, 0, 20, 51]);
    assert!(Image::from_file(tiled_planes()).unwrap_err().to_string().contains("tiled planes"));
}

#[test]
fn heights_of_every_type_span_the_range_without_their_missing_ones() {
    let no_data = |text: &str| text.bytes().chain([0]).map(u16::from).collect::<Vec<_>>();
    for (format, bytes, missing) in [
        (3, [200.0f32, 350.0, 800.0, -500.0].map(f32::to_le_bytes).concat(), "-500"),
        (3, [200.0f32, 350.0, 800.0, -9999.0].map(f32::to_le_bytes).concat(), ""),
        (3, [0x5a40u16, 0x5d78, 0x6240, 0x7e00].map(u16::to_le_bytes).concat(), "nan"),
        (1, [200u32, 350, 800, 0].map(u32::to_le_bytes).concat(), "0"),
        (1, [200u16, 350, 800, 65_535].map(u16::to_le_bytes).concat(), "65535"),
    ] {
        let tags: &[(u16, &[u16])] =
            &[(BITS, &[2 * bytes.len() as u16]), (MODEL, &[1]), (FORMAT, &[format]), (42_113, &no_data(missing))];
        let imported = from_bytes("a.tif", &tiff_of([4, 1], tags, &[&bytes])).unwrap();
        assert_eq!(imported.scale.unwrap().range, [200.0, 800.0], "{missing}");
        for (x, expected) in [(0.5, -1.0), (1.5, -0.5), (2.5, 1.0), (3.5, -1.0)] {
            assert_close(image_of(&imported).at(dvec2(x, 0.5)).value(), expected, 1e-4);
        }
    }
    let meters = tiff_of([2, 1], &[(BITS, &[16]), (MODEL, &[1])], &[&[200u16, 800].map(u16::to_le_bytes).concat()]);
    assert!(from_bytes("a.tif", &meters).unwrap().note.unwrap().starts_with("it spans only 1% of the range"));
}

#[test]
fn a_photo_is_converted_to_srgb_and_a_gray_one_is_not() {
    let with_profile = |profile: moxcms::ColorProfile, pixels: [u8; 6]| {
        let mut file = Vec::new();
        let mut encoder = PngEncoder::new(&mut file);
        encoder.set_icc_profile(profile.encode().unwrap()).unwrap();
        encoder.write_image(&pixels, 2, 1, image::ExtendedColorType::Rgb8).unwrap();
        first_two(image_of(&from_bytes("a.png", &file).unwrap()))
    };
    // The standards' own matrices give these for sRGB's red, and for (100, 150, 200) in Adobe RGB.
    let [red, _] = with_profile(moxcms::ColorProfile::new_display_p3(), [234, 51, 35, 0, 0, 0]);
    assert!(red[0] >= 254 && red[1] <= 3 && red[2] <= 3, "{red:?}");
    let [blue, _] = with_profile(moxcms::ColorProfile::new_adobe_rgb(), [100, 150, 200, 0, 0, 0]);
    assert!(blue.iter().zip([66, 151, 203]).all(|(ours, right)| ours.abs_diff(right) <= 1), "{blue:?}");
    assert_eq!(with_profile(moxcms::ColorProfile::new_srgb(), [3, 150, 200, 0, 0, 0])[0], [3, 150, 200, 255]);
    assert_eq!(with_profile(moxcms::ColorProfile::new_adobe_rgb(), [20, 20, 20, 90, 90, 90])[0], [20, 20, 20, 255]);
}

fn export(scene: &Scene, path: &Path) {
    Export::new(&with(scene.clone(), "export.map", "height"), path).unwrap().run(&Progress::default()).unwrap();
}

#[test]
fn our_own_files_of_heights_are_read_back() {
    let folder = tempfile::tempdir().unwrap();
    // 96 × 54 has as many pixels as 72 × 72.
    for (width, height) in [(96, 54), (72, 72), (33, 65)] {
        let scene = scene("", &format!("canvas.width={width} canvas.height={height} noise.octaves=3"));
        let values = crate::sampling::values_of(&scene).unwrap();
        for name in ["a.r16", "a.raw", "a.exr", "a.npy"] {
            let path = folder.path().join(name);
            export(&scene, &path);
            let imported = import(&path).unwrap();
            let [low, high] = imported.scale.map_or([-1.0, 1.0], |scale| scale.range);
            assert_eq!(image_of(&imported).size(), Some(Size::new(width, height)), "{name}");
            for (index, &value) in values.iter().enumerate() {
                let level = image_of(&imported).at(dvec2((index % width) as f64, (index / width) as f64) + 0.5).value();
                assert_close(value, low + (high - low) * (f64::from(level) + 1.0) / 2.0, 3e-5);
            }
        }
    }
    for (name, bytes, cause) in [
        ("a.raw", &[0; 9][..], "two bytes"),
        ("a.raw", &[0; 48], "rows can't be found"),
        ("a.npy", b"\x93NUMPY", "truncated"),
    ] {
        assert!(from_bytes(name, bytes).unwrap_err().to_string().contains(cause), "{name}");
    }
}

#[test]
fn a_height_map_comes_back_bit_for_bit() {
    let folder = tempfile::tempdir().unwrap();
    let mut rng = seeded(30);
    for (width, height) in [(33, 33), (17, 40), (4097, 3)] {
        let levels = ImageBuffer::from_fn(width, height, |_, _| Luma([rng.random::<u16>()]));
        levels.save(folder.path().join("in.png")).unwrap();
        for settings in
            ["export.sampling=pixels", "export.sampling=vertices", "export.sampling=vertices noise.tile=true"]
        {
            let mut scene = scene("", &format!("mode=terrain canvas.width={width} canvas.height={height} {settings}"));
            assert_eq!(scene.set_image("dem", folder.path().join("in.png")).unwrap(), None);
            let scene = with(with(scene, "layers.dem.fit", "canvas"), "layers.dem.blend", "mix");
            export(&Scene::from_toml(&scene.to_toml()).unwrap(), &folder.path().join("out.png"));
            assert!(image::open(folder.path().join("out.png")).unwrap().into_luma16() == levels, "{width} {settings}");
        }
    }
}

#[test]
fn a_damaged_file_gets_an_error_and_no_panic() {
    let folder = tempfile::tempdir().unwrap();
    let mut rng = seeded(31);
    let ours = ["a.exr", "a.npy", "a.tif"].map(|name| {
        export(&scene("", "canvas.width=8 canvas.height=4"), &folder.path().join(name));
        (name, fs::read(folder.path().join(name)).unwrap())
    });
    for (name, file) in ours.into_iter().chain([("a.tif", tiled_planes())]) {
        for _ in 0..cases(600) {
            let mut file = file.clone();
            let end = rng.random_range(0..file.len().min(200));
            let index = if name == "a.tif" { file.len() - 1 - end } else { end };
            file[index] = rng.random();
            let path = folder.path().join(name);
            fs::write(&path, &file).unwrap();
            // A page can't catch a panic, so this reads the file without the guard.
            if let Ok(Content::Heights(heights)) = read_content(&path) {
                assert_eq!(heights.values.len(), heights.size.area());
            }
        }
    }
}

#[test]
fn a_tiff_whose_tag_claims_billions_of_values_does_not_end_the_program() {
    // Each entry is a tag, a count of 32-bit numbers and a value. The one gray pixel is the byte at the offset 8.
    let entries: [(u16, u32, u32); 7] =
        [(256, 1, 1), (257, 1, 1), (258, 1, 8), (262, 1, 1), (273, 1, 8), (274, u32::MAX, 8), (279, 1, 1)];
    let mut bytes = b"II*\0\x0a\0\0\0\x80\0\x07\0".to_vec();
    for (tag, count, value) in entries {
        bytes.extend([&tag.to_le_bytes()[..], &[4, 0], &count.to_le_bytes(), &value.to_le_bytes()].concat());
    }
    bytes.extend([0; 4]);
    let artwork = imported("a.tif", |path| fs::write(path, &bytes).unwrap()).unwrap().artwork;
    assert!(matches!(artwork, Artwork::Picture(image) if image.size() == Some(Size::new(1, 1))));
}
