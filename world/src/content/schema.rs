//! JSON Schemas for the types that read as something plainer.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::{Name, Ref, Table};
use crate::time::Time;

macro_rules! reads_as {
    ($(impl $(<$parameter:ident $(: $bound:ident)?>)? for $ty:ty = $plain:ty;)*) => {$(
        impl $(<$parameter $(: $bound)?>)? JsonSchema for $ty {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                <$plain>::schema_name()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                <$plain>::json_schema(generator)
            }
        }
    )*};
}

reads_as! {
    impl for Name = String;
    impl for Time = f64;
    impl<T> for Ref<T> = String;
    impl<T: JsonSchema> for Table<T> = BTreeMap<String, T>;
}
