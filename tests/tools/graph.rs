//! The flow graph and the editable list of instructions.

use proptest::collection::vec;
use pyasm::bytecode::edit::{BuildError, InstructionList, Item, Step, Value};
use pyasm::bytecode::flow::{Dominators, Flow, Graph, OpenBlock};
use pyasm::bytecode::{Op, Opcodes, Pyc, Target, Version, positions};

use crate::seeded::check;
use crate::support::{code_of, real_files};

const LOOP: &str = "
    SETUP_LOOP end
top:
    LOAD_NAME more
    POP_JUMP_IF_FALSE done
    JUMP_ABSOLUTE top
done:
    POP_BLOCK
end:
    LOAD_CONST None
    RETURN_VALUE";

fn classic() -> &'static Opcodes {
    Opcodes::of(Version::V2_7)
}

#[test]
fn a_loop_has_its_blocks_states_and_dominators() {
    let code = code_of(LOOP);
    let flow = Flow::of(&code, classic());
    let graph = Graph::new(&code, classic(), &flow);
    assert_eq!(graph.blocks.iter().map(|block| block.start).collect::<Vec<_>>(), [0, 3, 9, 12]);
    assert_eq!(graph.blocks[1].predecessors, [0, 2]);
    assert_eq!(flow.depth_at(6), Some(1));
    assert_eq!(flow.states_at(6).next().unwrap().blocks().collect::<Vec<_>>(), [(OpenBlock::Loop(13), Some(0))]);
    assert_eq!([1, 2, 3].map(|block| graph.dominators().immediate(block)), [Some(0), Some(1), Some(1)]);
    assert_eq!([0, 1, 2].map(|block| graph.post_dominators().immediate(block)), [Some(1), Some(3), Some(1)]);
}

#[test]
fn a_dominator_is_a_node_without_which_another_cannot_be_reached() {
    const NODES: usize = 9;
    check(300, vec(vec(0..NODES, 0..4), NODES), |successors| {
        let reached_without = |missing: usize| {
            let (mut reached, mut pending) = ([false; NODES], vec![0]);
            while let Some(node) = pending.pop() {
                if node != missing && !std::mem::replace(&mut reached[node], true) {
                    pending.extend(&successors[node]);
                }
            }
            reached
        };
        let dominators = Dominators::new(&successors, 0);
        for (one, other) in (0..NODES).flat_map(|one| (0..NODES).map(move |other| (one, other))) {
            assert_eq!(dominators.dominates(one, other), reached_without(NODES)[other] && !reached_without(one)[other]);
        }
    });
}

#[test]
fn real_code_keeps_its_meaning_through_a_list() {
    for (name, bytes) in real_files() {
        let pyc = Pyc::read(&bytes, &Target::default()).unwrap();
        let opcodes = Opcodes::of(pyc.version);
        for code in pyc.code.walk() {
            let list = InstructionList::of(code, opcodes);
            let built = list.build(opcodes).unwrap();
            let meaning = |step: &Step| Step { origin: None, ..step.clone() };
            assert!(InstructionList::of(&built, opcodes).steps().map(meaning).eq(list.steps().map(meaning)), "{name}");
            assert_eq!(Flow::of(&built, opcodes).findings, [], "{name}");
            if pyc.version.has_exception_table() {
                assert_eq!(
                    (&built.bytecode, &built.exception_table),
                    (&code.bytecode, &code.exception_table),
                    "{name}"
                );
                assert_eq!(positions::decode(&built, opcodes), positions::decode(code, opcodes), "{name}");
            }
        }
    }
}

#[test]
fn a_jump_is_turned_to_face_its_target() {
    let opcodes = Opcodes::of(Version::V3_12);
    let mut list = InstructionList::new(Default::default());
    let top = list.label();
    list.items = vec![
        Item::Label(top),
        Item::Step(Step::new(Op::LoadName, Value::Name(b"x"[..].into(), 0))),
        Item::Step(Step::new(Op::PopJumpIfTrue, Value::Target(top))),
        Item::Step(Step::new(Op::JumpForward, Value::Target(top))),
    ];
    let code = list.build(opcodes).unwrap();
    let jumps = opcodes.instructions(&code.bytecode).filter_map(|found| Some((found.op, found.target()?)));
    assert_eq!(jumps.collect::<Vec<_>>(), [(Op::PopJumpIfTrue, 6), (Op::JumpBackward, 0), (Op::JumpBackward, 0)]);
}

#[test]
fn overlapping_instructions_are_parted_and_junk_that_runs_is_refused() {
    let text = "LOAD_NAME x\nPOP_JUMP_IF_TRUE host+1\nhost: .byte 0x6e, 9, 0\n.byte 0, 0, 0, 0, 0, 0, 0, 0, 0
        LOAD_CONST None\nRETURN_VALUE\n.unchecked";
    let list = InstructionList::of(&code_of(text), classic());
    let ops: Vec<_> = list.steps().map(|step| step.op).collect();
    assert_eq!(ops[2..5], [Op::JumpForward, Op::Nop, Op::StopCode]);
    let list = InstructionList::of(&code_of("NOP\n.byte 0xff\n.unchecked"), classic());
    assert_eq!(list.build(classic()), Err(BuildError::Invalid(1)));
}
