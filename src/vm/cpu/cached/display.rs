//! Micro-operations as text, such as `n = subtract n, 1`.

use std::fmt::{self, Display, Formatter};

use super::micro_op::{Call, MOST_ADDRESSED, MicroOp, Operand, Register, Target};
use crate::prelude::*;

/// What the numbers in a code object's micro-operations stand for. The texts are safe on a terminal.
pub struct Legend {
    /// The locals, then the cells.
    pub variables: Vec<String>,
    pub names: Vec<String>,
    pub constants: Vec<String>,
}

pub struct Shown<'a>(pub MicroOp, pub &'a Legend);

impl Legend {
    /// A place on the value stack goes by its depth.
    fn register(&self, Register(index): Register) -> String {
        let on_stack = || format!("${}", index as usize - self.variables.len());
        self.variables.get(index as usize).cloned().unwrap_or_else(on_stack)
    }

    fn registers(&self, first: Register, count: u32) -> String {
        match count {
            0..=8 => (0..count).map(|index| self.register(first.plus(index))).collect::<Vec<_>>().join(", "),
            _ => format!("{} to {}", self.register(first), self.register(first.plus(count - 1))),
        }
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Owned(register) | Operand::Borrowed(register) => self.register(register),
            Operand::Constant(index) => self.constants[index as usize].clone(),
        }
    }

    fn call(&self, call: Call) -> String {
        let (kind, width) = if call.is_method { ("call method", 2) } else { ("call", 1) };
        let mut next = (width..).map(|index| self.register(call.callee.plus(index)));
        let mut take = || next.next().unwrap_or_default();
        let mut arguments: Vec<String> = (0..call.positional).map(|_| take()).collect();
        arguments.extend((0..call.keywords).map(|_| format!("{}={}", take(), take())));
        arguments.extend(call.has_sequence.then(|| format!("*{}", take())));
        arguments.extend(call.has_mapping.then(|| format!("**{}", take())));
        format!("{kind} {}({})", self.register(call.callee), arguments.join(", "))
    }
}

fn operator_name(operator: BinaryOp) -> &'static str {
    match operator {
        BinaryOp::Add => "add",
        BinaryOp::Subtract => "subtract",
        BinaryOp::Multiply => "multiply",
        BinaryOp::Divide => "divide",
        BinaryOp::TrueDivide => "true divide",
        BinaryOp::FloorDivide => "floor divide",
        BinaryOp::Modulo => "modulo",
        BinaryOp::Divmod => "divmod",
        BinaryOp::Power => "power",
        BinaryOp::LeftShift => "shift left",
        BinaryOp::RightShift => "shift right",
        BinaryOp::And => "and",
        BinaryOp::Xor => "xor",
        BinaryOp::Or => "or",
    }
}

impl Display for Shown<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        use MicroOp::*;
        let Self(op, legend) = *self;
        let [a, b, c] = op.operands().map(|operand| operand.map(|it| legend.operand(it)).unwrap_or_default());
        let name = |index: u32| &legend.names[index as usize];
        let jump = |when: bool, target: Target| {
            format!("jump to {} {}", target.place.offset, if when { "if" } else { "unless" })
        };
        if let Some(to) = op.result() {
            write!(out, "{} = ", legend.register(to))?;
        }
        match op {
            Label { place } => write!(out, "{}:", place.offset),
            Move { .. } => out.write_str(&a),
            Swap { .. } => write!(out, "swap {a}, {b}"),
            Clear { .. } => write!(out, "clear {a}"),
            CheckBound { .. } => write!(out, "check {a} is bound"),
            LoadCell { .. } => write!(out, "cell {a}"),
            StoreCell { .. } => write!(out, "cell {a} = {b}"),
            LoadGlobal { name: index, .. } => write!(out, "global {}", name(index)),
            StoreGlobal { name: index, .. } => write!(out, "global {} = {a}", name(index)),
            LoadName { name: index, .. } => write!(out, "name {}", name(index)),
            StoreName { name: index, .. } => write!(out, "name {} = {a}", name(index)),
            Unary { operator: UnaryOp::Negative, .. } => write!(out, "negate {a}"),
            Unary { operator: UnaryOp::Invert, .. } => write!(out, "invert {a}"),
            Unary { .. } => write!(out, "positive {a}"),
            Not { .. } => write!(out, "not {a}"),
            Binary { operator, is_in_place: false, .. } => write!(out, "{} {a}, {b}", operator_name(operator)),
            Binary { operator, .. } => write!(out, "{} in place {a}, {b}", operator_name(operator)),
            Compare { test, .. } => write!(out, "{a} {} {b}", test.symbol()),
            LoadAttribute { name: index, .. } => write!(out, "{a}.{}", name(index)),
            LoadMethod { to, name: index, .. } => {
                write!(out, "{} = method {a}.{}", legend.registers(to, 2), name(index))
            }
            StoreAttribute { name: index, .. } => write!(out, "{a}.{} = {b}", name(index)),
            LoadItem { .. } => write!(out, "{a}[{b}]"),
            StoreItem { .. } | AddPair { .. } => write!(out, "{a}[{b}] = {c}"),
            BuildTuple { first, count, .. } => write!(out, "tuple ({})", legend.registers(first, count)),
            BuildList { first, count, .. } => write!(out, "list [{}]", legend.registers(first, count)),
            Append { .. } => write!(out, "append {b} to {a}"),
            AddMember { .. } => write!(out, "add {b} to {a}"),
            Unpack { count: 0, .. } => write!(out, "unpack {a}"),
            Unpack { to, count, .. } if count as usize <= MOST_ADDRESSED => {
                let targets: Vec<_> = to[..count as usize].iter().map(|&register| legend.register(register)).collect();
                write!(out, "{} = unpack {a}", targets.join(", "))
            }
            Unpack { to, count, .. } => write!(out, "{} = unpack {a}, reversed", legend.registers(to[0], count)),
            Jump { target } => write!(out, "jump to {}", target.place.offset),
            BranchOnTruth { when, target, .. } => write!(out, "{} {a}", jump(when, target)),
            BranchOnCompare { test, when, target, .. } => {
                write!(out, "{} {a} {} {b}", jump(when, target), test.symbol())
            }
            GetIterator { .. } => write!(out, "iterator over {a}"),
            NextItem { exit, .. } => write!(out, "next of {a}, or jump to {}", exit.place.offset),
            Call(call) => out.write_str(&legend.call(call)),
            Return { .. } => write!(out, "return {a}"),
            Yield { .. } => write!(out, "yield {a}"),
            EnterWith { manager, .. } => {
                write!(out, "{} = enter {}", legend.registers(manager, 2), legend.register(manager))
            }
            WithCleanup { .. } => out.write_str("call __exit__"),
            EndFinally { .. } => out.write_str("end finally"),
            Break { .. } => out.write_str("break, through any finally"),
            Continue { offset, .. } => write!(out, "continue at {offset}, through any finally"),
            ReturnThroughFinally { .. } => out.write_str("return, through any finally"),
            Raise { count: 0, .. } => out.write_str("raise again"),
            Raise { first, count } => write!(out, "raise {}", legend.registers(first, count)),
            OnStack { op, argument, first, count, .. } => {
                out.write_str(&op.name().to_lowercase().replace('_', " "))?;
                if op.operand() == bytecode::Operand::Name {
                    write!(out, " {}", name(argument))?;
                }
                if count == 0 { Ok(()) } else { write!(out, " {}", legend.registers(first, count)) }
            }
            Trap(fault) => write!(out, "trap: {fault}"),
        }
    }
}
