//! Sittuyin (Burmese chess) rules on bitboards.
