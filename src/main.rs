//! The `caldera` program.

// A large brush makes thousands of patches a tick, and glibc goes to the kernel for most of them.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    caldera::run()
}
