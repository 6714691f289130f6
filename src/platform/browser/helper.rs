//! A helper is a web worker. Shared memory would need special headers from the server, so its input and its output
//! cross as bytes.

use std::{
    sync::{Arc, Mutex, PoisonError, atomic::AtomicBool},
    time::Duration,
};

use wasm_bindgen::prelude::*;

use crate::{
    error::{Error, Result},
    platform::{Cores, Work},
    progress::Progress,
    wire::{Kept, Ledger, Wire},
};

#[wasm_bindgen(raw_module = "./helper.js")]
extern "C" {
    #[wasm_bindgen(js_name = Helper)]
    type Worker;
    #[wasm_bindgen(constructor, js_class = Helper)]
    fn new(name: &str) -> Worker;
    #[wasm_bindgen(method, js_class = Helper)]
    fn run(this: &Worker, entry: usize, work: usize, input: &[u8], watch: JsValue, done: JsValue);
    #[wasm_bindgen(method, js_class = Helper)]
    fn after(this: &Worker, milliseconds: f64, then: JsValue);
    #[wasm_bindgen(method, js_class = Helper)]
    fn close(this: &Worker);

    // Within a worker.
    #[wasm_bindgen(js_name = takeInput)]
    fn take_input() -> Vec<u8>;
    #[wasm_bindgen(js_name = giveOutput)]
    fn give_output(output: &[u8]);
    #[wasm_bindgen(js_name = givePanic)]
    fn give_panic(message: &str);
    #[wasm_bindgen(js_name = isCancelled)]
    fn is_cancelled(fraction: f64, expected_bytes: f64) -> bool;
}

pub struct Helper {
    worker: Worker,
    ledger: Kept<Ledger>,
}

impl Helper {
    pub fn new(name: &str, _: Cores, _: Option<Arc<AtomicBool>>) -> Self {
        Self { worker: Worker::new(name), ledger: Kept::default() }
    }

    #[allow(clippy::needless_pass_by_value, reason = "a thread has to own it")]
    pub fn run<K: Wire, V: Wire>(
        &self,
        work: Work<K, V>,
        input: K,
        progress: Arc<Progress>,
        done: impl FnOnce(Result<V>) + Send + 'static,
    ) {
        if let Err(cancelled) = progress.check() {
            return self.after(Duration::ZERO, || done(Err(cancelled)));
        }
        let watch = Closure::<dyn Fn(f64, f64) -> bool>::new(move |fraction, expected_bytes: f64| {
            progress.report(fraction);
            progress.expect_bytes(expected_bytes as u64);
            progress.is_cancelled()
        });
        let ledger = self.ledger.clone();
        let done = Closure::once_into_js(move |output: Option<Vec<u8>>, failure: Option<String>| {
            let value = output.map(|output| ledger.lock().decode(&output));
            done(value.ok_or_else(|| {
                // A worker that has failed is replaced, and the new one knows nothing.
                *ledger.lock() = Ledger::default();
                Error::system(failure.unwrap_or_default())
            }));
        });
        let input = self.ledger.lock().encode(&input);
        self.worker.run(serve::<K, V> as *const () as usize, work as usize, &input, watch.into_js_value(), done);
    }

    pub fn after(&self, rest: Duration, then: impl FnOnce() + Send + 'static) {
        let mut then = Some(then);
        let then = Closure::<dyn FnMut()>::new(move || then.take().into_iter().for_each(|then| then()));
        self.worker.after(rest.as_secs_f64() * 1000.0, then.into_js_value());
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.worker.close();
    }
}

/// The worker calls this through the module's table of functions, in which a pointer to a function is a place.
/// It is handed the page's own compiled module, so both places mean there what they mean here.
#[allow(improper_ctypes_definitions, reason = "only this module's own pointers pass")]
extern "C" fn serve<K: Wire, V: Wire>(work: Work<K, V>) {
    static LEDGER: Mutex<Option<Ledger>> = Mutex::new(None);
    let mut ledger = LEDGER.lock().unwrap_or_else(PoisonError::into_inner);
    let ledger = ledger.get_or_insert_with(|| {
        std::panic::set_hook(Box::new(|panic| give_panic(&Error::from_panic(panic.payload()).to_string())));
        Ledger::default()
    });
    let progress =
        Progress::watched(|progress| is_cancelled(progress.fraction(), progress.expected_bytes().unwrap_or(0) as f64));
    let output = work(&ledger.decode(&take_input()), &progress);
    give_output(&ledger.encode(&output));
}
