//! Advice for a program that ends because it lacks a standard module.

use super::finder;
use crate::prelude::*;

/// The modules of the 2.7 library that are written in Python and not embedded.
const IN_THE_LIBRARY: &str = "\
    BaseHTTPServer Bastion CGIHTTPServer ConfigParser Cookie DocXMLRPCServer HTMLParser MimeWriter Queue \
    SimpleHTTPServer SimpleXMLRPCServer SocketServer UserList UserString _abcoll _pyio _threading_local \
    _weakrefset aifc anydbm argparse asynchat asyncore audiodev bdb binhex cProfile calendar cgi cgitb chunk cmd \
    code codeop colorsys commands compileall compiler cookielib csv decimal difflib dircache distutils doctest dumbdbm \
    dummy_thread dummy_threading email filecmp fileinput formatter fpformat ftplib genericpath gettext gzip \
    htmlentitydefs htmllib httplib ihooks imaplib imghdr importlib imputil inspect lib2to3 locale logging macpath \
    mailbox mailcap markupbase mhlib mimetools mimetypes mimify modulefinder multifile mutex netrc nntplib ntpath \
    nturl2path optparse pdb pickletools pipes pkgutil platform plistlib popen2 poplib posixfile profile pstats pty \
    py_compile pyclbr pydoc quopri repr rexec rfc822 rlcompleter robotparser runpy sched sets sgmllib shelve shlex \
    shutil site smtpd smtplib sndhdr sre sre_compile sre_constants sre_parse statvfs stringold stringprep subprocess \
    sunau symbol symtable sysconfig tabnanny tarfile telnetlib tempfile test this threading timeit token tokenize \
    trace tty unittest urllib urllib2 urlparse user uu uuid wave webbrowser whichdb wsgiref xdrlib xml xmllib \
    xmlrpclib zipfile multiprocessing socket";

/// The modules whose purpose the sandbox rules out.
const OUTSIDE_THE_SANDBOX: &str = "\
    Tkinter _ctypes _curses _sqlite3 _ssl _tkinter _winreg curses msvcrt readline resource sqlite3 ssl syslog winsound";

/// Where to get a library. It needs no building: the archive's folder `Lib` is one.
const LIBRARY_SOURCE: &str = "https://www.python.org/ftp/python/2.7.18/Python-2.7.18.tgz";

fn is_among(names: &str, name: &[u8]) -> bool {
    names.split(' ').any(|known| known.as_bytes() == name)
}

/// Whether a real library has a module of this name at its top.
pub fn is_standard(name: &[u8]) -> bool {
    is_among(IN_THE_LIBRARY, name) || finder::find_embedded(name).is_some()
}

/// Lines to show after the traceback.
pub fn hint(error: &Error) -> Option<String> {
    let message = error.is(&IMPORT_ERROR).then(|| error.raised().value.str().ok())??.to_string();
    let name = message.strip_prefix("No module named ")?.split('.').next()?;
    if is_among(IN_THE_LIBRARY, name.as_bytes()) {
        Some(format!(
            "hint: {name} is not built in; give a Python 2.7 library with --path or PYASM_PATH, such as /usr/lib/python2.7\n\
             hint: if none is installed, unpack {LIBRARY_SOURCE} and give its folder Lib\n"
        ))
    } else if is_among(OUTSIDE_THE_SANDBOX, name.as_bytes()) {
        Some(format!("hint: {name} needs native code, which the sandbox lacks even with --path; try --stub {name}\n"))
    } else {
        None
    }
}
