//! Keeping two processes out of one folder.
//!
//! The system's lock on a file is best, since it ends with its process. Some cluster file systems have none. There a
//! process leaves a *claim*, an empty file named after its host and its id, and then looks for the claims of others.
//! Of two that start together at least one sees the other, so they never both go on.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::{Fault, FileError};

/// A folder's lock, held until this is dropped or the process ends.
#[derive(Debug)]
pub struct Lock {
    /// Removed on dropping.
    litter: Vec<PathBuf>,
    file: Option<File>,
}

impl Lock {
    /// Locks `folder` by its file `name`, which is made if need be, and stays.
    ///
    /// # Errors
    /// [`Fault::Locked`] if another process has the lock, or else why it cannot be taken.
    pub fn take(folder: &Path, name: &str) -> Result<Lock, FileError> {
        Lock::take_by(folder, name, File::try_lock)
    }

    /// As [`Self::take`], but the file goes when the lock does.
    ///
    /// # Errors
    /// The same.
    pub fn take_briefly(folder: &Path, name: &str) -> Result<Lock, FileError> {
        let mut lock = Lock::take(folder, name)?;
        lock.litter.insert(0, folder.join(name));
        Ok(lock)
    }

    /// As [`Self::take_briefly`], but while another process has the lock, it tries again for as long as `goes_on` says.
    ///
    /// # Errors
    /// The same.
    pub fn wait_for(folder: &Path, name: &str, mut goes_on: impl FnMut() -> bool) -> Result<Lock, FileError> {
        loop {
            match Lock::take_briefly(folder, name) {
                Err(FileError { fault: Fault::Locked(_), .. }) if goes_on() => {
                    std::thread::sleep(std::time::Duration::from_millis(50));
                }
                lock => return lock,
            }
        }
    }

    fn take_by(
        folder: &Path,
        name: &str,
        try_lock: fn(&File) -> Result<(), TryLockError>,
    ) -> Result<Lock, FileError> {
        let path = folder.join(name);
        let unwritable = |error| Fault::Unwritable(error).at(&path);
        let mut options = File::options();
        // FILE_SHARE_READ and FILE_SHARE_WRITE, so that nobody can remove it while it is open here.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0x1 | 0x2);
        let file = options.write(true).create(true).truncate(false).open(&path).map_err(unwritable)?;
        let own_claim = match try_lock(&file) {
            Ok(()) if !is_removed(&file) => None,
            Ok(()) | Err(TryLockError::WouldBlock) => {
                return Err(Fault::Locked("another kwet".into()).at(folder));
            }
            Err(TryLockError::Error(error)) => Some(claim(folder, name, error).map_err(unwritable)?),
        };
        let lock = Lock { litter: Vec::from_iter(own_claim), file: Some(file) };
        // Even with the system's lock, since another machine may have mounted the folder without such locks.
        match lock.rival(folder, name).map_err(unwritable)? {
            Some(rival) => Err(Fault::Locked(rival).at(folder)),
            None => Ok(lock),
        }
    }

    /// Describes a claim that may still stand, and clears away those that cannot.
    fn rival(&self, folder: &Path, name: &str) -> io::Result<Option<String>> {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let Some((host, id)) = claimant(&path, name).filter(|_| !self.litter.contains(&path)) else {
                continue;
            };
            if !has_ended(host, id) {
                return Ok(Some(format!(
                    "process {id} on {host}. If that has ended, delete {}",
                    path.display()
                )));
            }
            let _ = fs::remove_file(&path);
        }
        Ok(None)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Elsewhere the file must go while the lock is still held.
        self.file.take_if(|_| cfg!(windows));
        self.litter.iter().for_each(|path| drop(fs::remove_file(path)));
    }
}

/// The host and the process, if `path` is a claim on the lock `name`.
fn claimant<'a>(path: &'a Path, name: &str) -> Option<(&'a str, i32)> {
    let (host, id) = path.file_name()?.to_str()?.strip_prefix(name)?.strip_prefix('.')?.rsplit_once('.')?;
    Some((host, id.parse().ok().filter(|&id| id > 0)?))
}

#[cfg(unix)]
use unix::{claim, has_ended, is_removed};

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::MetadataExt;

    use rustix::io::Errno;
    use rustix::process::{Pid, test_kill_process};

    use super::*;

    pub fn host() -> String {
        rustix::system::uname().nodename().to_string_lossy().into_owned()
    }

    pub fn claim(folder: &Path, name: &str, _why: io::Error) -> io::Result<PathBuf> {
        let path = folder.join(format!("{name}.{}.{}", host(), std::process::id()));
        File::create(&path).map(|_| path)
    }

    /// That can be known only of a process on this machine.
    pub fn has_ended(its_host: &str, id: i32) -> bool {
        its_host == host() && Pid::from_raw(id).is_some_and(|id| test_kill_process(id) == Err(Errno::SRCH))
    }

    /// Whether its last holder removed it after it was opened here, so that nobody else can see its lock.
    pub fn is_removed(file: &File) -> bool {
        file.metadata().is_ok_and(|file| file.nlink() == 0)
    }
}

#[cfg(not(unix))]
use other::{claim, has_ended, is_removed};

/// Every file system of Windows has locks.
#[cfg(not(unix))]
mod other {
    use super::*;

    pub fn claim(_folder: &Path, _name: &str, why: io::Error) -> io::Result<PathBuf> {
        Err(why)
    }

    pub fn has_ended(_host: &str, _id: i32) -> bool {
        false
    }

    pub fn is_removed(_file: &File) -> bool {
        false
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn without_flock(folder: &Path) -> Result<Lock, FileError> {
        Lock::take_by(folder, "lock", |_| Err(TryLockError::Error(io::ErrorKind::Unsupported.into())))
    }

    fn entries(folder: &Path) -> usize {
        fs::read_dir(folder).unwrap().count()
    }

    #[test]
    fn a_lock_keeps_others_out_until_it_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let first = Lock::take_briefly(folder.path(), "lock").unwrap();
        assert!(matches!(Lock::take_briefly(folder.path(), "lock").unwrap_err().fault, Fault::Locked(_)));
        assert_eq!(entries(folder.path()), 1);
        drop(first);
        assert_eq!(entries(folder.path()), 0);
    }

    #[test]
    fn without_flock_a_claim_keeps_others_out() {
        let folder = tempfile::tempdir().unwrap();
        let first = without_flock(folder.path()).unwrap();
        let refusal = Lock::take(folder.path(), "lock").unwrap_err().to_string();
        assert!(refusal.contains(&format!("process {}", std::process::id())), "{refusal}");
        drop(first);
        assert_eq!(entries(folder.path()), 1);
    }

    #[test]
    fn a_claim_lapses_only_if_its_process_is_known_to_have_ended() {
        let folder = tempfile::tempdir().unwrap();
        File::create(folder.path().join(format!("lock.{}.{}", unix::host(), i32::MAX))).unwrap();
        drop(without_flock(folder.path()).unwrap());
        assert_eq!(entries(folder.path()), 1);

        File::create(folder.path().join(format!("lock.node7.example.{}", i32::MAX))).unwrap();
        assert!(
            without_flock(folder.path())
                .unwrap_err()
                .to_string()
                .contains("on node7.example. If that has ended")
        );
        assert_eq!(entries(folder.path()), 2);
    }
}
