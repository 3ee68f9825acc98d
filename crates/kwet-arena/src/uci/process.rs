//! A child process that speaks in lines, and can neither block kwet nor outlive its owner.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use kwet_core::{Forfeit, Offence, ProtocolLine, protocol_lines};

use super::message::remark;
use crate::stopwatch::Stopwatch;

/// The longest wait for a line, and so the longest that a request to stop goes unnoticed.
const TICK: Duration = Duration::from_millis(20);
/// Lines read ahead. Beyond this the engine has to wait, so a flood takes no memory.
const BACKLOG: usize = 64;
/// The time that an engine gets to save what it has learned, and leave of its own accord.
const FAREWELL: Duration = Duration::from_secs(5);
const LINES_QUOTED: usize = 5;

/// The last lines that an engine wrote for people, on either pipe. They often say why it failed.
#[derive(Clone, Default)]
struct LastLines(Arc<Mutex<VecDeque<String>>>);

impl LastLines {
    fn keep(&self, text: &str) {
        let mut lines = self.0.lock().expect("nothing panics with this lock");
        if lines.len() == LINES_QUOTED {
            lines.pop_front();
        }
        lines.push_back(Forfeit::excerpt(text));
    }
}

/// Each pipe has a thread of its own, which ends when the pipe closes.
pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<ProtocolLine>,
    last_lines: LastLines,
    is_reaped: bool,
}

impl Process {
    pub fn start(words: &[String]) -> io::Result<Process> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // In a group of its own, a wrapper script can be ended with all that it started. It also keeps a
        // Ctrl-C at the terminal from reaching the engine first and passing for a crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        // CREATE_NEW_PROCESS_GROUP
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x200);
        let mut child = command.spawn()?;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        let (input, commands) = mpsc::channel::<String>();
        let (answers, output) = mpsc::sync_channel(BACKLOG);
        let process = Process { child, input, output, last_lines: LastLines::default(), is_reaped: false };
        let (remarks, errors) = (process.last_lines.clone(), process.last_lines.clone());

        thread::Builder::new()
            .spawn(move || commands.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            protocol_lines(stdout).try_for_each(|line| {
                remark(&line.text).into_iter().for_each(|text| remarks.keep(text));
                answers.send(line)
            })
        })?;
        thread::Builder::new().spawn(move || {
            protocol_lines(stderr)
                .filter(|line| !line.text.is_empty())
                .for_each(|line| errors.keep(&line.text));
        })?;
        Ok(process)
    }

    /// An engine that has closed its input is found out by its silence.
    pub fn send(&self, line: &str) {
        let _ = self.input.send(format!("{line}\n"));
    }

    /// The next line, or `None` if there is none just now.
    pub fn receive(&mut self) -> Result<Option<String>, Forfeit> {
        match self.output.recv_timeout(TICK) {
            Ok(line) if line.is_too_long => {
                Err(Forfeit::new(Offence::LongLine, "it wrote a line over the limit of 64 KB"))
            }
            Ok(line) => Ok(Some(line.text)),
            // Something that the engine started may hold the pipe open after it has gone.
            Err(RecvTimeoutError::Timeout) if matches!(self.child.try_wait(), Ok(None)) => Ok(None),
            Err(_) => Err(self.post_mortem()),
        }
    }

    fn post_mortem(&mut self) -> Forfeit {
        // Its last words and its exit status may lag behind the end of its output.
        thread::sleep(TICK);
        let detail = match self.child.try_wait() {
            Ok(Some(status)) => format!("it ended with {status}"),
            _ => "it closed its output".into(),
        };
        Forfeit::new(Offence::Crash, detail)
    }

    /// `forfeit`, with the engine's last lines.
    pub fn quoted_in(&self, forfeit: Forfeit) -> Forfeit {
        let lines = self.last_lines.0.lock().expect("nothing panics with this lock");
        Forfeit { last_lines: lines.iter().cloned().collect(), ..forfeit }
    }

    /// Ends the process and its group at once.
    pub fn reap(&mut self) {
        if std::mem::replace(&mut self.is_reaped, true) {
            return;
        }
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.is_reaped {
            self.send("quit");
            // This closes its input once that is written, which ends an engine that ignores `quit`.
            self.input = mpsc::channel().0;
            let waiting = Stopwatch::start();
            while waiting.elapsed() < FAREWELL && matches!(self.child.try_wait(), Ok(None)) {
                if self.output.recv_timeout(TICK) == Err(RecvTimeoutError::Disconnected) {
                    thread::sleep(TICK / 10);
                }
            }
            self.reap();
        }
    }
}
