//! A table as it is stored: in compressed blocks, each of which is unpacked when it is first needed.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use kwet_store::{Format, Kind};
use serde::{Deserialize, Serialize};
use zlib_rs::{DeflateConfig, InflateConfig, compress_bound, compress_slice, decompress_slice};

use crate::Host;
use crate::table::Cell;

/// The slots of a block.
const BLOCK: usize = 1 << 14;

/// The contents of a table's file.
#[derive(Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TableFile {
    /// Such as `KRvKN`.
    pub ending: String,
    /// The game, and those of its options that bear on the ending.
    pub rules: String,
    /// The most plies of any win.
    pub longest: u16,
    /// Each is the low bytes of its cells, and then the high bytes unless they are all zero, compressed by zlib.
    blocks: Vec<Vec<u8>>,
}

impl Format for TableFile {
    const KIND: Kind = Kind::Table;
    const VERSION: u32 = 1;
}

impl TableFile {
    pub(crate) fn pack(cells: &[AtomicU16], host: &dyn Host) -> TableFile {
        let blocks = Vec::from_iter(cells.chunks(BLOCK).map(|_| OnceLock::new()));
        host.spread(blocks.len(), &|number| {
            blocks[number]
                .get_or_init(|| pack(&cells[number * BLOCK..cells.len().min((number + 1) * BLOCK)]));
        });
        let (blocks, longest): (_, Vec<_>) = blocks.into_iter().filter_map(OnceLock::into_inner).unzip();
        TableFile { blocks, longest: longest.into_iter().max().unwrap_or(0), ..TableFile::default() }
    }

    pub(crate) fn has_slots(&self, slots: usize) -> bool {
        self.blocks.len() == slots.div_ceil(BLOCK)
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.blocks.iter().map(|block| block.len() as u64).sum()
    }
}

/// And the most plies in the block.
fn pack(cells: &[AtomicU16]) -> (Vec<u8>, u16) {
    let (mut bytes, mut last, mut greatest) = (vec![0; 2 * BLOCK], Cell::OPEN, 0);
    for (place, cell) in cells.iter().map(|cell| Cell(cell.load(Relaxed))).enumerate() {
        // Nobody asks for an unused slot, so it holds whatever compresses best.
        if cell != Cell::UNUSED {
            last = if cell == Cell::SAFE { Cell::OPEN } else { cell };
        }
        [bytes[place], bytes[BLOCK + place]] = last.0.to_le_bytes();
        greatest = greatest.max(last.0);
    }
    bytes.truncate(if greatest > 255 { 2 * BLOCK } else { BLOCK });
    let mut packed = vec![0; compress_bound(bytes.len())];
    let packed = compress_slice(&mut packed, &bytes, DeflateConfig::default()).0.to_vec();
    (packed, Cell(greatest).value().plies().unwrap_or(0))
}

pub(crate) struct Packed {
    pub file: TableFile,
    unpacked: Vec<OnceLock<Box<[u8]>>>,
}

impl Packed {
    pub fn new(file: TableFile) -> Packed {
        Packed { unpacked: file.blocks.iter().map(|_| OnceLock::new()).collect(), file }
    }

    /// Frees the memory of the unpacked blocks.
    pub fn shrink(&mut self) {
        self.unpacked.fill_with(OnceLock::new);
    }

    #[inline]
    pub fn get(&self, slot: usize) -> Cell {
        let bytes = self.unpacked[slot / BLOCK].get_or_init(|| {
            let mut bytes = [0; 2 * BLOCK];
            Box::from(
                &*decompress_slice(&mut bytes, &self.file.blocks[slot / BLOCK], InflateConfig::default()).0,
            )
        });
        Cell(u16::from_le_bytes([0, BLOCK].map(|half| bytes.get(half + slot % BLOCK).copied().unwrap_or(0))))
    }
}
