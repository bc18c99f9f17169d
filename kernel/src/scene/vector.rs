//! Reads a fixed-size vector from a list or a tuple. RON tells the two apart, and people type both.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, SeqAccess, Visitor};

pub(crate) fn deserialize<'de, D, T, const N: usize>(deserializer: D) -> Result<[T; N], D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Copy + Default,
{
    if deserializer.is_human_readable() {
        deserializer.deserialize_any(Numbers(PhantomData))
    } else {
        deserializer.deserialize_tuple(N, Numbers(PhantomData))
    }
}

pub(crate) fn optional<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<[f32; 2]>, D::Error> {
    #[derive(serde::Deserialize)]
    #[serde(transparent)]
    struct Vector(#[serde(deserialize_with = "deserialize")] [f32; 2]);
    Ok(Option::deserialize(deserializer)?.map(|Vector(vector)| vector))
}

struct Numbers<T, const N: usize>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + Copy + Default, const N: usize> Visitor<'de> for Numbers<T, N> {
    type Value = [T; N];

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a list of {N} numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<[T; N], A::Error> {
        let mut vector = [T::default(); N];
        for (n, number) in vector.iter_mut().enumerate() {
            *number = numbers.next_element()?.ok_or_else(|| A::Error::invalid_length(n, &self))?;
        }
        match numbers.next_element::<IgnoredAny>()? {
            Some(_) => Err(A::Error::custom(format_args!("too many numbers, expected a list of {N}"))),
            None => Ok(vector),
        }
    }
}
