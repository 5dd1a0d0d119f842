//! A numeric literal, plus one.

/// In the literal's own base and with its own suffix. None if adding one would not change it, or it is too long.
pub(super) fn successor(literal: &str) -> Option<String> {
    let plain = literal.replace('_', "");
    let radix = match plain.get(..2).map(str::to_ascii_lowercase).as_deref() {
        Some("0x") => 16,
        Some("0o") => 8,
        Some("0b") => 2,
        _ => 10,
    };
    let (prefix, rest) = plain.split_at(if radix == 10 { 0 } else { 2 });
    let is_numeric = |c: char| c.is_digit(radix) || (radix == 10 && ".eE+-".contains(c));
    let (digits, suffix) = rest.split_at(rest.find(|c| !is_numeric(c)).unwrap_or(rest.len()));
    let next = match u128::from_str_radix(digits, radix) {
        Ok(number) => match (number.checked_add(1)?, radix) {
            (next, 16) => format!("{next:X}"),
            (next, 8) => format!("{next:o}"),
            (next, 2) => format!("{next:b}"),
            (next, _) => next.to_string(),
        },
        Err(_) => {
            let number: f64 = digits.parse().ok()?;
            (number + 1.0 > number).then(|| format!("{:?}", number + 1.0))?
        }
    };
    Some(format!("{prefix}{next}{suffix}"))
}

#[cfg(test)]
mod tests {
    use super::successor;

    #[test]
    fn keeps_the_base_the_kind_and_the_suffix() {
        let cases = [
            ("0", "1"),
            ("1_000", "1001"),
            ("0xff", "0x100"),
            ("0o7", "0o10"),
            ("0b1u8", "0b10u8"),
            ("9n", "10n"),
            ("1usize", "2usize"),
            ("1.", "2.0"),
            (".5", "1.5"),
            ("1e3", "1001.0"),
            ("2.5f32", "3.5f32"),
            ("1j", "2j"),
        ];
        for (literal, next) in cases {
            assert_eq!(successor(literal).as_deref(), Some(next));
        }
        assert_eq!(successor("1e308"), None);
    }
}
