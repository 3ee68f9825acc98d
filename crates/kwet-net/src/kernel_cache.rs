//! Where compiled kernels are kept. burn compiles them when they are first used, which takes many seconds.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// Call it before the card is used. `card` must name all that a compiled kernel depends on, since machines with other
/// cards and toolkits may share the home folder.
#[cfg(any(feature = "cuda", feature = "wgpu"))]
pub(crate) fn keep_for(card: &str) {
    use burn_cubecl::cubecl::config::cache::CacheConfig;
    use burn_cubecl::cubecl::config::{CubeClRuntimeConfig, RuntimeConfig};

    CubeClRuntimeConfig::storage().lock().get_or_insert_with(|| {
        let mut config = CubeClRuntimeConfig::from_current_dir().override_from_env();
        config.compilation.cache =
            dirs::cache_dir().and_then(|root| folder(&root, card)).map(CacheConfig::File);
        config.into()
    });
}

/// `None` if it cannot be written, which burn would not survive.
fn folder(root: &Path, card: &str) -> Option<PathBuf> {
    let name = card.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
    let folder = root.join("kwet").join("kernels").join(name);
    (fs::create_dir_all(&folder).is_ok() && is_writable(&folder)).then_some(folder)
}

fn is_writable(path: &Path) -> bool {
    match fs::read_dir(path) {
        Ok(entries) => {
            tempfile::tempfile_in(path).is_ok() && entries.flatten().all(|entry| is_writable(&entry.path()))
        }
        Err(_) => File::options().append(true).open(path).is_ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_card_and_toolkit_has_its_own_folder_and_one_that_cannot_be_made_is_done_without() {
        let root = tempfile::tempdir().unwrap();
        let folders = ["H100 cuda 13.0", "A100 cuda 13.0", "H100 cuda 12.4"]
            .map(|card| folder(root.path(), card).unwrap());
        assert!(
            folders[0] != folders[1]
                && folders[0] != folders[2]
                && folders.iter().all(|folder| folder.is_dir())
        );
        fs::write(root.path().join("file"), "").unwrap();
        assert_eq!(folder(&root.path().join("file"), "H100"), None);
    }
}
