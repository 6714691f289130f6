//! Values as bytes, for helpers that share no memory with the window. Both ends are the same build, and nothing is
//! stored in this form.

use std::{
    any::Any,
    cell::RefCell,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};

/// What a helper can be given, or give back.
pub trait Wire: Serialize + DeserializeOwned + Send + 'static {}
impl<T: Serialize + DeserializeOwned + Send + 'static> Wire for T {}

/// A shared value is forgotten when this many messages have gone without it.
const MEMORY: u64 = 32;

/// One end's record of the [`shared`] values that have crossed. The two ends see the same messages in the same order,
/// so their records agree, and a place in one is enough to name a value.
#[derive(Default)]
pub struct Ledger {
    messages: u64,
    /// Each with the last message that held it.
    entries: Vec<(Arc<dyn Any + Send + Sync>, u64)>,
}

thread_local! {
    /// serde hands a value no context.
    static OPEN: RefCell<Ledger> = RefCell::default();
}

#[allow(dead_code, reason = "a desktop's helpers are threads")]
impl Ledger {
    pub fn encode(&mut self, value: &impl Wire) -> Vec<u8> {
        self.opened(|| postcard::to_stdvec(value)).expect("it is plain data")
    }

    pub fn decode<T: Wire>(&mut self, bytes: &[u8]) -> T {
        self.opened(|| postcard::from_bytes(bytes)).expect("the other end wrote this type")
    }

    fn opened<T>(&mut self, work: impl FnOnce() -> T) -> T {
        self.messages += 1;
        self.entries.retain(|(_, last)| last + MEMORY > self.messages);
        OPEN.set(std::mem::take(self));
        let outcome = work();
        *self = OPEN.take();
        outcome
    }
}

/// For an `Arc` that crosses once, however many messages hold it.
pub mod shared {
    use super::{Any, Arc, Deserialize, Deserializer, OPEN, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    enum Sent<T> {
        Known(usize),
        New(T),
    }

    fn enter(value: Arc<dyn Any + Send + Sync>) {
        OPEN.with_borrow_mut(|ledger| ledger.entries.push((value, ledger.messages)));
    }

    fn use_again(place: usize) -> Arc<dyn Any + Send + Sync> {
        OPEN.with_borrow_mut(|ledger| {
            ledger.entries[place].1 = ledger.messages;
            ledger.entries[place].0.clone()
        })
    }

    pub fn serialize<T: Serialize + Any + Send + Sync, S: Serializer>(
        value: &Arc<T>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let is_it = |(known, _): &(Arc<_>, _)| std::ptr::addr_eq(Arc::as_ptr(known), Arc::as_ptr(value));
        match OPEN.with_borrow(|ledger| ledger.entries.iter().position(is_it)) {
            Some(place) => {
                use_again(place);
                Sent::<()>::Known(place).serialize(to)
            }
            None => Sent::New(&**value).serialize(to).inspect(|_| enter(value.clone())),
        }
    }

    pub fn deserialize<'de, T: Deserialize<'de> + Any + Send + Sync, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Arc<T>, D::Error> {
        Ok(match Sent::deserialize(from)? {
            Sent::Known(place) => use_again(place).downcast().expect("the ledgers agree"),
            Sent::New(value) => {
                let value = Arc::<T>::new(value);
                enter(value.clone());
                value
            }
        })
    }
}

/// For a long list of numbers, which is copied as it lies in memory.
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

/// What a helper keeps from one piece of work to the next, such as a renderer. It stays there, and never crosses.
#[derive(Default, Serialize, Deserialize)]
#[serde(bound = "T: Default + Send + 'static")]
pub struct Kept<T>(#[serde(with = "shared")] Arc<Contents<T>>);

#[derive(Default, Serialize, Deserialize)]
#[serde(bound = "T: Default")]
struct Contents<T> {
    #[serde(skip)]
    value: Mutex<T>,
}

impl<T> Kept<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.value.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for Kept<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Kept<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Lets a type cross in another's form. It is hidden, because a public type promises no such form.
macro_rules! crosses_as {
    ($type:ty, $form:ty, $to:expr, $from:expr) => {
        #[doc(hidden)]
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
                let form: fn(&Self) -> $form = $to;
                form(self).serialize(to)
            }
        }

        #[doc(hidden)]
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                let restore: fn($form) -> Self = $from;
                <$form>::deserialize(from).map(restore)
            }
        }
    };
}
pub(crate) use crosses_as;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Preset, Scene};

    #[test]
    fn every_preset_crosses_whole() {
        let [mut here, mut there] = <[Ledger; 2]>::default();
        for preset in Preset::ALL {
            let arrived: Scene = there.decode(&here.encode(&preset.scene()));
            assert!(arrived == preset.scene(), "{}", preset.name);
            assert!(here.decode::<Scene>(&there.encode(&arrived)) == arrived);
        }
    }

    #[test]
    fn an_image_crosses_once_and_again_when_it_has_been_forgotten() {
        let [mut here, mut there] = <[Ledger; 2]>::default();
        let (image, _) = crate::media::Image::take(image::RgbaImage::new(64, 64).into()).unwrap();
        let mut send = |image: Option<_>| {
            let bytes = here.encode(&image);
            assert!(there.decode::<Option<crate::media::Image>>(&bytes) == image);
            bytes.len()
        };
        assert!(send(Some(image.clone())) > 64 * 64);
        assert!((0..2 * MEMORY).all(|_| send(Some(image.clone())) < 8));
        (0..MEMORY).for_each(|_| _ = send(None));
        assert!(send(Some(image)) > 64 * 64);
    }

    #[test]
    fn what_is_kept_stays_at_its_own_end() {
        let [mut here, mut there] = <[Ledger; 2]>::default();
        let count = Kept::<u32>::default();
        let mut raise = || {
            let arrived: Kept<u32> = there.decode(&here.encode(&count));
            *arrived.lock() += 1;
            *arrived.lock()
        };
        assert_eq!([raise(), raise(), *count.lock()], [1, 2, 0]);
    }
}
