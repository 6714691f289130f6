//! We read the files that other programs write, as those programs do. They are not on every machine, so `.ci/run` asks
//! for these tests.

mod common;

use common::{Folder, PROGRAM, printed};

fn run(folder: &Folder, program: &str, arguments: &str) {
    let output = folder.command(program, arguments).output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Returns the mean difference between two pictures in levels of 255, over RGB.
fn difference(folder: &Folder, first: &str, second: &str) -> f64 {
    let [first, second] = [first, second].map(|name| image::open(folder.path(name)).unwrap().into_rgb8());
    assert_eq!(first.dimensions(), second.dimensions());
    first.iter().zip(&*second).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / first.len() as f64
}

#[test]
#[ignore = "needs ImageMagick and tiffcp"]
fn every_tiff_of_libtiff_looks_as_it_does_in_imagemagick() {
    let folder = Folder::new();
    folder.succeeds("render --preset fire --size 300x200 -o photo.png");
    let half_clear = "-alpha set -channel A -evaluate set 60% +channel";
    for (convert, copy, tolerance) in [
        ("", "-t -w 64 -l 48 -c lzw", 0.0),
        ("", "-t -w 256 -l 256 -c lzw:2", 0.0),
        ("", "-t -w 64 -l 48 -p separate -c zip", 0.0),
        ("", "-8 -B -p separate -r 7 -c packbits", 0.0),
        ("", "-c jpeg -r 16", 1.5),
        ("", "-t -c jpeg:r", 1.0),
        ("-depth 16", "-B -t -c lzw:2", 0.0),
        ("-depth 32 -define quantum:format=floating-point", "-c zip:3", 0.1),
        ("-colors 200 -type Palette", "-8 -B -c lzw", 0.6),
        ("-colors 16 -type Palette", "-t -c lzw", 0.6),
        ("-monochrome -depth 1", "-c g4", 0.0),
        ("-colorspace CMYK", "-c lzw", 0.6),
        ("-orient BottomRight", "", 0.0),
        (&format!("-colorspace Gray {half_clear}"), "-c lzw", 0.6),
        (&format!("{half_clear} -define tiff:alpha=associated"), "-c zip", 0.6),
    ] {
        run(&folder, "convert", &format!("photo.png {convert} first.tif"));
        run(&folder, "tiffcp", &format!("{copy} first.tif a.tif"));
        run(&folder, "convert", "a.tif -auto-orient -colorspace sRGB -background black -flatten PNG24:theirs.png");
        let paint =
            "--set layers.a.blend=paint --set layers.a.palette=own --set color.palette=#000 --set color.dither=false";
        run(&folder, PROGRAM, &format!("render --size 300x200 --image a=a.tif {paint} -o ours.png"));
        let difference = difference(&folder, "ours.png", "theirs.png");
        assert!(difference <= tolerance, "{convert} {copy}: {difference}");
    }
}

#[test]
#[ignore = "needs NumPy"]
fn numpy_arrays_of_every_layout_give_the_same_heights() {
    let folder = Folder::new();
    let script = "import numpy as np
heights = np.arange(12).reshape(3, 4) ** 2
np.save('0.npy', heights); np.save('1.npy', np.asfortranarray(heights, '>f8')); np.save('2.npy', np.float16(heights))";
    printed(folder.command("/usr/bin/python3", "-c").arg(script).output().unwrap());
    let expected: Vec<u16> =
        (0..12).map(|index| (f64::from(index * index) / 121.0 * 65_535.0).round() as u16).collect();
    for number in 0..3 {
        run(&folder, PROGRAM, &format!("render --size 4x3 --image a={number}.npy --map a -o a.png"));
        assert_eq!(image::open(folder.path("a.png")).unwrap().into_luma16().into_vec(), expected);
    }
}

#[test]
#[ignore = "needs rsvg-convert"]
fn a_drawing_has_the_silhouette_that_librsvg_draws() {
    // The two corners make the silhouette's bounds those of the page.
    const CORNERS: &str = "<path d='M0 0H2V2H0ZM98 98H100V100H98Z'/>";
    let folder = Folder::new();
    for elements in [
        "<clipPath id='a'><path d='M0 0H99L50 70Z'/></clipPath>\
         <clipPath id='b' transform='rotate(9)'><circle cx='50' cy='40' r='30'/><rect width='20' height='60'/></clipPath>\
         <g transform='translate(5 15)' clip-path='url(#a)'><rect width='90' height='80' clip-path='url(#b)'/></g>",
        "<clipPath id='a' clipPathUnits='objectBoundingBox'><path clip-rule='evenodd' d='M0 0H1V1ZM.6 .2H.8V.4Z'/></clipPath>\
         <rect x='20' y='30' width='70' height='50' clip-path='url(#a)'/>",
        "<mask id='a' maskUnits='userSpaceOnUse' x='0' y='0' width='60' height='99'><rect width='99' height='99' fill='#fff'/>\
         <circle cx='40' cy='50' r='15'/></mask><circle cx='50' cy='50' r='40' mask='url(#a)' transform='skewX(9)'/>",
        "<symbol id='a' viewBox='0 0 9 9'><path d='M1 1H8L4 8Z'/></symbol><use href='#a' x='9' y='9' width='40' height='40'/>\
         <use href='#a' x='55' y='50' width='30' height='30'/>",
        "<path d='M9 90Q50 -40 90 90' fill='none' stroke='#000' stroke-width='6' stroke-dasharray='14 9 1 9' \
         stroke-dashoffset='5' stroke-linecap='round'/>",
        "<circle cx='40' cy='50' r='30'/><path d='M50 20H90V80H50Z' stroke='#fff' stroke-width='12' paint-order='stroke'/>",
        "<circle cx='95' cy='40' r='30'/><rect x='400' width='80' height='80'/>",
    ] {
        folder.write(
            "a.svg",
            &format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>{CORNERS}{elements}</svg>"),
        );
        run(&folder, "rsvg-convert", "--width 400 --height 400 --background-color white -o theirs.png a.svg");
        let paint =
            "--set layers.a.blend=paint --set layers.a.palette=#000 --set color.palette=#fff --set canvas.samples=4";
        folder.succeeds(&format!("render --size 400x400 --image a=a.svg {paint} -o ours.png"));
        let difference = difference(&folder, "ours.png", "theirs.png");
        assert!(difference < 0.5, "{elements}: {difference}");
    }
}

#[test]
#[ignore = "needs the font FreeSerif"]
fn a_title_stays_in_its_installed_font_when_it_is_edited() {
    let folder = Folder::new();
    let titled = |text: &str| {
        folder.succeeds(&format!("scene --set layers.t.kind=text --set layers.t.text={text} --font t=FreeSerif"))
    };
    folder.write("a.toml", &titled("Hi"));
    assert_eq!(folder.succeeds("scene a.toml --set layers.t.text=שלום"), titled("שלום"));
}

#[test]
#[ignore = "needs fontTools, which comes with Matplotlib"]
fn a_single_line_font_is_stroked_and_its_letters_stay_open() {
    let folder = Folder::new();
    let script = "
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
lines = {'.notdef': [], 'hyphen': [(0, 300), (400, 300)], 'slash': [(0, 0), (400, 700)], 'L': [(0, 700), (0, 0), (700, 0)]}
def glyph(points):
    pen = TTGlyphPen(None)
    for number, point in enumerate(points):
        (pen.lineTo if number else pen.moveTo)(point)
    if points:
        pen.closePath()
    return pen.glyph()
font = FontBuilder(1000)
font.setupGlyphOrder(list(lines))
font.setupCharacterMap({45: 'hyphen', 47: 'slash', 76: 'L'})
font.setupGlyf({name: glyph(points) for name, points in lines.items()})
font.setupHorizontalMetrics({name: (800, 0) for name in lines})
font.setupHorizontalHeader(ascent=800, descent=-200)
font.setupNameTable({'familyName': 'Lines', 'styleName': 'Regular'})
font.setupOS2()
font.setupPost()
font.save('lines.ttf')";
    printed(folder.command("python3", "-c").arg(script).output().unwrap());
    let title = "--set layers.t.kind=text --set layers.t.text=L --set layers.t.size=[800,800] --set layers.t.blend=mix";
    folder.succeeds(&format!("render --size 1000x1000 {title} --font t=lines.ttf --set color.palette=gray -o a.png"));
    let picture = image::open(folder.path("a.png")).unwrap().into_luma8();
    let is_inked = |(x, y)| picture.get_pixel(x, y)[0] > 128;
    assert_eq!([(100, 500), (500, 900), (300, 700), (500, 500)].map(is_inked), [true, true, false, false]);
}
