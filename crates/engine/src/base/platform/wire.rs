//! Encodes the input and output of a worker that shares no memory with the window. `docs/workers.md` explains the
//! protocol.
//!
//! Both ends are the same build and nothing is stored in this encoding, so it may change freely.

use std::{
    any::Any,
    cell::RefCell,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};

/// A type that can be sent to a worker, or back from one.
pub trait Wire: Serialize + DeserializeOwned + Send + 'static {}
impl<T: Serialize + DeserializeOwned + Send + 'static> Wire for T {}

/// A shared value is dropped from the ledger after this many messages without it.
const RETAINED_MESSAGES: u64 = 32;

/// One end's list of the [`shared`] values that have been sent in either direction.
///
/// Both ends must encode or decode every message, once and in the same order. Their ledgers then agree, and an index is
/// enough to name a value.
#[derive(Default)]
pub struct Ledger {
    messages: u64,
    /// The shared values, each with the number of the last message that held it.
    entries: Vec<(Arc<dyn Any + Send + Sync>, u64)>,
}

thread_local! {
    /// The ledger of the message that is being encoded or decoded. It is global because serde passes no context.
    static ACTIVE_LEDGER: RefCell<Ledger> = RefCell::default();
}

impl Ledger {
    pub fn encode(&mut self, value: &impl Wire) -> Vec<u8> {
        self.with_message(|| postcard::to_stdvec(value)).expect("it is plain data")
    }

    pub fn decode<T: Wire>(&mut self, bytes: &[u8]) -> T {
        self.with_message(|| postcard::from_bytes(bytes)).expect("the other end wrote this type")
    }

    /// Counts one message, drops the expired entries, and runs `work` with this ledger as the active one.
    fn with_message<T>(&mut self, work: impl FnOnce() -> T) -> T {
        self.messages += 1;
        self.entries.retain(|(_, last_used)| last_used + RETAINED_MESSAGES > self.messages);
        ACTIVE_LEDGER.set(std::mem::take(self));
        let outcome = work();
        *self = ACTIVE_LEDGER.take();
        outcome
    }
}

/// A serde adapter that sends the contents of an `Arc` only once, however many messages hold it.
pub mod shared {
    use super::{ACTIVE_LEDGER, Any, Arc, Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    enum Sent<T> {
        Known(usize),
        New(T),
    }

    fn append(value: Arc<dyn Any + Send + Sync>) {
        ACTIVE_LEDGER.with_borrow_mut(|ledger| ledger.entries.push((value, ledger.messages)));
    }

    fn use_again(index: usize) -> Arc<dyn Any + Send + Sync> {
        ACTIVE_LEDGER.with_borrow_mut(|ledger| {
            ledger.entries[index].1 = ledger.messages;
            ledger.entries[index].0.clone()
        })
    }

    pub fn serialize<T: Serialize + Any + Send + Sync, S: Serializer>(
        value: &Arc<T>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let is_same_value = |(known, _): &(Arc<_>, _)| std::ptr::addr_eq(Arc::as_ptr(known), Arc::as_ptr(value));
        if let Some(index) = ACTIVE_LEDGER.with_borrow(|ledger| ledger.entries.iter().position(is_same_value)) {
            use_again(index);
            return Sent::<()>::Known(index).serialize(to);
        }
        // Shared values inside this one are appended first, as they are when it is decoded.
        let serialized = Sent::New(&**value).serialize(to)?;
        append(value.clone());
        Ok(serialized)
    }

    pub fn deserialize<'de, T: Deserialize<'de> + Any + Send + Sync, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Arc<T>, D::Error> {
        Ok(match Sent::deserialize(from)? {
            Sent::Known(index) => use_again(index).downcast().expect("the ledgers agree"),
            Sent::New(value) => {
                let value = Arc::<T>::new(value);
                append(value.clone());
                value
            }
        })
    }
}

/// A serde adapter that sends a long list of numbers as one block of bytes.
pub mod block {
    use bytemuck::Pod;

    use super::{Deserialize, Deserializer, Serializer};

    pub fn serialize<T: Pod, S: Serializer>(items: &[T], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytemuck::cast_slice(items))
    }

    pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(from: D) -> Result<Vec<T>, D::Error> {
        <&[u8]>::deserialize(from).map(bytemuck::pod_collect_to_vec)
    }
}

/// State that a worker keeps from one piece of work to the next, such as a renderer.
///
/// Only its identity is sent. A web worker starts with the default value, and may return to that at any time.
#[derive(Default, Serialize, Deserialize)]
#[serde(bound = "T: Default + Send + 'static")]
pub struct WorkerState<T>(#[serde(with = "shared")] Arc<Contents<T>>);

#[derive(Default, Serialize, Deserialize)]
#[serde(bound = "T: Default")]
struct Contents<T> {
    #[serde(skip)]
    value: Mutex<T>,
}

impl<T> WorkerState<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.value.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for WorkerState<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for WorkerState<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Implements serde's traits for a type by converting it to another type, `$form`, and back.
macro_rules! serialize_as {
    ($type:ty, $form:ty, $to:expr, $from:expr) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
                let form: fn(&Self) -> $form = $to;
                form(self).serialize(to)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                let restore: fn($form) -> Self = $from;
                <$form>::deserialize(from).map(restore)
            }
        }
    };
}
pub(crate) use serialize_as;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Preset, Scene};

    #[test]
    fn every_preset_arrives_unchanged() {
        let [mut here, mut there] = <[Ledger; 2]>::default();
        for preset in Preset::ALL {
            let arrived: Scene = there.decode(&here.encode(&preset.scene()));
            assert!(arrived == preset.scene(), "{}", preset.name);
            assert!(here.decode::<Scene>(&there.encode(&arrived)) == arrived);
        }
    }

    #[test]
    fn an_image_is_sent_once_and_again_when_it_has_expired() {
        let [mut here, mut there] = <[Ledger; 2]>::default();
        let gradient = image::RgbaImage::from_fn(64, 64, |x, y| [x as u8, y as u8, 0, 255].into());
        let (image, _) = crate::values::media::Image::take(gradient.into()).unwrap();
        let mut send = |image: Option<_>| {
            let bytes = here.encode(&image);
            assert!(there.decode::<Option<crate::values::media::Image>>(&bytes) == image);
            bytes.len()
        };
        assert!(send(Some(image.clone())) > 64 * 64);
        assert!((0..2 * RETAINED_MESSAGES).all(|_| send(Some(image.clone())) < 8));
        for _ in 0..RETAINED_MESSAGES {
            send(None);
        }
        assert!(send(Some(image)) > 64 * 64);
    }

    #[test]
    fn worker_state_stays_at_its_own_end() {
        let [mut here, mut there] = <[Ledger; 2]>::default();
        let count = WorkerState::<u32>::default();
        let mut raise = || {
            let arrived: WorkerState<u32> = there.decode(&here.encode(&count));
            *arrived.lock() += 1;
            *arrived.lock()
        };
        assert_eq!([raise(), raise(), *count.lock()], [1, 2, 0]);
    }
}
