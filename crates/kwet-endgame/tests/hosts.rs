//! Which tables are saved under which names, and what they give when loaded again.

use std::collections::BTreeMap;
use std::sync::Mutex;

use kwet_endgame::{Clocks, Host, InMemory, TableError, TableFile, Tables};
use kwet_game::Game;
use kwet_sittuyin::Sittuyin;

#[derive(Default)]
struct Files(Mutex<BTreeMap<String, Vec<u8>>>);

impl Host for Files {
    fn load(&self, name: &str) -> Option<TableFile> {
        kwet_store::decode(self.0.lock().unwrap().get(name)?).ok()
    }

    fn save(&self, name: &str, table: &TableFile) -> Result<(), TableError> {
        assert!(
            self.0.lock().unwrap().insert(name.into(), kwet_store::encode(table)).is_none(),
            "{name} again"
        );
        Ok(())
    }
}

#[test]
fn rules_share_a_table_only_where_it_has_the_same_values() {
    let files = Files::default();
    for (rules, clocks, new_files) in [
        ("sittuyin", Clocks::Obeyed, 3),
        ("sittuyin-curtain:repetitions=9", Clocks::Ignored, 0),
        ("sittuyin-falkener", Clocks::Ignored, 2),
        ("sittuyin-falkener", Clocks::Obeyed, 0),
        // A promotion now leads to wins that take too long.
        ("sittuyin-falkener:quiet_plies=20", Clocks::Obeyed, 1),
        ("sittuyin-falkener:counting=true", Clocks::Obeyed, 3),
        ("sittuyin-falkener:stalemate=draw", Clocks::Obeyed, 3),
    ] {
        let (game, before) = (Sittuyin::named(rules).unwrap(), files.0.lock().unwrap().len());
        let counts = |host: &dyn Host| {
            let mut tables = Tables::new(&game, clocks).unwrap();
            let ending = tables.material("KPvK").unwrap();
            tables.fetch(&[ending], host).unwrap();
            tables.counts(ending, host).unwrap()
        };
        let expected = counts(&InMemory);
        assert!(counts(&files) == expected && counts(&files) == expected, "{rules}");
        assert_eq!(files.0.lock().unwrap().len() - before, new_files, "{rules}");
    }
}

#[test]
fn a_stopped_build_leaves_no_half_solved_table() {
    struct Stopped;
    impl Host for Stopped {
        fn is_stopped(&self) -> bool {
            true
        }
    }
    let game = Sittuyin::named("sittuyin").unwrap();
    let mut tables = Tables::new(&game, Clocks::Obeyed).unwrap();
    assert!(matches!(tables.fetch(&tables.up_to(3), &Stopped), Err(TableError::Interrupted)));
    assert_eq!(tables.size().0, 0);
}
