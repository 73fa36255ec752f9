//! Letter case and character classes.

use crate::object::text::{Character, Subject};
use crate::prelude::*;

pub fn define<U: Character>(members: &mut Members) {
    members.method("lower", |this: Subject<U>| this.map(U::to_lower));
    members.method("upper", |this: Subject<U>| this.map(U::to_upper));
    members.method("swapcase", |this: Subject<U>| {
        this.map(|unit| match (unit.is_upper(), unit.is_lower()) {
            (true, _) => unit.to_lower(),
            (_, true) => unit.to_upper(),
            _ => unit,
        })
    });
    members.method("capitalize", |this: Subject<U>| {
        let mut is_first = true;
        this.map(|unit| if std::mem::take(&mut is_first) { unit.to_upper() } else { unit.to_lower() })
    });
    members.method("title", |this: Subject<U>| {
        let mut is_in_word = false;
        this.map(|unit| {
            let follows_letter = std::mem::replace(&mut is_in_word, unit.is_lower() || unit.is_title());
            if follows_letter { unit.to_lower() } else { unit.to_title() }
        })
    });
    members.method("isspace", |this: Subject<U>| this.consists_of(U::is_space));
    members.method("isalpha", |this: Subject<U>| this.consists_of(U::is_alpha));
    members.method("isalnum", |this: Subject<U>| this.consists_of(U::is_alphanumeric));
    members.method("isdigit", |this: Subject<U>| this.consists_of(U::is_digit));
    members.method("islower", |this: Subject<U>| {
        Ok(this.consists_of(|unit| !unit.is_title())? && this.iter().any(|unit| unit.is_lower()))
    });
    members.method("isupper", |this: Subject<U>| {
        let fits = |unit: U| !unit.is_lower() && unit.is_title() == unit.is_upper();
        Ok(this.consists_of(fits)? && this.iter().any(|unit| unit.is_upper()))
    });
    members.method("istitle", |this: Subject<U>| {
        let mut is_in_word = false;
        let fits = |unit: U| {
            let follows_letter = std::mem::replace(&mut is_in_word, unit.is_lower() || unit.is_title());
            !is_in_word || follows_letter == unit.is_lower()
        };
        Ok(this.consists_of(fits)? && this.iter().any(|unit| unit.is_title()))
    });
}

impl<U: Character> Subject<'_, U> {
    /// Whether it has units, and all pass the test.
    #[inline]
    pub fn consists_of(&self, mut test: impl FnMut(U) -> bool) -> Result<bool> {
        let passed = self.iter().take_while(|&&unit| test(unit)).count();
        budget::charge_bytes(passed)?;
        Ok(passed > 0 && passed == self.len())
    }
}
