//! Numbers as the C library reads them, which is how engines do.

/// A decimal, `0x` hexadecimal or leading-zero octal integer that fits 32 bits.
pub fn integer(text: &str) -> Option<i32> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', _, ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let size =
        i64::from(u32::from_str_radix(digits, radix).ok().filter(|_| !digits.contains('+'))?);
    i32::try_from(if text.starts_with('-') { -size } else { size }).ok()
}

/// A finite number, such as `1`, `.5`, `2e3` or `0x10`.
pub fn float(text: &str) -> Option<f64> {
    let decimal = text.parse().ok().filter(|number: &f64| number.is_finite());
    decimal.or_else(|| integer(text).map(f64::from))
}
