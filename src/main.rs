//! The `caldera` program.

// A large brush allocates thousands of patches a tick, and glibc's allocator makes a system call for most of them.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    caldera::run()
}
