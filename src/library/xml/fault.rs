//! Expat's errors, and the other reasons for which reading stops.

use vm::prelude::Error;

macro_rules! problems {
    ($($variant:ident $name:literal $message:literal,)*) => {
        /// In the order of Expat's numbers, which start at 1.
        #[derive(Clone, Copy, PartialEq)]
        pub enum Problem {
            $($variant),*
        }

        pub const ALL: &[(Problem, &str, &str)] = &[$((Problem::$variant, $name, $message)),*];
    };
}

problems! {
    NoMemory "NO_MEMORY" "out of memory",
    Syntax "SYNTAX" "syntax error",
    NoElements "NO_ELEMENTS" "no element found",
    InvalidToken "INVALID_TOKEN" "not well-formed (invalid token)",
    UnclosedToken "UNCLOSED_TOKEN" "unclosed token",
    PartialChar "PARTIAL_CHAR" "partial character",
    TagMismatch "TAG_MISMATCH" "mismatched tag",
    DuplicateAttribute "DUPLICATE_ATTRIBUTE" "duplicate attribute",
    JunkAfterDocElement "JUNK_AFTER_DOC_ELEMENT" "junk after document element",
    ParamEntityRef "PARAM_ENTITY_REF" "illegal parameter entity reference",
    UndefinedEntity "UNDEFINED_ENTITY" "undefined entity",
    RecursiveEntityRef "RECURSIVE_ENTITY_REF" "recursive entity reference",
    AsyncEntity "ASYNC_ENTITY" "asynchronous entity",
    BadCharRef "BAD_CHAR_REF" "reference to invalid character number",
    BinaryEntityRef "BINARY_ENTITY_REF" "reference to binary entity",
    AttributeExternalEntityRef "ATTRIBUTE_EXTERNAL_ENTITY_REF" "reference to external entity in attribute",
    MisplacedXmlPi "MISPLACED_XML_PI" "XML or text declaration not at start of entity",
    UnknownEncoding "UNKNOWN_ENCODING" "unknown encoding",
    IncorrectEncoding "INCORRECT_ENCODING" "encoding specified in XML declaration is incorrect",
    UnclosedCdataSection "UNCLOSED_CDATA_SECTION" "unclosed CDATA section",
    ExternalEntityHandling "EXTERNAL_ENTITY_HANDLING" "error in processing external entity reference",
    NotStandalone "NOT_STANDALONE" "document is not standalone",
    UnexpectedState "UNEXPECTED_STATE" "unexpected parser state - please send a bug report",
    EntityDeclaredInPe "ENTITY_DECLARED_IN_PE" "entity declared in parameter entity",
    FeatureRequiresXmlDtd "FEATURE_REQUIRES_XML_DTD" "requested feature requires XML_DTD support in Expat",
    CantChangeFeatureOnceParsing "CANT_CHANGE_FEATURE_ONCE_PARSING" "cannot change setting once parsing has begun",
    UnboundPrefix "UNBOUND_PREFIX" "unbound prefix",
    UndeclaringPrefix "UNDECLARING_PREFIX" "must not undeclare prefix",
    IncompletePe "INCOMPLETE_PE" "incomplete markup in parameter entity",
    XmlDecl "XML_DECL" "XML declaration not well-formed",
    TextDecl "TEXT_DECL" "text declaration not well-formed",
    Publicid "PUBLICID" "illegal character(s) in public id",
    Suspended "SUSPENDED" "parser suspended",
    NotSuspended "NOT_SUSPENDED" "parser not suspended",
    Aborted "ABORTED" "parsing aborted",
    Finished "FINISHED" "parsing finished",
    SuspendPe "SUSPEND_PE" "cannot suspend in external parameter entity",
    ReservedPrefixXml "RESERVED_PREFIX_XML" "reserved prefix (xml) must not be undeclared or bound to another namespace name",
    ReservedPrefixXmlns "RESERVED_PREFIX_XMLNS" "reserved prefix (xmlns) must not be declared or undeclared",
    ReservedNamespaceUri "RESERVED_NAMESPACE_URI" "prefix must not be bound to one of the reserved namespace names",
}

impl Problem {
    pub fn code(self) -> i64 {
        self as i64 + 1
    }

    /// At this part of the text being read.
    pub fn at<T>(self, place: &str) -> Outcome<T> {
        Err(Halt::Fault(self, place.as_ptr().addr()))
    }
}

pub fn message_of(code: i64) -> Option<&'static str> {
    ALL.iter().find(|(problem, ..)| problem.code() == code).map(|&(.., message)| message)
}

pub enum Halt {
    /// The text ends in the middle of what starts at this address. It is this problem if no more comes.
    Unfinished(Problem, usize),
    /// With the address of the place to blame. If that is not in the document's own text, the current event is.
    Fault(Problem, usize),
    /// A handler raised an exception, or the run reached a limit.
    Raised(Error),
}

impl Halt {
    /// For a text to which nothing will be added.
    pub fn for_good(self) -> Self {
        if let Self::Unfinished(problem, address) = self { Self::Fault(problem, address) } else { self }
    }

    /// For a reference in a quoted value, which cannot go on past the quote.
    pub fn in_whole_text(self) -> Self {
        if let Self::Unfinished(_, address) = self { Self::Fault(Problem::InvalidToken, address) } else { self }
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Raised(error)
    }
}

pub type Outcome<T> = Result<T, Halt>;

/// The text ends inside the token that starts here.
pub fn unclosed<T>(token: &str) -> Outcome<T> {
    Err(Halt::Unfinished(Problem::UnclosedToken, token.as_ptr().addr()))
}
