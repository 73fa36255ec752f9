//! A Korean syllable as EUC-KR spells it out: a filler, then the initial, the vowel, and the final or another filler.

use super::Problem;

/// The row of KS X 1001 that has the letters, in the order of Unicode's from U+3131.
const LETTER_ROW: u8 = 0xa4;
pub const FILLER: [u8; 2] = [LETTER_ROW, 0xd4];
const SPELLED_LEN: usize = 8;

// The letters in the order in which Unicode counts them to number its syllables.
const INITIALS: &str = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ";
const VOWELS: &str = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ";
const FINALS: &str = "\u{3164}ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ";
const VOWEL_COUNT: usize = 21;
const FINAL_COUNT: usize = 28;

fn code(letter: char) -> [u8; 2] {
    [LETTER_ROW, 0xa1 + (letter as u32 - 'ㄱ' as u32) as u8]
}

pub fn decode(rest: &[u8], out: &mut Vec<u32>) -> Result<usize, Problem> {
    let bytes = rest.get(..SPELLED_LEN).ok_or(Problem::Incomplete)?;
    let index = |letters: &str, start: usize| {
        letters
            .chars()
            .position(|letter| bytes[start..].starts_with(&code(letter)))
            .ok_or(Problem::Illegal(SPELLED_LEN))
    };
    let syllable = (index(INITIALS, 2)? * VOWEL_COUNT + index(VOWELS, 4)?) * FINAL_COUNT + index(FINALS, 6)?;
    out.push('가' as u32 + syllable as u32);
    Ok(SPELLED_LEN)
}

pub fn encode(point: u32, out: &mut Vec<u8>) -> Result<usize, Problem> {
    let syllable = point.checked_sub('가' as u32).ok_or(Problem::Illegal(1))? as usize;
    let letter = |letters: &str, index: usize| letters.chars().nth(index).map(code).ok_or(Problem::Illegal(1));
    let initial = letter(INITIALS, syllable / FINAL_COUNT / VOWEL_COUNT)?;
    let vowel = letter(VOWELS, syllable / FINAL_COUNT % VOWEL_COUNT)?;
    out.extend([FILLER, initial, vowel, letter(FINALS, syllable % FINAL_COUNT)?].as_flattened());
    Ok(1)
}
