//! The entry point of the browser's build. The page and its workers all run it.

fn main() {
    noisefield::run_in_browser();
}
