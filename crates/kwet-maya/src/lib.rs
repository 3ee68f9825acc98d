//! Maya Chess and orthodox chess rules on bitboards.
