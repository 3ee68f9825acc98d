//! The header around every payload, and reading each version of a format.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Fault, FileError, Kind};

const HEADER_BYTES: usize = 24;
const MAX_BYTES: usize = 2_000_000_000;

/// The contents of one kind of file, as this kwet writes them.
///
/// A change to the fields raises [`Self::VERSION`]. The old fields then become a struct of their own, which
/// [`Self::migrate`] reads and converts.
pub trait Format: Sized {
    /// What the file holds.
    const KIND: Kind;
    /// The version that is written.
    const VERSION: u32;

    /// Reads a file of an earlier `version`.
    ///
    /// # Errors
    /// If the payload is damaged.
    fn migrate(version: u32, _payload: Payload<'_>) -> Result<Self, Fault> {
        Err(Fault::Damaged(format!("there is no format version {version}")))
    }
}

/// The verified bytes after a header.
pub struct Payload<'a>(&'a [u8]);

impl Payload<'_> {
    /// Decodes all the bytes.
    ///
    /// # Errors
    /// If they are not one `T`.
    pub fn read<T: DeserializeOwned>(self) -> Result<T, Fault> {
        use bincode::error::DecodeError::{LimitExceeded, UnexpectedEnd};
        match bincode::serde::decode_from_slice(self.0, bincode::config::standard().with_limit::<MAX_BYTES>())
        {
            Ok((value, used)) if used == self.0.len() => Ok(value),
            Ok(_) => Err(Fault::Damaged("bytes follow its contents".into())),
            Err(LimitExceeded | UnexpectedEnd { .. }) => {
                Err(Fault::Damaged("a length inside it exceeds the file".into()))
            }
            Err(error) => Err(Fault::Damaged(error.to_string())),
        }
    }
}

/// The first bytes of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// What the file holds.
    pub kind: Kind,
    /// Its format version.
    pub version: u32,
    length: u64,
    checksum: u32,
}

impl Header {
    /// Reads only the header of the file at `path`.
    ///
    /// # Errors
    /// If it cannot be read, or is not kwet's.
    pub fn read(path: &Path) -> Result<Header, FileError> {
        read_up_to(path, HEADER_BYTES).and_then(|bytes| Header::parse(&bytes)).map_err(|fault| fault.at(path))
    }

    fn parse(bytes: &[u8]) -> Result<Header, Fault> {
        let kinds = [
            Kind::Model,
            Kind::Shard,
            Kind::Checkpoint,
            Kind::Journal,
            Kind::Recipe,
            Kind::Table,
            Kind::Book,
        ];
        let kind = kinds.into_iter().find(|kind| bytes.starts_with(kind.magic())).ok_or(Fault::Foreign)?;
        let header =
            bytes.get(..HEADER_BYTES).ok_or_else(|| Fault::Damaged("its header is cut short".into()))?;
        let field =
            |from: usize, to| header[from..to].iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte));
        let (version, length, checksum) = (field(8, 12) as u32, field(12, 20), field(20, 24) as u32);
        Ok(Header { kind, version, length, checksum })
    }
}

fn read_up_to(path: &Path, limit: usize) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit as u64).read_to_end(&mut bytes))
        .map_err(Fault::Unreadable)?;
    Ok(bytes)
}

/// `payload` in its envelope.
pub fn encode<T: Format + Serialize>(payload: &T) -> Vec<u8> {
    let payload =
        bincode::serde::encode_to_vec(payload, bincode::config::standard()).expect("plain data encodes");
    let (length, checksum) = (payload.len() as u64, crc32fast::hash(&payload));
    [
        &T::KIND.magic()[..],
        &T::VERSION.to_le_bytes(),
        &length.to_le_bytes(),
        &checksum.to_le_bytes(),
        &payload,
    ]
    .concat()
}

