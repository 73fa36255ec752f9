//! The instructions of the pickle protocols 0, 1 and 2.

macro_rules! opcodes {
    ($($name:ident $byte:literal)*) => {
        $(pub const $name: u8 = $byte;)*
    };
}

opcodes! {
    MARK b'(' STOP b'.' POP b'0' POP_MARK b'1' DUP b'2' PROTO 0x80
    NONE b'N' TRUE 0x88 FALSE 0x89
    INT b'I' INT1 b'K' INT2 b'M' INT4 b'J'
    LONG b'L' LONG1 0x8a LONG4 0x8b
    FLOAT b'F' BINARY_FLOAT b'G'
    STRING b'S' STRING1 b'U' STRING4 b'T'
    UNICODE b'V' UNICODE4 b'X'
    TUPLE b't' EMPTY_TUPLE b')' TUPLE1 0x85 TUPLE3 0x87
    LIST b'l' EMPTY_LIST b']' APPEND b'a' APPENDS b'e'
    DICT b'd' EMPTY_DICT b'}' SET_ITEM b's' SET_ITEMS b'u'
    GET b'g' GET1 b'h' GET4 b'j'
    PUT b'p' PUT1 b'q' PUT4 b'r'
    GLOBAL b'c' EXTENSION1 0x82 EXTENSION2 0x83 EXTENSION4 0x84
    INSTANCE b'i' OBJECT b'o' NEW_OBJECT 0x81 REDUCE b'R' BUILD b'b'
    PERSISTENT_ID b'P' BINARY_PERSISTENT_ID b'Q'
}
