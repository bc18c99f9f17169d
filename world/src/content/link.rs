//! Walks the definitions once, resolving each name and checking each number.

use foldhash::HashMap;
use fracas_kernel::{Kernel, PickerDef, Step, Tag, Teams};

use super::typos::Mentions;
use super::{Name, Named, Ref, Report, Table};
use crate::error::Error;
use crate::time::Time;

pub(crate) struct Linker {
    pub report: Report,
    /// It interns the tags, so that the world's and its own are the same.
    pub kernel: Kernel,
    pub(super) mentions: Mentions,
    /// Each kind's names, sorted.
    names: HashMap<&'static str, Vec<Name>>,
}

impl Linker {
    pub fn new(kernel: Kernel) -> Self {
        Self { report: Report::default(), kernel, mentions: Mentions::default(), names: HashMap::default() }
    }

    /// Makes a table's names known.
    pub fn declare<T: Named>(&mut self, table: &mut Table<T>) {
        table.0.sort_by(|(a, _), (b, _)| a.cmp(b));
        self.names.insert(T::KIND, table.iter().map(|(name, _)| name.clone()).collect());
    }

    pub fn at(&mut self, step: impl Into<Step>, value: &mut impl Link) {
        self.report.path.push(step.into());
        value.link(self);
        self.report.path.pop();
    }
}

pub(crate) trait Link {
    fn link(&mut self, _linker: &mut Linker) {}
}

/// Declares a definition: its fields, their defaults, and how to link it. `=> check` adds one of [`bounds`].
macro_rules! def {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty $(= $default:expr)? $(=> $check:ident)?,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $ty,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::content::def!(@default $($default)?),)* }
            }
        }

        impl $crate::content::Link for $name {
            fn link(&mut self, linker: &mut $crate::content::Linker) {
                $(
                    linker.at(stringify!($field), &mut self.$field);
                    $($crate::content::bounds::$check(&mut linker.report, stringify!($field), self.$field);)?
                )*
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}
pub(crate) use def;

/// Declares a definition that is one of several kinds, each with at most one value.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident $(($key:ident: $ty:ty))?,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            $($(#[$variant_doc])* $variant $(($ty))?,)*
        }

        impl $crate::content::Link for $name {
            fn link(&mut self, _linker: &mut $crate::content::Linker) {
                match self {
                    $(Self::$variant $(($key))? => { $(_linker.at(stringify!($key), $key);)? })*
                }
            }
        }
    };
}
pub(crate) use choice;

/// Says what messages call each kind of named thing.
macro_rules! named {
    ($($ty:ty = $kind:literal),* $(,)?) => {
        $(impl $crate::content::Named for $ty { const KIND: &'static str = $kind; })*
    };
}
pub(crate) use named;

/// Checks that a field of a [`def!`] can ask for.
pub(crate) mod bounds {
    use super::Report;

    pub const RATES: std::ops::RangeInclusive<f64> = 0.001..=1000.0;

    pub fn amount(report: &mut Report, key: &str, value: impl Into<Option<f64>>) {
        if let Some(value) = value.into().filter(|&value| value < 0.0) {
            report.error_at(key, "out_of_range", format_args!("{value} is negative; it must be 0 or more"));
        }
    }

    pub fn rate(report: &mut Report, key: &str, value: impl Into<Option<f64>>) {
        if let Some(value) = value.into().filter(|value| !RATES.contains(value)) {
            report.error_at(key, "out_of_range", format_args!("{value} is no rate; it must be from 0.001 to 1000"));
        }
    }
}

impl Link for bool {}
impl Link for i32 {}
impl Link for u32 {}
impl Link for Teams {}
impl Link for PickerDef {}

impl Link for f64 {
    fn link(&mut self, linker: &mut Linker) {
        // Bounded, so that no product of a few of them overflows.
        if !(-1e9..=1e9).contains(self) {
            linker
                .report
                .error("out_of_range", format_args!("{self} is out of range; it must be within a billion of 0"));
        }
    }
}

impl Link for Time {
    fn link(&mut self, linker: &mut Linker) {
        if !self.is_usable() {
            linker.report.error("out_of_range", "a time must be from 0 to 86400 seconds");
            // Later checks add times up.
            *self = (*self).clamp(Self::ZERO, Self::LONGEST);
        }
    }
}

impl Link for Name {
    fn link(&mut self, linker: &mut Linker) {
        if self.is_empty() {
            linker.report.error("missing", "this name is missing; give one");
        }
    }
}

impl Link for Ref<Tag> {
    fn link(&mut self, linker: &mut Linker) {
        if self.is_empty() {
            return linker.report.error("missing", "this tag is missing; give one");
        }
        let tag = linker.kernel.tag(self);
        self.place =
            linker.report.note(tag).inspect(|_| linker.mentions.note(self, &linker.report)).map_or(0, Tag::to_bits);
    }
}

impl<T: Named> Link for Ref<T> {
    fn link(&mut self, linker: &mut Linker) {
        let known = &linker.names[T::KIND];
        self.place = super::names::UNKNOWN;
        match known.binary_search(&self.name) {
            Ok(place) => self.place = place as u32,
            Err(_) if self.is_empty() => {
                linker.report.error("missing", format_args!("the {} is missing; name one", T::KIND))
            }
            Err(_) => {
                // Looking for a near name is linear, so only the first problems get one.
                let known = known.iter().take(if linker.report.problems.len() < 100 { usize::MAX } else { 0 });
                linker.report.error("unknown_name", Error::unknown(T::KIND, self, known.map(|name| &**name)));
            }
        }
    }
}

impl<T: Link> Link for Option<T> {
    fn link(&mut self, linker: &mut Linker) {
        self.iter_mut().for_each(|value| value.link(linker));
    }
}

impl<T: Link> Link for Vec<T> {
    fn link(&mut self, linker: &mut Linker) {
        self.iter_mut().enumerate().for_each(|(n, item)| linker.at(n, item));
    }
}

impl<T: Link, const N: usize> Link for [T; N] {
    fn link(&mut self, linker: &mut Linker) {
        self.iter_mut().enumerate().for_each(|(n, item)| linker.at(n, item));
    }
}

impl<T: Link> Link for Table<T> {
    fn link(&mut self, linker: &mut Linker) {
        self.0.sort_by(|(a, _), (b, _)| a.cmp(b));
        linker.report.repeats(self);
        self.0.iter_mut().for_each(|(name, value)| linker.at(&**name, value));
    }
}
