//! Players and matches for kwet.
