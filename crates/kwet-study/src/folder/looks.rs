//! The times that a study has reported. Each size that it reports at is a *look*, and spends some of the risk of error.

use std::fs;

use kwet_stats::Level;
use kwet_store::{Fault, write_atomically};

use super::{FolderError, SETTINGS, SIZE, StudyFolder};
use crate::finding::CHECK_GAMES;

const LOOKS: &str = "looks";
const RESULTS: [&str; 5] = ["csv", "html", "json", "pdn", "pgn"];

impl StudyFolder {
    /// The earlier looks. kwet 0.1 kept no list, but left a report.
    fn looks(&self) -> Result<Vec<String>, FolderError> {
        let unlisted = || Vec::from_iter(self.path.join("report.html").exists().then(String::new));
        Ok(self.recall(LOOKS)?.unwrap_or_else(unlisted))
    }

    /// `extent` is all that the study's figures depend on besides its settings, such as the number of games.
    fn look(&self, extent: &str) -> String {
        format!("{} {extent}", self.settings[SIZE])
    }

    /// The level of each family of intervals, if the study reports at this extent.
    pub(crate) fn level(&self, extent: &str) -> Result<Level, FolderError> {
        let (looks, look) = (self.looks()?, self.look(extent));
        Ok(Level::NINETY_FIVE
            .at_look(1 + looks.iter().position(|earlier| *earlier == look).unwrap_or(looks.len())))
    }

    /// Before a new look replaces them, copies the last one's results to `earlier/`.
    pub(crate) fn keep_results(&self, extent: &str) -> Result<(), FolderError> {
        let looks = self.looks()?;
        if looks.is_empty() || looks.contains(&self.look(extent)) {
            return Ok(());
        }
        let folder = self.path.join("earlier").join(looks.len().to_string());
        fs::create_dir_all(&folder).map_err(|error| Fault::Unwritable(error).at(&folder))?;
        for entry in
            fs::read_dir(&self.path).map_err(|error| Fault::Unreadable(error).at(&self.path))?.flatten()
        {
            let (file, copy) = (entry.path(), folder.join(entry.file_name()));
            if file.extension().is_some_and(|end| RESULTS.iter().any(|ours| end == *ours)) && !copy.exists() {
                write_atomically(
                    &copy,
                    &fs::read(&file).map_err(|error| Fault::Unreadable(error).at(&file))?,
                )?;
            }
            // The new look may have nothing to check.
            if file.file_prefix().is_some_and(|name| name == CHECK_GAMES) && copy.exists() {
                fs::remove_file(&file).map_err(|error| Fault::Unwritable(error).at(&file))?;
            }
        }
        Ok(())
    }

    /// Notes that the study has reached its size, and is about to report at this extent.
    pub(crate) fn record_look(&self, extent: &str) -> Result<(), FolderError> {
        let (mut looks, look) = (self.looks()?, self.look(extent));
        if !looks.contains(&look) {
            looks.push(look);
            self.record(LOOKS, &looks)?;
        }
        self.write(SETTINGS, format!("{:#}\n", self.settings)).map(drop)
    }
}
