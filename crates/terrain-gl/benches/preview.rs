//! Measures the terrain's preview at 1920 by 1080, on the first device that EGL lists. The worker is held to AVX2.

#[cfg(target_os = "linux")]
#[path = "../tests/headless/mod.rs"]
mod headless;

#[cfg(target_os = "linux")]
mod on_linux {
    use std::{sync::mpsc, time::Instant};

    use glutin::context::ContextApi;
    use noisefield_engine::{
        base::simd,
        scene::Scene,
        testing::{hold_to, pixels, rms_distance, scene, with},
        work::live::{LiveWorker, Request, TerrainFeed},
    };
    use noisefield_terrain_gl::{Pace, Preview, Quality};

    use super::headless::{Headless, view_of};

    /// The window's worker and its preview, without the window.
    struct Window<'a> {
        card: &'a Headless,
        preview: &'a mut Preview,
        worker: LiveWorker<Vec<u32>>,
        woken: mpsc::Receiver<()>,
        feed: TerrainFeed,
    }

    impl Window<'_> {
        /// Draws a scene, and first waits for its new maps if `needs_maps`. Returns the milliseconds that all this took.
        fn show(&mut self, scene: &Scene, needs_maps: bool) -> f64 {
            let started = Instant::now();
            let request = self.feed.request_for(Request::new(scene.clone(), scene.canvas.size()), true, 0.0);
            self.worker.post(request.clone());
            if needs_maps {
                while self.take_maps(&request).is_none() {}
            }
            self.preview.draw(&self.card.gl, self.feed.view().unwrap(), self.card.target).unwrap();
            self.preview.finish(&self.card.gl);
            1000.0 * started.elapsed().as_secs_f64()
        }

        /// Waits for the next maps. If they answer `request`, returns whether they are exact.
        fn take_maps(&mut self, request: &Request) -> Option<bool> {
            self.woken.recv().unwrap();
            let maps = self.worker.take_maps()?;
            let answer = (*maps.request == *request).then_some(maps.is_exact);
            self.feed.receive_maps(maps);
            answer
        }

        /// Raises a key step by step, and prints the median time of a frame and the width that the preview settles on.
        fn drag(&mut self, scene: &mut Scene, key: &str, step: f64, needs_maps: bool) {
            // Each drag starts as in a new window, so that it does not inherit the last one's level.
            self.preview.pace = Pace::default();
            let mut times = Vec::new();
            for _ in 0..30 {
                let value: f64 = scene.get(key).unwrap().parse().unwrap();
                *scene = with(scene.clone(), key, value + step);
                times.push(self.show(scene, needs_maps));
            }
            times[10..].sort_by(f64::total_cmp);
            let quality = self.preview.pace.quality();
            let mark = if quality == Quality::FULL { "*" } else { " " };
            print!("{:>8.1} at {:>4.0}{mark}", times[20], 1920.0 / quality.shrink);
        }
    }

    pub fn run() {
        let levels = simd::levels();
        hold_to(levels.iter().find(|(name, _)| *name == "AVX2").unwrap_or(&levels[0]).1);
        let card = Headless::new(ContextApi::OpenGl(None));
        let mut preview = Preview::new(&card.gl).unwrap();
        println!("On {}. Times are in ms, each at a width. A star marks full quality.", card.renderer);
        println!(
            "preset           error  first        orbiting          the sun          playing        a palette      persistence"
        );
        for name in ["alps", "canyon", "volcanic-island", "flyover"] {
            let mut scene = scene(name, "canvas.width=1920 canvas.height=1080");
            let other_land = with(scene.clone(), "view.time", 0.5);
            let (wake, woken) = mpsc::channel();
            let worker = LiveWorker::start(move || _ = wake.send(()));
            let mut window = Window { card: &card, preview: &mut preview, worker, woken, feed: TerrainFeed::default() };
            // This compiles the shaders, which a window does only once.
            window.show(&other_land, true);
            let first = window.show(&scene, true);
            let request = window.feed.request_for(Request::new(scene.clone(), scene.canvas.size()), true, 0.0);
            while window.take_maps(&request) != Some(true) {}

            let full = window.preview.pixels(&card.gl, &view_of(&scene), Quality::FULL, card.target).unwrap();
            print!("{name:<17}{:>5.1}{first:>7.0}", rms_distance(&full, &pixels(&scene)));
            window.drag(&mut scene, "terrain.heading", 1.0, false);
            window.drag(&mut scene, "terrain.sun_from", 1.0, false);
            window.drag(&mut scene, "view.step", 1.0, false);
            window.drag(&mut scene, "color.contour_width", 0.01, true);
            let persistence = if name == "flyover" { "layers.ground.noise.persistence" } else { "noise.persistence" };
            window.drag(&mut scene, persistence, 0.002, true);
            println!();
        }
    }
}

fn main() {
    #[cfg(target_os = "linux")]
    on_linux::run();
}
