//! The module `_random`: the Mersenne Twister MT19937, seeded as CPython seeds it.

use std::cell::RefCell;

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

use vm::host::ask;
use vm::object::number::to_unsigned;
use vm::prelude::*;

static RANDOM: TypeDef = TypeDef::new("_random.Random", define_random).subclassable();

const WORDS: usize = 624;
const MIDDLE: usize = 397;
const HIGH_BIT: u32 = 1 << 31;

struct Twister {
    words: [u32; WORDS],
    next: usize,
}

impl Twister {
    /// The key has at least one word.
    fn from_key(key: &[u32]) -> Self {
        let spread = |word: u32, factor: u32| (word ^ (word >> 30)).wrapping_mul(factor);
        let mut words = [19_650_218; WORDS];
        for index in 1..WORDS {
            words[index] = spread(words[index - 1], 1_812_433_253).wrapping_add(index as u32);
        }
        let key_rounds = key.len().max(WORDS);
        for (round, index) in (1..WORDS).cycle().take(key_rounds + WORDS - 1).enumerate() {
            let (factor, addend) = match round % key.len() {
                position if round < key_rounds => (1_664_525, key[position].wrapping_add(position as u32)),
                _ => (1_566_083_941, (index as u32).wrapping_neg()),
            };
            words[index] = (words[index] ^ spread(words[index - 1], factor)).wrapping_add(addend);
            if index == WORDS - 1 {
                words[0] = words[index];
            }
        }
        words[0] = HIGH_BIT;
        Self { words, next: WORDS }
    }

    fn from_seed(seed: Option<&Value>) -> Result<Self> {
        let bytes = match seed.and_then(Value::unless_none) {
            None => ask::random_bytes(32)?,
            Some(seed) => match seed.borrow_integer() {
                Some(number) => (&*number).unsigned_abs().to_le_bytes().into_vec(),
                None => UBig::from(seed.hash()? as u64).to_le_bytes().into_vec(),
            },
        };
        budget::charge(WORDS + bytes.len() / 4)?;
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
        let key: Vec<u32> = bytes.chunks(4).map(word).collect();
        Ok(Self::from_key(if key.is_empty() { &[0] } else { &key }))
    }

    #[inline(never)]
    fn twist(&mut self) {
        let words = &mut self.words;
        let mut renew = |index: usize, following: usize, distant: usize| {
            let joined = words[index] & HIGH_BIT | words[following] & !HIGH_BIT;
            words[index] = words[distant] ^ (joined >> 1) ^ ((joined & 1) * 0x9908_b0df);
        };
        (0..WORDS - MIDDLE).for_each(|index| renew(index, index + 1, index + MIDDLE));
        (WORDS - MIDDLE..WORDS - 1).for_each(|index| renew(index, index + 1, index + MIDDLE - WORDS));
        renew(WORDS - 1, 0, MIDDLE - 1);
        self.next = 0;
    }

    #[inline]
    fn word(&mut self) -> u32 {
        if self.next >= WORDS {
            self.twist();
        }
        let mut word = self.words[self.next];
        self.next += 1;
        word ^= word >> 11;
        word ^= (word << 7) & 0x9d2c_5680;
        word ^= (word << 15) & 0xefc6_0000;
        word ^ (word >> 18)
    }
}

struct Random(Box<RefCell<Twister>>);

payload!(Random: RANDOM);

impl Random {
    fn create(args: Args) -> Result<Value> {
        match args.positional {
            seed @ ([] | [_]) => Ok(Value::new(Self(Box::new(Twister::from_seed(seed.first())?.into())))),
            many => Err(type_error!("seed expected at most 1 arguments, got {}", many.len())),
        }
    }

    fn seed(&self, seed: Option<&Value>) -> Result<()> {
        self.0.replace(Twister::from_seed(seed)?);
        Ok(())
    }

    fn random(&self) -> f64 {
        let mut twister = self.0.borrow_mut();
        let (high, low) = (twister.word() >> 5, twister.word() >> 6);
        (i64::from(high) << 26 | i64::from(low)) as f64 / (1u64 << 53) as f64
    }

    fn bits(&self, count: i32) -> Result<IBig> {
        if count <= 0 {
            return Err(value_error!("number of bits must be greater than zero"));
        }
        budget::reserve::<u32>(count as usize / 8)?;
        let mut twister = self.0.borrow_mut();
        let words = (0..count).step_by(32).map(|done| twister.word() >> (32 - (count - done).min(32)));
        if count <= 128 {
            return Ok(words.zip(0..).fold(0, |all, (word, place)| all | u128::from(word) << (32 * place)).into());
        }
        Ok(UBig::from_le_bytes(&words.flat_map(u32::to_le_bytes).collect::<Vec<u8>>()).into())
    }

    fn state(&self) -> Ref<Tuple> {
        let twister = self.0.borrow();
        let word = |index| twister.words.get(index).map_or(twister.next as u32, |&word: &u32| word);
        Tuple::new((0..WORDS + 1).map(|index| IBig::from(word(index)).into()))
    }

    fn set_state(&self, state: &Value) -> Result<()> {
        let state = state.get::<Tuple>().ok_or_else(|| type_error!("state vector must be a tuple"))?;
        if state.len() != WORDS + 1 {
            return Err(value_error!("state vector is the wrong size"));
        }
        let mut words = [0; WORDS];
        for (word, item) in words.iter_mut().zip(state.iter()) {
            let number = item.borrow_integer().ok_or_else(|| type_error!("an integer is required"))?;
            *word = to_unsigned(&number)? as u32;
        }
        let next = usize::try_from(state[WORDS].to_i64()?).ok().filter(|&next| next <= WORDS);
        self.0.replace(Twister { words, next: next.ok_or_else(|| value_error!("invalid state"))? });
        Ok(())
    }

    /// Shuffles the state in a way that the distance picks.
    fn jump_ahead(&self, distance: &Value) -> Result<()> {
        if !distance.is_integer() {
            return Err(type_error!("jumpahead requires an integer, not '{}'", distance.type_name()));
        }
        let mut words = self.0.borrow().words;
        for index in (2..WORDS).rev() {
            words.swap(index, distance.unwrapped().binary(BinaryOp::Modulo, &index.into())?.to_i64()? as usize);
        }
        words.iter_mut().zip(1..).for_each(|(word, addend)| *word = word.wrapping_add(addend));
        if words[1..].iter().all(|&word| word == 0) {
            words[0] = HIGH_BIT;
        }
        self.0.replace(Twister { words, next: WORDS });
        Ok(())
    }
}

fn define_random(members: &mut Members) {
    members.constructor(Random::create);
    members.method("seed", Random::seed).unpacked();
    members.method("random", Random::random);
    members.method("getrandbits", Random::bits);
    members.method("getstate", Random::state);
    members.method("setstate", Random::set_state);
    members.method("jumpahead", Random::jump_ahead);
}

pub fn define(members: &mut Members) {
    members.class(&RANDOM);
}
