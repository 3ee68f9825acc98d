//! Kyar Kwet (Myanmar checkers) rules on bitboards.
