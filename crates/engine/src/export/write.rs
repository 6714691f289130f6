//! Passes an export's pictures to the writer of its format.

use std::io::Write;

use super::{
    Export, Format, Layout, Series,
    run::{Counted, Run},
    series::{animation, layout::Page},
    writers::{
        gif_file, heights,
        mesh::{self, Material, Mesh},
        png_file, still_formats,
        vector::{Drawing, pdf, svg},
        video,
    },
};
use crate::{
    base::{
        error::Result,
        platform::safe_write::{self, Staging},
    },
    scene::Scene,
};

impl Export {
    /// Tells `run` which pictures are coming, and whether they form a sheet.
    fn begin<'a>(&'a self, run: &mut Run<'a>) {
        match self.layout.series() {
            Some(series) if !series.has_even_effort() => {}
            Some(series) => run.expect_pictures(series.scenes()),
            None => run.expect_pictures([self.scene.clone()].into_iter()),
        }
        run.begin_writing(self.layout.series().map_or(1, Series::count));
        run.film.has_captions = self.scene.export.captions && self.format.abilities().is_animated;
        if let Layout::Sheet(sheet) = &self.layout {
            run.sheet = Some(sheet);
        }
    }

    /// Renders and writes all the files.
    pub(super) fn write<'a>(&'a self, run: &mut Run<'a>) -> Result<()> {
        self.begin(run);
        match &self.layout {
            Layout::Film(series) => self.write_film(run, series),
            Layout::Numbered(series) => self.write_staged(|staging| self.write_numbered(run, series, staging)),
            Layout::Still | Layout::Sheet(_) => safe_write::replace_with(&self.order.path, |file| {
                let file = &mut Counted(file, run.bytes_written);
                self.write_still(run, &self.scene, file)
            }),
        }
    }

    /// Lets `make` write files into a staging folder and return their names. Then moves them all to their paths.
    fn write_staged(&self, make: impl FnOnce(&mut Staging) -> Result<Vec<String>>) -> Result<()> {
        let mut staging = Staging::beside(&self.file(0))?;
        let names = make(&mut staging).map_err(|error| error.in_file(&self.order.path))?;
        staging.install(&self.order.path, names.into_iter().zip(self.files()))
    }

    /// Writes all the pictures of a series into one file.
    fn write_film(&self, run: &mut Run, series: &Series) -> Result<()> {
        let path = &self.order.path;
        let bytes_written = run.bytes_written;
        match self.format {
            Format::Apng => safe_write::replace_with(path, |file| {
                animation::write_apng(run, &self.scene, series, &mut Counted(file, bytes_written))
            }),
            Format::Gif => safe_write::replace_with(path, |file| {
                gif_file::write(run, &self.scene, series, &mut Counted(file, bytes_written))
            }),
            Format::Npy => safe_write::replace_with(path, |file| {
                heights::write_volume(run, series, &mut Counted(file, bytes_written))
            }),
            Format::Mp4 | Format::Webm | Format::Mov => {
                self.write_staged(|staging| video::write(run, &self.scene, series, self.format, staging.path()))
            }
            Format::Png
            | Format::Jpeg
            | Format::Webp
            | Format::Tiff
            | Format::Tga
            | Format::R16
            | Format::Raw
            | Format::Exr
            | Format::Svg
            | Format::Pdf
            | Format::Glb
            | Format::Obj
            | Format::Stl => unreachable!("these hold one picture"),
        }
    }

    /// Writes one file for each picture into `staging`, and returns their names there.
    fn write_numbered(&self, run: &mut Run, series: &Series, staging: &mut Staging) -> Result<Vec<String>> {
        let mut names = Vec::new();
        animation::each_frame(run, series, |run, number, scene| {
            let mut file = staging.create(&number.to_string())?;
            names.push(number.to_string());
            run.page = Page::of(scene);
            self.write_still(run, scene, &mut Counted(&mut file, run.bytes_written))?;
            Ok(file.flush()?)
        })?;
        Ok(names)
    }

    fn write_still(&self, run: &mut Run, scene: &Scene, file: &mut Counted) -> Result<()> {
        let mesh = |has_colors| Mesh::of(scene, has_colors, &|| run.progress.is_cancelled());
        match self.format.for_part(scene) {
            Format::Glb if scene.export.texture > 0 => {
                let material = Material::of(scene, &run.progress.abort())?;
                mesh::write_glb(&mesh(false), Some(&material), run.progress, file)
            }
            Format::Glb => mesh::write_glb(&mesh(true), None, run.progress, file),
            Format::Obj => mesh::write_obj(&mesh(true), run.progress, file),
            Format::Stl => mesh::write_stl(mesh(false), run.progress, file),
            Format::Png => png_file::write_still(run, scene, file),
            Format::Jpeg => still_formats::write_jpeg(run, scene, file),
            Format::Webp => still_formats::write_webp(run, scene, file),
            Format::Tiff => still_formats::write_tiff(run, scene, file),
            Format::Tga => still_formats::write_tga(run, scene, file),
            Format::R16 | Format::Raw => heights::write_r16(run, scene, file),
            Format::Exr => heights::write_exr(run, scene, file),
            Format::Npy => heights::write_npy(run, scene, file),
            Format::Svg => svg::write(&self.drawing(run, scene)?, run.progress, file),
            Format::Pdf => pdf::write(&self.drawing(run, scene)?, scene.export.bleed, run.progress, file),
            Format::Apng | Format::Gif | Format::Mp4 | Format::Webm | Format::Mov => {
                unreachable!("these hold a series")
            }
        }
    }

    /// Traces the scene's lines, which counts as 70% of the work of one picture.
    fn drawing(&self, run: &mut Run, scene: &Scene) -> Result<Drawing> {
        let drawing = Drawing::of(scene, &|| run.progress.is_cancelled())?;
        run.progress.check()?;
        let picture_count = self.layout.series().map_or(1, Series::count);
        run.progress.report((run.progress.fraction() + 0.7 / f64::from(picture_count)).min(1.0));
        run.shortfall = run.shortfall.or(drawing.shortfall);
        Ok(drawing)
    }
}
