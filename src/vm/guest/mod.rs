//! The system that a program sees, which is Linux on x86-64 whatever the VM runs on.
//!
//! Requests and their answers use these numbers, and a host translates them.

pub mod errno;

/// Defines constants, and `ALL` to list them by name for a native module.
macro_rules! constants {
    ($($name:ident = $number:literal)*) => {
        $(pub const $name: i32 = $number;)*
        pub const ALL: &[(&str, i32)] = &[$((stringify!($name), $name)),*];
    };
}

/// The flags of `open` and `access`.
pub mod flags {
    /// The bits that choose among `O_RDONLY`, `O_WRONLY` and `O_RDWR`.
    pub const O_ACCMODE: i32 = 3;

    constants! {
        O_RDONLY = 0 O_WRONLY = 1 O_RDWR = 2 O_CREAT = 0o100 O_EXCL = 0o200 O_NOCTTY = 0o400 O_TRUNC = 0o1000
        O_APPEND = 0o2000 O_NONBLOCK = 0o4000 O_NDELAY = 0o4000 O_DSYNC = 0o10000 O_LARGEFILE = 0
        O_DIRECTORY = 0o200000 O_NOFOLLOW = 0o400000 O_SYNC = 0o4010000
        F_OK = 0 X_OK = 1 W_OK = 2 R_OK = 4
    }
}

/// From where `lseek` counts.
pub mod whence {
    pub const SEEK_SET: i32 = 0;
    pub const SEEK_CUR: i32 = 1;
    pub const SEEK_END: i32 = 2;
}

/// The kind of a file, in its mode.
pub mod kind {
    /// The bits of a mode that hold the kind.
    pub const S_IFMT: u32 = 0o170000;
    pub const S_IFIFO: u32 = 0o010000;
    pub const S_IFCHR: u32 = 0o020000;
    pub const S_IFDIR: u32 = 0o040000;
    pub const S_IFREG: u32 = 0o100000;
    pub const S_IFLNK: u32 = 0o120000;
}

/// The numbers of signals.
pub mod signals {
    constants! {
        SIGHUP = 1 SIGINT = 2 SIGQUIT = 3 SIGILL = 4 SIGTRAP = 5 SIGABRT = 6 SIGIOT = 6 SIGBUS = 7 SIGFPE = 8
        SIGKILL = 9 SIGUSR1 = 10 SIGSEGV = 11 SIGUSR2 = 12 SIGPIPE = 13 SIGALRM = 14 SIGTERM = 15 SIGCHLD = 17
        SIGCLD = 17 SIGCONT = 18 SIGSTOP = 19 SIGTSTP = 20 SIGTTIN = 21 SIGTTOU = 22 SIGURG = 23 SIGXCPU = 24
        SIGXFSZ = 25 SIGVTALRM = 26 SIGPROF = 27 SIGWINCH = 28 SIGIO = 29 SIGPOLL = 29 SIGPWR = 30 SIGSYS = 31
        SIGRTMIN = 34 SIGRTMAX = 64 NSIG = 65
    }
}

/// The longest path, with the zero that ends it in C.
pub const PATH_MAX: usize = 4096;
