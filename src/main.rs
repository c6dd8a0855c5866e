//! The `morabaraba` command.

fn main() -> std::process::ExitCode {
    morabaraba::run_command_line()
}
