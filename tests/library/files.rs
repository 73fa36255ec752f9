//! Files and paths, where a program must write. Each expected output is CPython's.

use super::run;

fn output_of(source: &str) -> String {
    let [output, errors] = run(&["--allow-read", ".", "--allow-write", "."], source);
    output + &errors
}

#[test]
fn a_seek_within_the_buffer_reads_nothing_again() {
    let source = r"def after(step):
    open('f', 'w').write('old\n' * 2000)
    reader = open('f'); reader.seek(0); reader.readline(); step(reader)
    open('f', 'w').write('new\n' * 2000)
    reader.seek(0)
    return reader.readline().strip()
print map(after, [file.tell, file.readline, file.flush, file.read, next, lambda reader: reader.read(5000)])";
    let expected = "['old', 'old', 'new', 'new', 'new', 'new']\n";
    assert_eq!(output_of(source), expected);
}

#[test]
fn seeks_and_writes_take_turns() {
    let source = "import os
both = open('f', 'w+'); both.write(''.join('%04d ' % number for number in range(9000)))
for offset, whence in (10, 0), (0, 0), (5, 1), (-14, 1), (4090, 0), (4090, 0), (4100, 0), (-5, 2), (20, 0):
    both.seek(offset, whence); print both.read(9), both.tell()
both.seek(0); both.write('X'); both.seek(0); print both.read(3)
os.lseek(both.fileno(), 0, 2); both.seek(0); print len(both.read())
both.seek(0); both.read(3); both.flush(); print os.lseek(both.fileno(), 0, 1)
log = open('f', 'a'); log.seek(0); log.write('end'); print log.tell()";
    let expected = "0002 0003 19
0000 0001 9
 0003 000 23
 0002 000 18
0818 0819 4099
0818 0819 4099
0820 0821 4109
8999  45000
0004 0005 29
X00
45000
3
45003
";
    assert_eq!(output_of(source), expected);
}

#[cfg(unix)]
#[test]
fn the_end_of_a_path_counts() {
    let source = "import errno, glob, os
def outcome(function, *arguments):
    try: function(*arguments)
    except EnvironmentError as error: return errno.errorcode[error.errno]
open('file', 'w').close(); os.mkdir('folder'); os.symlink('folder', 'link')
print sorted(glob.glob('*/')), map(os.path.islink, ['link', 'link/', 'link/.'])
print outcome(os.lstat, 'file/'), outcome(os.stat, 'file/.'), outcome(open, 'file/.'), os.access('file', 8)
print outcome(os.rename, 'file', 'new/'), outcome(os.mkdir, 'new/.'), outcome(os.makedirs, 'a/../b')
print outcome(os.rmdir, 'folder/.'), outcome(os.rmdir, 'folder/./'), outcome(os.rmdir, 'link/')
print outcome(os.rename, 'folder', 'moved/'), outcome(os.rmdir, 'moved/')";
    let expected = "['folder/', 'link/'] [True, False, False]
ENOTDIR ENOTDIR ENOTDIR False
ENOTDIR ENOENT None
EINVAL EINVAL ENOTDIR
None None
";
    assert_eq!(output_of(source), expected);
}

#[cfg(unix)]
#[test]
fn entering_a_link_leads_to_the_real_folder() {
    let source = "import os
start = os.getcwd()
os.makedirs('outer/inner'); os.symlink('outer/inner', 'link')
for step in 'link', '..', '../link/..', start:
    os.chdir(step); print os.path.relpath(os.getcwd(), start)";
    let expected = "outer/inner\nouter\nouter\n.\n";
    assert_eq!(output_of(source), expected);
}
