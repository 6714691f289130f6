use std::fs;

use glam::dvec2;
use kurbo::{BezPath, Shape};

use super::*;
use crate::testing::assert_close;

use ::image::{DynamicImage, ImageBuffer, ImageEncoder, Luma, Rgb, RgbImage, Rgba, codecs::jpeg::JpegEncoder};

fn imported(name: &str, write: impl FnOnce(&Path)) -> Result<Imported> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    write(&path);
    import(&path)
}

fn picture(name: &str, write: impl FnOnce(&Path)) -> (Image, Option<String>) {
    let Imported { artwork: Artwork::Picture(image), note } = imported(name, write).unwrap() else { panic!() };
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
    let (image, note) = picture("a.png", |path| halves(4096, 10).save(path).unwrap());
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
    assert_eq!(note.unwrap(), "its values from -20 to 980 now run from black to white");
    for (x, expected) in [(0.5, -1.0), (1.5, -0.5), (2.5, 1.0), (3.5, -1.0)] {
        assert_close(image.at(dvec2(x, 0.5)).value(), expected, 1e-4);
    }
}

/// Returns which of five points across the middle of a drawing are inside its silhouette.
fn inside_along_middle(elements: &str) -> [bool; 5] {
    let text = format!("\u{feff}<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>{elements}</svg>");
    let (outline, _) = svg::read(&text).unwrap();
    let bounds = outline.bounds();
    let path = BezPath::from_svg(outline.data()).unwrap();
    [0.02, 0.3, 0.5, 0.7, 0.98].map(|x| path.contains((bounds.x0 + x * bounds.width(), bounds.center().y + 0.3).into()))
}

#[test]
fn an_svg_with_a_huge_arc_is_refused_before_it_is_cut_into_curves() {
    let read = |shape: &str| svg::read(&format!("<svg xmlns='http://www.w3.org/2000/svg'>{shape}</svg>"));
    for shape in ["<path d='M0 0A4 5 0 1 1 25 5e70'/>", "<path d='M0 5e70A4 5 0 1 1 0 0 !'/>", "<circle r='1e38'/>"] {
        assert!(read(shape).unwrap_err().to_string().contains("beyond 1e9"), "{shape}");
    }
    // As in a browser, a path is used up to its first syntax error.
    assert!(read("<path d='M0 0A4 5 0 1 1 9 0Z !'/>").is_ok());
}

#[test]
fn an_svg_becomes_its_silhouette() {
    let ring = [true, false, false, false, true];
    for (elements, expected) in [
        ("<circle cx='50' cy='50' r='40' fill='none' stroke='red' stroke-width='8'/>", ring),
        ("<path fill-rule='evenodd' d='M0 0H90V90H0Z M9 9H81V81H9Z'/>", ring),
        (
            "<rect width='100' height='100' fill='#fff'/><circle cx='50' cy='50' r='30'/>\
             <circle cx='50' cy='50' r='25' fill='white'/>",
            ring,
        ),
        (
            "<rect width='100' height='100' fill='navy'/><circle cx='50' cy='50' r='30' fill='white'/>\
             <circle cx='50' cy='50' r='25' fill='navy'/>",
            ring,
        ),
        (
            "<path d='M0 0H90V9H0Z'/><path d='M0 0H90V9H0Z' fill='red'/>\
             <g fill='white'><path d='M9 -5H60V20H9Z'/><path d='M30 -5H81V20H30Z'/></g>",
            ring,
        ),
        ("<path d='M0 0H60V9H0Z'/><path d='M40 0V9H100V0Z'/>", [true; 5]),
        (
            "<g fill='white'><rect width='10' height='9'/><rect width='10' height='9' transform='translate(90)'/></g>",
            ring,
        ),
    ] {
        assert_eq!(inside_along_middle(elements), expected, "{elements}");
    }
    let only_text = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'><text>Hi</text></svg>";
    assert!(svg::read(only_text).unwrap_err().to_string().contains("convert text to paths"));
}

#[test]
fn path_data_that_is_wrong_or_would_run_away_is_refused() {
    for data in
        ["circle", "M0 0 L1", "M0 0 A1e300 1e300 0 1 1 9 9", "M0 0 l1e9 0 l1e9 0", &"M0 0C9 0 0 9 9 9".repeat(9000)]
    {
        assert!(Outline::from_data(data).is_err(), "{data}");
    }
}

fn set(text: &str, alignment: f64) -> Outline {
    Font::builtin().set(&TextSetting { text, alignment, leading: 1.0 }).unwrap()
}

/// The expected widths, as multiples of a capital's height, are what fontTools reads from the font.
#[test]
fn text_is_kerned() {
    let aspect = |text| set(text, 0.0).bounds().aspect_ratio_width();
    assert_close(aspect("HAVH"), 3.7251, 0.002);
    assert!(aspect("HAVH") < 3.8394 - 0.05);
}

#[test]
fn lines_are_aligned() {
    for alignment in [0.0, 0.5, 1.0] {
        let outline = set("HHHHHHHH\nH", alignment);
        let bounds = outline.bounds();
        let lower = outline.edges().chains().flatten().filter(|corner| corner.y > 0.0).map(|corner| corner.x);
        let left = lower.fold(f64::MAX, f64::min);
        assert_close(left / bounds.width() + 0.5, 0.89 * alignment, 0.02);
    }
    let missing = Font::builtin().set(&TextSetting { text: "a山", alignment: 0.0, leading: 1.0 });
    assert!(missing.unwrap_err().to_string().contains("no outline for '山'"));
}

#[test]
fn a_tangle_is_refused_before_its_crossings_are_sought() {
    use rand::RngExt;
    let mut rng = crate::testing::seeded(1);
    let points: Vec<_> = (0..200_000).map(|_| rng.random_range(0..1000).to_string()).collect();
    let text = format!(r#"<svg xmlns="http://www.w3.org/2000/svg"><polygon points="{}"/></svg>"#, points.join(" "));
    assert!(svg::read(&text).unwrap_err().to_string().contains("simplify it"));
}

#[test]
fn a_picture_is_held_once_and_a_blank_one_takes_little_memory() {
    let blank = Image::take(::image::GrayImage::new(1024, 1024).into()).unwrap().0;
    assert!(blank.allocation().bytes < 1024 * 1024 * 8 / 50);
    assert_eq!(Image::from_base64(&blank.to_base64()).unwrap().allocation(), blank.allocation());
}

#[test]
fn a_huge_radius_is_refused_in_any_unit() {
    let drawing = |root: &str, inside: &str| {
        svg::read(&format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {root}>{inside}</svg>"#))
    };
    for (root, inside) in [
        (r#"viewBox="0 0 1e30 1e30""#, r#"<circle r="50%"/>"#),
        (r#"width="9" height="9""#, r#"<circle r="1em" font-size="1e30"/>"#),
        (
            r#"width="9" height="9""#,
            r#"<style>g { font: 1e6em serif }</style><g><g><ellipse rx="1e3em" ry="1"/></g></g>"#,
        ),
        (r#"width="9" height="9""#, r#"<g style="font-size:1e6em"><g font-size="1e6em"><circle r="2ex"/></g></g>"#),
        (
            r#"width="9" height="9""#,
            r#"<svg width="1e30" height="1e30"><rect width="100%" height="100%" rx="40%"/></svg>"#,
        ),
    ] {
        assert!(drawing(root, inside).unwrap_err().to_string().contains("is beyond 1e9"), "{inside}");
    }
    drawing(r#"viewBox="0 0 900 900""#, r#"<circle r="50%"/><circle r="3em" font-size="150%"/>"#).unwrap();
}
