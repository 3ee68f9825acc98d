//! PGN, PDN, book notation and EPD, as games and as a book. Whatever is read must survive being written.
#![no_main]

use kwet_core::Registry;
use kwet_record::{Book, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let registry = Registry::standard();
    for record in Reader::new(bytes, &registry).flatten() {
        let text = record.to_text(&[]);
        let again = Vec::from_iter(Reader::new(text.as_bytes(), &registry));
        assert!(matches!(&again[..], [Ok(again)] if again.board == record.board), "{text}{again:?}");
    }
    let game = registry.game(["sittuyin", "maya", "kyarkwet-huffing"][bytes.len() % 3]).unwrap();
    Book::new(bytes, &game, &registry).with_max_plies(4).for_each(drop);
});
