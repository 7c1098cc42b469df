//! How a game's structs expose their fields.

use bevy_ecs::component::{Component, Mutable};

use super::{FieldInfo, Scalar, Slot, Value};

/// A component or resource that is part of the state: hashed, saved, recorded and inspectable.
/// Implement it with [`state!`](crate::state!); its methods are not for calling or writing by hand.
pub trait State: Component<Mutability = Mutable> + Default {
    #[doc(hidden)]
    const NAME: &'static str;

    #[doc(hidden)]
    fn describe() -> Vec<FieldInfo>;

    /// Shows every value, in slot order, with fields numbered from `first`.
    #[doc(hidden)]
    fn visit(&self, first: u16, visitor: impl FnMut(Slot, Value));

    /// One value, if the slot is among its own.
    #[doc(hidden)]
    fn read(&self, first: u16, slot: Slot) -> Option<Value<'_>>;

    /// Runs `edit`, then reports each value that it changed, before and after.
    #[doc(hidden)]
    fn watch<R>(
        &mut self,
        first: u16,
        edit: impl FnOnce(&mut Self) -> R,
        report: impl FnMut(Slot, Option<Value>, Option<Value>),
    ) -> R;

    /// Sets one value, or returns false if it does not fit.
    #[doc(hidden)]
    fn load(&mut self, first: u16, slot: Slot, value: &Value) -> bool;
}

/// A field of a [`State`]: a [`Scalar`] or a [`List`](crate::List) of them.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of the state",
    note = "use an integer of fixed width, `bool`, `String`, `Id`, an `Option` or `List` of those, or implement `Scalar`"
)]
pub trait Field {
    /// What must be remembered to tell later what changed.
    type Mark;

    fn describe(&self, name: &str) -> FieldInfo;
    fn visit(&self, field: u16, visitor: &mut impl FnMut(Slot, Value));
    fn read(&self, index: Option<u32>) -> Option<Value<'_>>;
    fn mark(&mut self) -> Self::Mark;
    fn report(
        &mut self,
        field: u16,
        mark: Self::Mark,
        report: &mut impl FnMut(Slot, Option<Value>, Option<Value>),
    );
    fn load(&mut self, index: Option<u32>, value: &Value) -> bool;
}

impl<T: Scalar> Field for T {
    type Mark = T;

    fn describe(&self, name: &str) -> FieldInfo {
        FieldInfo::new(name, T::KIND, false)
    }

    #[inline(always)]
    fn visit(&self, field: u16, visitor: &mut impl FnMut(Slot, Value)) {
        visitor(Slot { field, index: None }, self.to_value());
    }

    fn read(&self, index: Option<u32>) -> Option<Value<'_>> {
        index.is_none().then(|| self.to_value())
    }

    #[inline(always)]
    fn mark(&mut self) -> T {
        self.clone()
    }

    #[inline(always)]
    fn report(
        &mut self,
        field: u16,
        before: T,
        report: &mut impl FnMut(Slot, Option<Value>, Option<Value>),
    ) {
        if before != *self {
            report(Slot { field, index: None }, Some(before.to_value()), Some(self.to_value()));
        }
    }

    fn load(&mut self, index: Option<u32>, value: &Value) -> bool {
        T::from_value(value).filter(|_| index.is_none()).map(|loaded| *self = loaded).is_some()
    }
}

/// Makes a struct [`State`], given all of its fields; leaving one out does not compile.
///
/// ```
/// use tickwright_core::prelude::*;
///
/// #[derive(Component, Default)]
/// struct Position { x: i32, y: i32 }
/// state!(Position { x, y });
/// ```
///
/// ```compile_fail
/// use tickwright_core::prelude::*;
///
/// #[derive(Component, Default)]
/// struct Position { x: i32, y: i32 }
/// state!(Position { x });
/// ```
#[macro_export]
macro_rules! state {
    ($type:ident { $($field:ident),+ $(,)? }) => {
        impl $crate::State for $type {
            const NAME: &'static str = stringify!($type);

            fn describe() -> Vec<$crate::FieldInfo> {
                let Self { $($field),+ } = &Self::default();
                vec![$($crate::Field::describe($field, stringify!($field))),+]
            }

            #[inline(always)]
            fn visit(&self, first: u16, mut visitor: impl FnMut($crate::Slot, $crate::Value)) {
                let mut number = first.wrapping_sub(1);
                $(
                    number = number.wrapping_add(1);
                    $crate::Field::visit(&self.$field, number, &mut visitor);
                )+
            }

            fn read(&self, first: u16, slot: $crate::Slot) -> Option<$crate::Value<'_>> {
                let mut number = first.wrapping_sub(1);
                $(
                    number = number.wrapping_add(1);
                    if slot.field == number {
                        return $crate::Field::read(&self.$field, slot.index);
                    }
                )+
                None
            }

            #[inline(always)]
            fn watch<R>(
                &mut self,
                first: u16,
                edit: impl FnOnce(&mut Self) -> R,
                mut report: impl FnMut($crate::Slot, Option<$crate::Value>, Option<$crate::Value>),
            ) -> R {
                $(let $field = $crate::Field::mark(&mut self.$field);)+
                let result = edit(self);
                let mut number = first.wrapping_sub(1);
                $(
                    number = number.wrapping_add(1);
                    $crate::Field::report(&mut self.$field, number, $field, &mut report);
                )+
                result
            }

            fn load(&mut self, first: u16, slot: $crate::Slot, value: &$crate::Value) -> bool {
                let mut number = first.wrapping_sub(1);
                $(
                    number = number.wrapping_add(1);
                    if slot.field == number {
                        return $crate::Field::load(&mut self.$field, slot.index, value);
                    }
                )+
                false
            }
        }
    };
}
