//! Hands an export's pictures to the writer of its format.

use std::io::{Seek, Write};

use super::{
    Export, Format, Layout, Series, animation, gif_file,
    layout::Page,
    mesh::{self, Mesh},
    pictures, png_file, raw,
    run::{Counted, Run},
    vector::{Drawing, pdf, svg},
    video,
};
use crate::{
    error::Result,
    platform::safe_write::{self, Staging},
    scene::Scene,
};

impl Export {
    fn begin<'a>(&'a self, run: &mut Run<'a>) {
        match self.layout.series() {
            Some(series) => run.expect(series.scenes()),
            None => run.expect([self.scene.clone()].into_iter()),
        }
        run.begin_writing(self.layout.series().map_or(1, Series::count));
        if let Layout::Sheet(sheet) = &self.layout {
            run.sheet = Some(sheet);
        }
    }

    pub(super) fn write<'a>(&'a self, run: &mut Run<'a>) -> Result<()> {
        self.begin(run);
        let stage = |make: &mut dyn FnMut(&mut Staging) -> Result<Vec<String>>| {
            let mut staging = Staging::beside(&self.file(0))?;
            let made = make(&mut staging).map_err(|error| error.in_file(&self.order.path))?;
            staging.install(&self.order.path, made.into_iter().zip(self.files()))
        };
        match (&self.layout, self.format) {
            (Layout::Film(series), Format::Mp4 | Format::Webm) => {
                stage(&mut |staging| video::write(run, &self.scene, series, self.format, staging.path()))
            }
            (Layout::Numbered(series), _) => stage(&mut |staging| self.write_numbered(run, series, staging)),
            (layout, format) => safe_write::replace_with(&self.order.path, |file| {
                let file = &mut Counted(file, run.bytes_written);
                match layout {
                    Layout::Film(series) if format == Format::Gif => gif_file::write(run, &self.scene, series, file),
                    Layout::Film(series) if format == Format::Npy => raw::write_volume(run, series, file),
                    Layout::Film(series) => animation::write_apng(run, &self.scene, series, file),
                    _ => self.write_still(run, &self.scene, file),
                }
            }),
        }
    }

    /// Gives the names of the files that it made.
    fn write_numbered(&self, run: &mut Run, series: &Series, staging: &mut Staging) -> Result<Vec<String>> {
        let mut names = Vec::new();
        animation::each_frame(run, series, |run, number, scene| {
            let mut file = Counted(staging.create(&number.to_string())?, run.bytes_written);
            names.push(number.to_string());
            run.page = Page::of(scene);
            self.write_still(run, scene, &mut file)?;
            Ok(file.flush()?)
        })?;
        Ok(names)
    }

    fn write_still(&self, run: &mut Run, scene: &Scene, file: &mut (impl Write + Seek)) -> Result<()> {
        let mesh = |has_colors| Mesh::of(scene, has_colors, &|| run.progress.is_cancelled());
        match self.format.for_part(scene) {
            Format::Glb => mesh::write_glb(&mesh(true), run.progress, file),
            Format::Obj => mesh::write_obj(&mesh(true), run.progress, file),
            Format::Stl => mesh::write_stl(mesh(false), run.progress, file),
            Format::Png => png_file::write_still(run, scene, file),
            Format::Jpeg => pictures::write_jpeg(run, scene, file),
            Format::Webp => pictures::write_webp(run, scene, file),
            Format::Tiff => pictures::write_tiff(run, scene, file),
            Format::Tga => pictures::write_tga(run, scene, file),
            Format::R16 => raw::write_r16(run, scene, file),
            Format::Exr => raw::write_exr(run, scene, file),
            Format::Npy => raw::write_npy(run, scene, file),

            Format::Svg => svg::write(&self.drawing(run, scene)?, run.progress, file),
            Format::Pdf => pdf::write(&self.drawing(run, scene)?, scene.export.bleed, run.progress, file),
            Format::Apng | Format::Gif | Format::Mp4 | Format::Webm => unreachable!("these hold a series"),
        }
    }

    fn drawing(&self, run: &mut Run, scene: &Scene) -> Result<Drawing> {
        let drawing = Drawing::of(scene, &|| run.progress.is_cancelled())?;
        run.progress.check()?;
        run.progress.report(
            (run.progress.fraction() + 0.7 / f64::from(self.layout.series().map_or(1, Series::count))).min(1.0),
        );
        run.shortfall = run.shortfall.or(drawing.shortfall);
        Ok(drawing)
    }
}
