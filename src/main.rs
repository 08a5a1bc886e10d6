fn main() -> std::process::ExitCode {
    samplescope::cli::main()
}
