//! The local server behind `kwet play`.

mod connection;

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use hyper::{HeaderMap, Response, StatusCode};
use kwet_play::{Refusal, Site, single_header};

use self::connection::Listener;
use crate::failure::{Failure, Outcome};

/// A server that is listening on 127.0.0.1.
pub struct Server {
    listener: Listener,
    pub port: u16,
}

impl Server {
    /// Takes `port`, or any free one for 0.
    pub fn bind(port: u16) -> Outcome<Server> {
        let listen = || -> io::Result<Server> {
            let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            Ok(Server { port: socket.local_addr()?.port(), listener: Listener::new(socket)? })
        };
        listen().map_err(|error| {
            let is_taken = matches!(error.kind(), ErrorKind::AddrInUse | ErrorKind::PermissionDenied);
            (if is_taken { Failure::BadInput } else { Failure::Other })(format!(
                "cannot listen on port {port}: {error}"
            ))
        })
    }

    /// The address of the page.
    pub fn url(&self) -> String {
        format!("http://{}:{}/", Ipv4Addr::LOCALHOST, self.port)
    }

    /// Answers requests until the process ends.
    pub fn run(self, site: Site) -> ! {
        self.listener.serve(Arc::new(move |request| {
            check_source(request.headers()).map_or_else(Response::from, |()| site.answer(request))
        }))
    }
}

/// Any site that the user visits can make the browser call this server, directly or by pointing a name of its
/// own at 127.0.0.1. The port is not compared with ours, so that a tunnel may change it.
fn check_source(headers: &HeaderMap) -> Result<(), Refusal> {
    let host =
        single_header(headers, "Host")?.ok_or_else(|| Refusal::bad_request("there is no Host header"))?;
    let name =
        host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |cut| cut.0);
    if name != "127.0.0.1" && !name.eq_ignore_ascii_case("localhost") {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "the Host must be 127.0.0.1 or localhost"));
    }
    match single_header(headers, "Origin")? {
        Some(origin) if !origin.eq_ignore_ascii_case(&format!("http://{host}")) => {
            Err(Refusal::new(StatusCode::FORBIDDEN, "pages of another Origin may not call this server"))
        }
        _ => Ok(()),
    }
}
