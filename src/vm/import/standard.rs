//! Which modules belong to the standard library.

use super::finder::{self, EMBEDDED};
use crate::prelude::*;
use crate::run::settings;

/// The modules of the 2.7 library that are written in Python and not embedded.
pub(super) const IN_THE_LIBRARY: &str = "\
    BaseHTTPServer Bastion CGIHTTPServer ConfigParser Cookie DocXMLRPCServer HTMLParser MimeWriter \
    SimpleHTTPServer SimpleXMLRPCServer SocketServer UserList UserString _abcoll _pyio _threading_local \
    _weakrefset aifc anydbm argparse asynchat asyncore audiodev bdb binhex cProfile calendar cgi cgitb chunk cmd \
    code codeop colorsys commands compileall compiler cookielib csv decimal difflib dircache distutils doctest dumbdbm \
    dummy_thread dummy_threading email filecmp fileinput formatter fpformat ftplib genericpath gettext gzip \
    htmlentitydefs htmllib httplib ihooks imaplib imghdr importlib imputil inspect lib2to3 locale logging macpath \
    mailbox mailcap markupbase mhlib mimetools mimetypes mimify modulefinder multifile mutex netrc nntplib ntpath \
    nturl2path optparse pdb pickletools pipes pkgutil platform plistlib popen2 poplib posixfile profile pstats pty \
    py_compile pyclbr pydoc quopri repr rexec rfc822 rlcompleter robotparser runpy sched sets sgmllib shelve shlex \
    shutil site smtpd smtplib sndhdr sre sre_compile sre_constants sre_parse statvfs stringold stringprep subprocess \
    sunau symbol symtable sysconfig tabnanny tarfile telnetlib tempfile test this timeit token tokenize \
    trace tty unittest urllib urllib2 urlparse user uu uuid wave webbrowser whichdb wsgiref xdrlib xml xmllib \
    xmlrpclib zipfile multiprocessing socket";

pub(super) fn is_among(names: &str, name: &[u8]) -> bool {
    names.split(' ').any(|known| known.as_bytes() == name)
}

/// Whether these are the globals of an embedded module, or of one from a real library.
pub fn is_standard_module(globals: &Dict) -> bool {
    let text = |name| globals.get_name(name).and_then(|text| text.get_ref::<Str>());
    let Some((module, file)) = text(name!("__name__")).zip(text(name!("__file__"))) else { return false };
    if file.starts_with(EMBEDDED) {
        return true;
    }
    let package = module.split(|&byte| byte == b'.').next().unwrap_or_default();
    let has_standard_name = is_among(IN_THE_LIBRARY, package) || finder::find_embedded(package).is_some();
    let holds_library = |folder: &[u8]| {
        let has = |name: &[u8]| finder::status(&[folder, name].concat()).is_some();
        file.starts_with(folder) && (has(b"/os.py") || has(b"/os.pyc") || has(b"/os.pyo"))
    };
    // A container has the library and the program side by side.
    let is_in_container = globals.get_name(name!("__loader__")).is_some();
    let import_path = &settings().run.import_path;
    has_standard_name
        && (is_in_container || import_path.iter().any(|folder| holds_library(folder.as_os_str().as_encoded_bytes())))
}
