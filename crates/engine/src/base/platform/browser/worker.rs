//! A worker in a browser, which is a web worker. `docs/workers.md` explains the protocol.

use std::{
    sync::{Arc, Mutex, PoisonError, atomic::AtomicBool, mpsc::Receiver},
    time::Duration,
};

use wasm_bindgen::prelude::*;

use crate::base::{
    error::{Error, Result},
    platform::{
        Cores, Work,
        wire::{Ledger, Wire, WorkerState},
    },
    progress::Progress,
};

#[wasm_bindgen(raw_module = "./protocol.js")]
extern "C" {
    #[wasm_bindgen(js_name = WorkerHandle)]
    type JsWorker;
    #[wasm_bindgen(constructor, js_class = WorkerHandle)]
    fn new(name: &str, may_have_helpers: bool) -> JsWorker;
    #[wasm_bindgen(method, js_class = WorkerHandle)]
    fn run(this: &JsWorker, entry: usize, work: usize, input: &[u8], watch: JsValue, done: JsValue);
    #[wasm_bindgen(method, js_class = WorkerHandle)]
    fn after(this: &JsWorker, milliseconds: f64, then: JsValue);
    #[wasm_bindgen(method, js_class = WorkerHandle)]
    fn close(this: &JsWorker);

    // The rest are called within a worker.
    #[wasm_bindgen(js_name = takeInput)]
    fn take_input() -> Vec<u8>;
    #[wasm_bindgen(js_name = giveOutput)]
    fn give_output(output: &[u8]);
    #[wasm_bindgen(js_name = givePanic)]
    fn give_panic(message: &str);
    #[wasm_bindgen(js_name = isCancelled)]
    fn is_cancelled(fraction: f64, expected_bytes: f64) -> bool;
    /// Returns the number of helpers that the running work may start.
    #[wasm_bindgen(js_name = spareCores)]
    pub fn spare_cores() -> usize;
    // This must take only numbers and return nothing, so that wasm-bindgen imports it without a wrapper.
    fn suspend(milliseconds: f64);
}

/// The page's end of a web worker, which does one piece of work at a time.
pub struct Worker {
    worker: JsWorker,
    ledger: WorkerState<Ledger>,
}

impl Worker {
    pub fn new(name: &str, cores: Cores, _: Option<Arc<AtomicBool>>) -> Self {
        Self { worker: JsWorker::new(name, !matches!(cores, Cores::One)), ledger: WorkerState::default() }
    }

    /// Sends `work` to the web worker and returns at once. `done` gets its output, or the reason why there is none.
    #[allow(clippy::needless_pass_by_value, reason = "a thread has to own it")]
    pub fn run<I: Wire, O: Wire>(
        &self,
        work: Work<I, O>,
        input: I,
        progress: Arc<Progress>,
        done: impl FnOnce(Result<O>) + Send + 'static,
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
            let mut ledger = ledger.lock();
            let outcome = if let Some(output) = output {
                Ok(ledger.decode(&output))
            } else {
                // A worker that has failed is replaced by a new one, whose ledger is empty.
                *ledger = Ledger::default();
                Err(Error::system(failure.unwrap_or_default()))
            };
            // `done` may start the next piece of work, which needs the ledger.
            drop(ledger);
            done(outcome);
        });
        let input = self.ledger.lock().encode(&input);
        let entry_index = serve::<I, O> as *const () as usize;
        self.worker.run(entry_index, work as usize, &input, watch.into_js_value(), done);
    }

    /// Calls `then` after a delay, unless the worker is given anything else first.
    pub fn after(&self, delay: Duration, then: impl FnOnce() + Send + 'static) {
        let mut then = Some(then);
        let then = Closure::<dyn FnMut()>::new(move || {
            if let Some(then) = then.take() {
                then();
            }
        });
        self.worker.after(delay.as_secs_f64() * 1000.0, then.into_js_value());
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.close();
    }
}

/// Waits for what the `done` of a helper sends, but no longer than `timeout`. Only work that has [`spare_cores`] can wait.
pub fn receive<T>(receiver: &Receiver<T>, timeout: Duration) -> Option<T> {
    receiver.try_recv().ok().or_else(|| {
        suspend(timeout.as_secs_f64() * 1000.0);
        receiver.try_recv().ok()
    })
}

/// Runs one piece of work within a web worker, which calls this by its index in the module's table of functions.
#[allow(improper_ctypes_definitions, reason = "only this module's own pointers pass")]
extern "C" fn serve<I: Wire, O: Wire>(work: Work<I, O>) {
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