/// The payload of a file's bytes.
///
/// # Errors
/// If they are not a whole, undamaged file of this kind, in a known version.
pub fn decode<T: Format + DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    let header = Header::parse(bytes)?;
    let payload = &bytes[HEADER_BYTES..];
    if header.kind != T::KIND {
        return Err(Fault::WrongKind { found: header.kind, wanted: T::KIND });
    }
    if header.version > T::VERSION {
        return Err(Fault::Newer { found: header.version, known: T::VERSION });
    }
    if header.length != payload.len() as u64 {
        let problem =
            format!("its header gives a length of {} bytes, and {} follow", header.length, payload.len());
        return Err(Fault::Damaged(problem));
    }
    if header.checksum != crc32fast::hash(payload) {
        return Err(Fault::Damaged("its checksum does not match".into()));
    }
    if header.version == T::VERSION {
        Payload(payload).read()
    } else {
        T::migrate(header.version, Payload(payload))
    }
}

/// Reads and verifies the file at `path`.
///
/// # Errors
/// Names the file and the cause.
pub fn load<T: Format + DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    if fs::metadata(path).is_ok_and(|file| file.len() > MAX_BYTES as u64) {
        return Err(Fault::TooLarge.at(path));
    }
    Header::read(path)?;
    read_up_to(path, MAX_BYTES).and_then(|bytes| decode(&bytes)).map_err(|fault| fault.at(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize, Serialize)]
    struct First(String, Vec<i16>);

    impl Format for First {
        const KIND: Kind = Kind::Model;
        const VERSION: u32 = 1;
    }

    /// Any payload under a model's header.
    #[derive(Serialize)]
    struct Forged<T>(T);

    impl<T> Format for Forged<T> {
        const KIND: Kind = Kind::Model;
        const VERSION: u32 = 1;
    }

    fn refusal(bytes: &[u8]) -> String {
        decode::<First>(bytes).unwrap_err().to_string()
    }

    #[test]
    fn every_cut_and_every_flipped_bit_is_caught() {
        let payload = First("kwet".to_owned(), vec![1, -300]);
        let bytes = encode(&payload);
        assert_eq!(decode::<First>(&bytes).unwrap(), payload);
        for bit in 0..bytes.len() * 8 {
            let mut flipped = bytes.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert!(!refusal(&flipped).is_empty() && !refusal(&bytes[..bit / 8]).is_empty());
        }
    }

    #[test]
    fn a_refusal_names_the_cause() {
        assert!(refusal(b"PK\x03\x04").contains("not a file of kwet's"));
        assert!(refusal(&[b"KWETSHRD", &encode(&Forged(0))[8..]].concat()).contains("a shard, not a model"));
        let mut newer = encode(&Forged(0));
        newer[8] = 9;
        assert!(refusal(&newer).contains("format version 9"));
        assert!(refusal(&encode(&Forged(u64::MAX))).contains("exceeds the file"));
        assert!(refusal(&encode(&Forged(("", 1_u64 << 40)))).contains("exceeds the file"));
    }

    #[test]
    fn a_file_over_the_limit_is_refused_unread() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(MAX_BYTES as u64 + 1).unwrap();
        assert!(matches!(load::<First>(file.path()).unwrap_err().fault, Fault::TooLarge));
    }

    #[test]
    fn each_version_is_read_by_its_own_reader() {
        #[derive(Debug, PartialEq, serde::Deserialize, Serialize)]
        struct Second(Vec<i16>);
        impl Format for Second {
            const KIND: Kind = Kind::Model;
            const VERSION: u32 = 2;
            fn migrate(_version: u32, payload: Payload<'_>) -> Result<Second, Fault> {
                payload.read().map(|First(_, weights)| Second(weights))
            }
        }
        let (first, second) = (encode(&First("kwet".into(), vec![7])), encode(&Second(vec![7])));
        assert_eq!(
            [decode::<Second>(&first).unwrap(), decode(&second).unwrap()],
            [Second(vec![7]), Second(vec![7])]
        );
        assert!(refusal(&second).contains("format version 2, and this kwet reads up to 1"));
    }
}
