//! Input at and past each limit of the assembler and the disassembler, and input that could blow up.

use pyasm::bytecode::marshal::{self, ReadErrorKind};
use pyasm::bytecode::{Target, Version};
use pyasm::disassembler::{Format, hexdump};
use pyasm::limits::{MAX_CODE_DEPTH, MAX_DIAGNOSTICS, MAX_EXTENDED_ARGS, MAX_MARSHAL_DEPTH, max_findings};

use crate::support::{errors_of, pyc_of, round_trip};

const RETURN: &str = "LOAD_CONST None\nRETURN_VALUE\n";

fn assert_views_stay_linear(pyc: &[u8]) {
    let view = |format| pyasm::disassemble(pyc, &Target::default(), format).unwrap();
    let views = [Format::Listing, Format::Json, Format::Dot].map(view);
    for text in views.into_iter().chain([round_trip(pyc), hexdump(pyc, &Target::default(), false).text]) {
        assert!(text.len() < 200 * pyc.len(), "{} bytes of text for {}", text.len(), pyc.len());
    }
}

#[test]
fn constants_nest_up_to_the_limit() {
    let nested = |depth| format!("LOAD_CONST {}{}\nRETURN_VALUE", "[".repeat(depth), "]".repeat(depth));
    assert_views_stay_linear(&pyc_of(nested(MAX_MARSHAL_DEPTH - 2)));
    assert!(errors_of(nested(MAX_MARSHAL_DEPTH - 1)).contains("nested more than"));
    assert!(errors_of(nested(1_000_000)).contains("nested more than"));
}

#[test]
fn code_nests_up_to_the_limit() {
    let nested =
        |depth| [&".code f()\n".repeat(depth), RETURN, &".end\nLOAD_CONST @f\nRETURN_VALUE\n".repeat(depth)].concat();
    assert_views_stay_linear(&pyc_of(nested(MAX_CODE_DEPTH - 2)));
    assert!(errors_of(nested(MAX_CODE_DEPTH)).contains("nested more than"));
    assert!(errors_of(nested(50_000)).contains("nested more than"));
}

#[test]
fn a_chain_of_siblings_counts_as_nesting() {
    let link = |index| format!(".code f{}()\nLOAD_CONST @f{index}\nRETURN_VALUE\n.end\n", index + 1);
    let chain = format!(".code f0()\n{RETURN}.end\n{}", (0..20_000).map(link).collect::<String>());
    assert!(errors_of(chain).contains("nested more than"));
}

#[test]
fn marshal_data_cannot_claim_more_than_it_holds() {
    let kind = |bytes: &[u8]| marshal::read(bytes, Version::V2_7).unwrap_err().kind;
    assert_eq!(kind(&b"(\xff\xff\xff\x7f".repeat(100_000)), ReadErrorKind::TooDeep);
    for type_code in *b"(sul" {
        assert_eq!(kind(&[type_code, 0xff, 0xff, 0xff, 0x7f]), ReadErrorKind::CutShort);
    }
}

#[test]
fn back_references_cannot_blow_a_file_up() {
    // Each tuple holds the one before it twice.
    let double = |number: u32| [&b"\xa9\x02r"[..], &number.to_le_bytes(), b"r", &number.to_le_bytes()].concat();
    let bomb = [b")\x41\xa9\x01N".to_vec(), (0..64).flat_map(double).collect()].concat();
    assert!(matches!(marshal::read(&bomb, Version::V3_5).unwrap_err().kind, ReadErrorKind::TooLarge(_)));
}

#[test]
fn references_to_code_cannot_blow_a_text_up() {
    let double = |index| format!(".code f{}()\nLOAD_CONST (@f{index}, @f{index})\nRETURN_VALUE\n.end\n", index + 1);
    let bomb = format!(".code f0()\n{RETURN}.end\n{}", (0..64).map(double).collect::<String>());
    assert!(errors_of(bomb).contains("expand the file"));
}

#[test]
fn numbers_in_a_text_cannot_blow_it_up() {
    assert!(errors_of("LOAD_CONST 4000000000 (1)\nRETURN_VALUE").contains("entries unused"));
    assert!(errors_of(format!(".line 1\nNOP\n.line 2000000000\n{RETURN}")).contains("too large"));
}

#[test]
fn a_long_value_that_is_often_used_is_written_once() {
    let long = "x".repeat(50_000);
    let uses = "LOAD_CONST 0\nLOAD_CONST 1\nSTORE_ATTR 0\n".repeat(2000);
    assert_views_stay_linear(&pyc_of(format!(
        ".consts '{long}', 0x{}\n.names {long}\n{uses}{RETURN}",
        "f".repeat(9000)
    )));
}

#[test]
fn constants_that_differ_only_deep_down_stay_apart() {
    let nest = |number| format!("{}{number}{}", "(".repeat(12), ",)".repeat(12));
    let constants: Vec<_> = (0..5000).chain(0..5).map(nest).collect();
    round_trip(&pyc_of(format!(".python 3.5\n.consts {}\n{RETURN}", constants.join(", "))));
}

#[test]
fn paths_with_ever_more_depths_are_not_all_followed() {
    let branch = |index| format!("LOAD_NAME x\nPOP_JUMP_IF_TRUE l{index}\nLOAD_NAME x\nl{index}:\n");
    let pyc = pyc_of((0..3000).map(branch).collect::<String>() + RETURN);
    let findings = &pyasm::verify(&pyc, &Target::default()).unwrap()[0].findings;
    assert!(findings[0].problem.to_string().contains("too many paths"));
}

#[test]
fn findings_stop_at_the_limit_and_still_round_trip() {
    let pyc = pyc_of(format!(".unchecked\n{}{RETURN}", "POP_BLOCK\n".repeat(4000)));
    let findings = &pyasm::verify(&pyc, &Target::default()).unwrap()[0].findings;
    assert!(findings.len() <= max_findings(4004) + 2);
    assert!(findings.last().unwrap().problem.to_string().contains("not listed"));
    round_trip(&pyc);
}

#[test]
fn prefixes_stop_at_the_limit() {
    let prefixed = |count| "EXTENDED_ARG 0\n".repeat(count) + RETURN;
    round_trip(&pyc_of(prefixed(MAX_EXTENDED_ARGS)));
    assert!(errors_of(prefixed(MAX_EXTENDED_ARGS + 1)).contains("prefixes in a row"));
}

#[test]
fn errors_stop_at_the_limit() {
    assert_eq!(errors_of("WRONG\n".repeat(10_000)).matches("error: ").count(), MAX_DIAGNOSTICS);
}
