//! Redcode source to a [`Warrior`](crate::Warrior).
