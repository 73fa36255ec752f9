//! What CPython's start-up leaves behind for jail puzzles. The recordings lack it, since they are made without `site`.

use super::run;

/// From CPython 2.7.18.
const CLASSES_FROM_40: &str = "\
    file PyCapsule cell callable-iterator iterator long_info float_info EncodingMap fieldnameiterator \
    formatteriterator version_info flags BaseException module NullImporter zipimporter stat_result statvfs_result \
    WarningMessage catch_warnings _IterationGuard WeakSet Hashable classmethod Iterable Sized Container Callable \
    dict_keys dict_items dict_values _Printer _Helper SRE_Pattern SRE_Match SRE_Scanner Quitter IncrementalEncoder \
    IncrementalDecoder";

#[test]
fn the_subclasses_of_object_have_their_places_in_any_jail() {
    for jail in ["pass", "__builtins__.__dict__.clear()", "import sys; sys.modules['os'] = sys.modules['re'] = None"] {
        let listing = "print ' '.join(c.__name__ for c in ().__class__.__base__.__subclasses__()[40:])";
        let [output, errors] = run(&[], &format!("class Own(object): pass\n{jail}\n{listing}"));
        assert_eq!(output, format!("{CLASSES_FROM_40} Own\n"), "{jail}: {errors}");
    }
}

#[test]
fn the_usual_escapes_reach_the_sandbox() {
    for escape in ["[59].__init__.func_globals['linecache'].os", "[71].__init__.__globals__['os']"] {
        let source =
            format!("__builtins__.__dict__.clear()\n().__class__.__base__.__subclasses__(){escape}.system('id')");
        let [_, errors] = run(&[], &source);
        assert!(errors.contains("the sandbox refused to run id"), "{errors}");
    }
}
