//! Handles: plain numbers that name what a kernel has registered.

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// The handle as a number, for code in another language. A registered one is never zero.
            #[inline]
            pub const fn to_bits(self) -> u32 {
                self.0.wrapping_add(1)
            }

            /// Undoes [`to_bits`](Self::to_bits). Any number will do, since a kernel checks each handle that it gets.
            #[inline]
            pub const fn from_bits(bits: u32) -> Self {
                Self(bits.wrapping_sub(1))
            }
        }
    };
}

handle! {
    /// A registered action.
    ActionId
}

handle! {
    /// A list of rows that a request can try.
    SetId
}

handle! {
    /// A registered row.
    RowId
}

handle! {
    /// A registered picker.
    PickerId
}
