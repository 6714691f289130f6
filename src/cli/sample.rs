//! The command `noisefield sample`.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use clap::Args;
use noisefield_engine::{
    base::error::{Error, Result},
    model::planet::Place,
    sampling::Sampler,
    scene::Mode,
};

use super::{
    SceneArgs,
    points::{LON_LAT, PointReader, XYZ},
    unless_pipe_closed,
};

/// The limit on a line's length. It is far more than three numbers need, and stops input that has no line ends.
const MAX_LINE_BYTES: usize = 4096;

#[derive(Args)]
pub struct Sample {
    #[command(flatten)]
    source: SceneArgs,
    /// Read "longitude latitude" in degrees, and print the planet's height there
    #[arg(long)]
    lonlat: bool,
    /// Print the values of one layer, or of "noise" or "land"
    #[arg(long, value_name = "NAME")]
    layer: Option<String>,
}

impl Sample {
    pub fn run(&self) -> Result<()> {
        let mut scene = self.source.load()?;
        if self.lonlat {
            scene.mode = Mode::Planet;
        }
        let sampler = Sampler::of_layer(&scene, self.layer.as_deref().unwrap_or("height"))?;
        let mut points = PointReader::new(if self.lonlat { LON_LAT } else { XYZ });
        let mut input = BufReader::new(io::stdin().lock());
        let mut output = BufWriter::new(io::stdout().lock());
        let mut line = Vec::new();
        for number in 1u64.. {
            line.clear();
            let at_line = |error: Error| error.at(format_args!("line {number}"));
            match input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? {
                0 => break,
                length if length > MAX_LINE_BYTES => {
                    return Err(at_line(Error::invalid(format!("it is over {MAX_LINE_BYTES} bytes long"))));
                }
                _ if line.contains(&0) => {
                    return Err(at_line(Error::invalid("this is not UTF-8 text; save it as UTF-8")));
                }
                _ => {}
            }
            let point = points.read(&String::from_utf8_lossy(&line)).map_err(at_line)?;
            let mut written = match point {
                // Adding 0 turns -0 into 0.
                Some(point) => writeln!(output, "{}", self.value(&sampler, &point) + 0.0),
                None => Ok(()),
            };
            // A user who types, or a program that waits for each answer, gets it at once.
            if written.is_ok() && input.buffer().is_empty() {
                written = output.flush();
            }
            if written.is_err() {
                return unless_pipe_closed(written);
            }
        }
        points.finish()?;
        unless_pipe_closed(output.flush())
    }

    fn value(&self, sampler: &Sampler, point: &[f64]) -> f64 {
        if self.lonlat {
            return sampler.at_place(Place::new(point[0], point[1]));
        }
        sampler.at(point[0], point[1], point.get(2).copied().unwrap_or(sampler.z()))
    }
}
