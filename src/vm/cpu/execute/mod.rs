//! The handlers: the meaning of each micro-operation, for the cached mode and step mode alike.

pub mod arithmetic;
pub mod attribute;
pub mod call;
pub mod compare;
pub mod container;
pub mod exit;
pub mod global;
pub mod iterate;
pub mod jump;
pub mod statement;
pub mod unwind;
pub mod variable;
