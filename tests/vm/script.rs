//! Runs a short script in a scratch folder.

use crate::support::{Ran, Scratch};

impl Scratch {
    /// Runs `source` as `app/main.py`, so that the rest of the folder lies outside the program's own.
    pub fn script(&self, options: &str, source: &str) -> Ran {
        self.write_script(source);
        self.run(&["run"].into_iter().chain(options.split_whitespace()).chain(["app/main.py"]).collect::<Vec<_>>())
    }

    pub fn write_script(&self, source: &str) {
        std::fs::create_dir_all(self.path("app")).unwrap();
        std::fs::write(self.path("app/main.py"), source).unwrap();
    }
}

pub fn script(options: &str, source: &str) -> Ran {
    Scratch::with(&[]).script(options, source)
}
