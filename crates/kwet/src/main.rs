//! The `kwet` command.

fn main() -> std::process::ExitCode {
    kwet::run(&kwet::Registry::standard())
}
