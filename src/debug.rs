//! `Debug` for types that hold closures.

/// Implements `Debug` with the listed fields only. A derive would ask it of the closure too, and
/// no closure has it.
macro_rules! debug_only {
    ($name:ident<$($param:ident $(: $bound:path)?),*> { $($field:ident: $kind:ty),* }) => {
        impl<$($param $(: $bound)?),*> std::fmt::Debug for $name<$($param),*>
        where
            $($kind: std::fmt::Debug,)*
        {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name))
                    $(.field(stringify!($field), &self.$field))*
                    .finish_non_exhaustive()
            }
        }
    };
}
