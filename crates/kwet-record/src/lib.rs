//! PGN, PDN and book notation for kwet's games.
