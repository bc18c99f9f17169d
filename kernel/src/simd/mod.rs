//! The vector back ends, behind one small trait so that each algorithm is written once.
//!
//! Generic vector code must be inlined all the way up to a [`vectorized!`] block, which is where the instruction set is
//! switched on.

mod lanes;
mod portable;
mod scalar;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt;

pub(crate) use lanes::{Floats, Ints, Lanes, Mask, SetBits};
pub(crate) use portable::Portable;
pub(crate) use scalar::Scalar;
#[cfg(target_arch = "x86_64")]
pub(crate) use x86::{Avx2, Avx512};

/// The widest vector of any back end. Arrays that are read a vector at a time end in this much padding.
pub(crate) const MAX_LANES: usize = 16;

/// Four values of one body, laid out so that one load fetches them.
pub(crate) type Record = [i32; 4];

/// An instruction set that the kernel can run on. All give the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Four lanes on any CPU: SSE2, NEON or WebAssembly SIMD.
    Portable,
    /// Eight lanes on x86-64.
    Avx2,
    /// Sixteen lanes on x86-64, from Ice Lake and Zen 4 on.
    Avx512,
}

impl Backend {
    /// The back ends that this CPU can run, slowest first.
    pub fn available() -> impl DoubleEndedIterator<Item = Self> {
        [Self::Portable, Self::Avx2, Self::Avx512].into_iter().filter(|&backend| Isa::<()>::detect(backend).is_some())
    }

    /// The fastest back end that this CPU can run.
    pub fn best() -> Self {
        Self::available().next_back().unwrap_or(Self::Portable)
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        })
    }
}

/// Something that exists once for each back end.
pub(crate) trait PerBackend {
    type On<S: Lanes>: Default;
}

/// A back end that this CPU was found to have, and its `T`. [`on_backend!`] opens it.
pub(crate) enum Isa<T: PerBackend = ()> {
    Portable(Portable, T::On<Portable>),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2, T::On<Avx2>),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512, T::On<Avx512>),
}

impl PerBackend for () {
    type On<S: Lanes> = ();
}

impl<T: PerBackend> Isa<T> {
    pub fn detect(backend: Backend) -> Option<Self> {
        match backend {
            Backend::Portable => Some(Self::default()),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => Some(Self::Avx2(Avx2::detect()?, Default::default())),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 => Some(Self::Avx512(Avx512::detect()?, Default::default())),
            #[cfg(not(target_arch = "x86_64"))]
            Backend::Avx2 | Backend::Avx512 => None,
        }
    }

    pub fn backend(&self) -> Backend {
        match self {
            Self::Portable(..) => Backend::Portable,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(..) => Backend::Avx2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(..) => Backend::Avx512,
        }
    }
}

impl<T: PerBackend> Default for Isa<T> {
    fn default() -> Self {
        Self::Portable(Portable, Default::default())
    }
}

/// Evaluates an expression that is generic over the back end, with the one that an [`Isa`] holds.
macro_rules! on_backend {
    ($isa:expr, |$lanes:ident, $value:pat_param| $body:expr) => {
        match $isa {
            &mut $crate::simd::Isa::Portable($lanes, ref mut value) => {
                let $value = value;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            &mut $crate::simd::Isa::Avx2($lanes, ref mut value) => {
                let $value = value;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            &mut $crate::simd::Isa::Avx512($lanes, ref mut value) => {
                let $value = value;
                $body
            }
        }
    };
}
pub(crate) use on_backend;

/// Compiles a block as a function of its own, with the back end's instructions switched on.
macro_rules! vectorized {
    ($lanes:expr, $body:block) => {
        $lanes.vectorize(
            #[cfg_attr(optimized, inline(always))]
            move || $body,
        )
    };
}
pub(crate) use vectorized;

/// Implements trait methods by short expressions, which keeps each back end readable as a table.
macro_rules! inline_methods {
    ($(fn $name:ident($($parameters:tt)*) -> $result:ty = $body:expr;)*) => {
        $(
            #[cfg_attr(optimized, inline(always))]
            fn $name($($parameters)*) -> $result {
                $body
            }
        )*
    };
}
use inline_methods;
