//! One conversation with a front end, in either protocol.

use std::io::{self, Read, Write};

use kwet_core::PlayerConfig;

use crate::inbox::{Inbox, split_word};
use crate::outbox::Outbox;
use crate::session::Session;
use crate::{Startup, uci, xboard};

/// Speaks the XBoard protocol after the command `xboard`, and UCI at first or after `uci`, until `quit` or the
/// end of the input. `player` is the start-up player, loaded without its tables under the rules that hold until the front end sets others.
///
/// Bad input is answered on `output`. A thread reads `input`, and ends when that does.
///
/// # Errors
/// If `output` cannot be written.
pub fn serve(
    player: PlayerConfig,
    startup: Startup<'_>,
    input: impl Read + Send + 'static,
    output: &mut dyn Write,
) -> io::Result<()> {
    let mut inbox = Inbox::new(input)?;
    let Some(first) = inbox.next() else { return Ok(()) };
    let mut is_xboard = matches!(split_word(&first.text).0, "xboard" | "protover");
    inbox.put_back(first);
    let mut session = Session::new(player, startup, inbox, Outbox { output, remark_prefix: "", error: None });
    loop {
        session.out.remark_prefix = if is_xboard { "#" } else { "info string" };
        let run = if is_xboard { xboard::run } else { uci::run };
        let Some(greeting) = run(&mut session) else { break };
        session.inbox.put_back(greeting);
        is_xboard = !is_xboard;
    }
    session.out.error.map_or(Ok(()), Err)
}
