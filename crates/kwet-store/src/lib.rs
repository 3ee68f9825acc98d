//! The envelope around kwet's binary files, writing that survives a crash, and locks on folders.
//!
//! A file is 8 bytes of magic, the format version (4 bytes), the payload's length (8 bytes) and its CRC-32
//! (4 bytes), all little-endian, then the payload in bincode's standard encoding.

mod atomic;
mod envelope;
mod error;
mod folder;
mod kind;
mod lock;

pub use atomic::{UNFINISHED_SUFFIX, stream_atomically, write_atomically};
pub use envelope::{Format, Header, Payload, decode, encode, load};
pub use error::{Fault, FileError};
pub use folder::stray_entry;
pub use kind::Kind;
pub use lock::Lock;
