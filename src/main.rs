//! The `firemaze` binary.

fn main() -> std::process::ExitCode {
    firemaze::cli::main()
}
