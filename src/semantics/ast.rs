//! Syntax trees as Python's `ast` module shows them: the form in which the compiler and the VM exchange a tree.

use bytecode::Object;

/// How deeply the nodes of a syntax tree may nest when it is compiled.
pub const MAX_TREE_DEPTH: usize = 10_000;

/// One step of a tree written out in prefix order. Being flat, a tree of any depth is cheap to build and to free.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// A node. The values of its class's [`fields`](Class::fields) follow.
    Node(Class, Position),
    /// A list of this many values, which follow.
    List(usize),
    /// A name, a number, a string or a truth value. `None` stands for an optional field that is left out.
    Leaf(Object),
}

/// Where a node starts. It means nothing unless the node's sort [has a position](Sort::has_position).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// `lineno`.
    pub line: i32,
    /// `col_offset`, in bytes.
    pub column: i32,
}

/// A field of a class of nodes.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// The name of its attribute.
    pub name: &'static str,
    /// What it holds.
    pub sort: Sort,
    /// How many of those.
    pub count: Count,
}

/// How many values a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// Exactly one.
    One,
    /// One, or `None`.
    Optional,
    /// A list.
    Many,
}

macro_rules! grammar {
    (@count) => { Count::One };
    (@count ?) => { Count::Optional };
    (@count *) => { Count::Many };
    (@name $class:ident) => { stringify!($class) };
    (@name $class:ident $name:literal) => { $name };
    ($($sort:ident $sort_name:literal {
        $($class:ident $($name:literal)? $(($($field:tt: [$holds:ident $($count:tt)?]),+))?)*
    })*) => {
        /// What may stand in a field: a leaf, or a node of one of several classes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Sort {
            $(#[doc = concat!("`", $sort_name, "`.")] $sort,)*
        }

        /// A class of nodes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Class {
            $($(#[doc = concat!("`", grammar!(@name $class $($name)?), "`.")] $class,)*)*
        }

        impl Sort {
            /// The name of its base class, or of its only class.
            pub fn name(self) -> &'static str {
                [$($sort_name),*][self as usize]
            }

            /// The classes that belong to it. A leaf has none.
            pub fn classes(self) -> &'static [Class] {
                match self {
                    $(Self::$sort => &[$(Class::$class),*],)*
                }
            }
        }

        impl Class {
            /// Every class, in the order of its number.
            pub const ALL: &[Self] = &[$($(Self::$class,)*)*];

            /// Its name in Python.
            pub fn name(self) -> &'static str {
                [$($(grammar!(@name $class $($name)?),)*)*][self as usize]
            }

            /// Where it may stand.
            pub fn sort(self) -> Sort {
                match self {
                    $($(Self::$class => Sort::$sort,)*)*
                }
            }

            /// Its `_fields`.
            pub fn fields(self) -> &'static [Field] {
                match self {
                    $($(Self::$class => &[$($(
                        Field { name: stringify!($field), sort: Sort::$holds, count: grammar!(@count $($count)?) }
                    ),+)?],)*)*
                }
            }
        }
    };
}

grammar! {
    Root "mod" {
        Module(body: [Stmt*])
        Interactive(body: [Stmt*])
        Expression(body: [Expr])
        Suite(body: [Stmt*])
    }
    Stmt "stmt" {
        FunctionDef(name: [Identifier], args: [Arguments], body: [Stmt*], decorator_list: [Expr*])
        ClassDef(name: [Identifier], bases: [Expr*], body: [Stmt*], decorator_list: [Expr*])
        Return(value: [Expr?])
        Delete(targets: [Expr*])
        Assign(targets: [Expr*], value: [Expr])
        AugAssign(target: [Expr], op: [Operator], value: [Expr])
        Print(dest: [Expr?], values: [Expr*], nl: [Bool])
        For(target: [Expr], iter: [Expr], body: [Stmt*], orelse: [Stmt*])
        While(test: [Expr], body: [Stmt*], orelse: [Stmt*])
        If(test: [Expr], body: [Stmt*], orelse: [Stmt*])
        With(context_expr: [Expr], optional_vars: [Expr?], body: [Stmt*])
        Raise(type: [Expr?], inst: [Expr?], tback: [Expr?])
        TryExcept(body: [Stmt*], handlers: [Handler*], orelse: [Stmt*])
        TryFinally(body: [Stmt*], finalbody: [Stmt*])
        Assert(test: [Expr], msg: [Expr?])
        Import(names: [Alias*])
        ImportFrom(module: [Identifier?], names: [Alias*], level: [Int?])
        Exec(body: [Expr], globals: [Expr?], locals: [Expr?])
        Global(names: [Identifier*])
        Expr(value: [Expr])
        Pass Break Continue
    }
    Expr "expr" {
        BoolOp(op: [BoolOp], values: [Expr*])
        BinOp(left: [Expr], op: [Operator], right: [Expr])
        UnaryOp(op: [UnaryOp], operand: [Expr])
        Lambda(args: [Arguments], body: [Expr])
        IfExp(test: [Expr], body: [Expr], orelse: [Expr])
        Dict(keys: [Expr*], values: [Expr*])
        Set(elts: [Expr*])
        ListComp(elt: [Expr], generators: [Comprehension*])
        SetComp(elt: [Expr], generators: [Comprehension*])
        DictComp(key: [Expr], value: [Expr], generators: [Comprehension*])
        GeneratorExp(elt: [Expr], generators: [Comprehension*])
        Yield(value: [Expr?])
        Compare(left: [Expr], ops: [CompareOp*], comparators: [Expr*])
        Call(func: [Expr], args: [Expr*], keywords: [Keyword*], starargs: [Expr?], kwargs: [Expr?])
        Repr(value: [Expr])
        Num(n: [Constant])
        Str(s: [String])
        Attribute(value: [Expr], attr: [Identifier], ctx: [Context])
        Subscript(value: [Expr], slice: [Slice], ctx: [Context])
        Name(id: [Identifier], ctx: [Context])
        List(elts: [Expr*], ctx: [Context])
        Tuple(elts: [Expr*], ctx: [Context])
    }
    Context "expr_context" { Load Store Del AugLoad AugStore Param }
    Slice "slice" {
        Ellipsis
        Slice(lower: [Expr?], upper: [Expr?], step: [Expr?])
        ExtSlice(dims: [Slice*])
        Index(value: [Expr])
    }
    BoolOp "boolop" { And Or }
    Operator "operator" { Add Sub Mult Div Mod Pow LShift RShift BitOr BitXor BitAnd FloorDiv }
    UnaryOp "unaryop" { Invert Not UAdd USub }
    CompareOp "cmpop" { Eq NotEq Lt LtE Gt GtE Is IsNot In NotIn }
    Handler "excepthandler" { ExceptHandler(type: [Expr?], name: [Expr?], body: [Stmt*]) }
    Comprehension "comprehension" { Comprehension "comprehension"(target: [Expr], iter: [Expr], ifs: [Expr*]) }
    Arguments "arguments" {
        Arguments "arguments"(args: [Expr*], vararg: [Identifier?], kwarg: [Identifier?], defaults: [Expr*])
    }
    Keyword "keyword" { Keyword "keyword"(arg: [Identifier], value: [Expr]) }
    Alias "alias" { Alias "alias"(name: [Identifier], asname: [Identifier?]) }
    Identifier "identifier" {}
    String "string" {}
    Constant "object" {}
    Int "int" {}
    Bool "bool" {}
}

impl Sort {
    /// Whether its nodes have `lineno` and `col_offset`.
    pub fn has_position(self) -> bool {
        matches!(self, Self::Stmt | Self::Expr | Self::Handler)
    }
}
